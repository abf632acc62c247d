import {
  type ApplicationDefinition,
  type JsonObject,
  type KubeObject,
  kindKey,
  type ResourceRef,
} from "@driftline/model";
import { mergeRules } from "@driftline/rules";
import { normalAddress } from "../clusters.ts";
import type { KnownCluster } from "../contract.ts";
import { Collection } from "../discovery/collection.ts";
import { type Discoverer, type DiscoveryContext, keyOf, planWithNoDestination } from "../discovery/discoverer.ts";
import type { Plan } from "../engine/plan.ts";
import type { Scope } from "../engine/scope.ts";
import { Fields } from "../fields.ts";
import { withoutCredentials } from "../repository-url.ts";
import { Installations } from "./installations.ts";
import { describeSource, readSources, sourcesOf } from "./read-sources.ts";
import { applicationRules, rulesFor } from "./rules.ts";

const IN_CLUSTER = { name: "in-cluster", server: "https://kubernetes.default.svc" };

/** The parts of an Application that bear on its desired state. Argo CD writes the rest of its status all the time. */
interface Essentials {
  readonly spec: JsonObject;
  readonly compareOptions: string | undefined;
  readonly controllerNamespace: string | undefined;
  readonly pluginSources: readonly boolean[];
}

/** Each Argo CD Application, in any namespace, is an application. */
export class ArgoDiscoverer implements Discoverer {
  readonly #installations = new Installations();
  readonly #applications = new Collection<Essentials>();
  readonly #inventories = new Collection<readonly ResourceRef[]>();

  constructor(private readonly context: DiscoveryContext) {}

  update(ref: ResourceRef, object: KubeObject | undefined): void {
    if (ref.group === "") this.#installations.update(ref, object);
    if (kindKey(ref) !== "argoproj.io/Application") return;
    this.#applications.set(keyOf(ref), object && essentialsOf(new Fields(object)));
    this.#inventories.set(keyOf(ref), object && inventoryOf(new Fields(object)));
    this.context.define(`argocd ${keyOf(ref)}`, object && ((scope) => this.#plan(scope, ref)));
  }

  #plan(scope: Scope, ref: ResourceRef): Plan | undefined {
    const { context } = this;
    const essentials = this.#applications.get(scope, keyOf(ref));
    if (!essentials || !context.isEnabled(scope, "argocd")) return undefined;
    const spec = new Fields(essentials.spec);
    const home = essentials.controllerNamespace ?? this.#installations.namespaceFor(scope, ref.namespace);
    const instance = home === ref.namespace ? ref.name : `${ref.namespace}_${ref.name}`;
    const settings = this.#installations.settings(scope, home);
    const { cluster, server, address } = this.#destinationOf(scope, home, spec.at("destination"));
    const sources = sourcesOf(spec);
    const namespace = spec.text("destination", "namespace") ?? "";
    const definition: ApplicationDefinition = {
      name: instance,
      namespace: namespace || "default",
      origin: "argocd",
      source: sources.map(describeSource).join(", "),
      deployer: { tool: "argocd", instance },
      rules: mergeRules(
        rulesFor(settings, server),
        applicationRules(`Application ${keyOf(ref)}`, spec, essentials.compareOptions),
      ),
    };
    const qualifier = `argocd-${ref.namespace}`;
    if (!cluster) return planWithNoDestination(context.cluster, definition, qualifier, address);

    const project = spec.text("project");
    const application = {
      name: ref.name,
      instance,
      namespace,
      project,
      sources,
      pluginSources: essentials.pluginSources,
    };
    return {
      destination: cluster.name,
      definition,
      qualifier,
      lane: sources[0]?.text("repoURL") ?? "",
      read: async (reading) => {
        const renderContext = context.renderContext(reading, cluster.name, (url) =>
          this.#installations.credentials(reading.scope, home, project, url),
        );
        const rendered = await readSources(renderContext, application);
        return { ...rendered, warnings: [...settings.warnings, ...(rendered.warnings ?? [])] };
      },
      inventory: (failed) => this.#inventories.get(failed, keyOf(ref)),
    };
  }

  /** Argo CD's cluster Secrets tie its names to URLs, so a destination given by either is found by both. */
  #destinationOf(
    scope: Scope,
    home: string,
    destination: Fields,
  ): { cluster: KnownCluster | undefined; server: string; address: string } {
    const { clusters, cluster: own } = this.context;
    const givenServer = destination.text("server");
    const given = { name: destination.text("name"), server: givenServer && normalAddress(givenServer) };
    const registered = [...this.#installations.clusters(scope, home), IN_CLUSTER].find((each) =>
      given.server ? each.server === given.server : each.name === given.name,
    );
    const { name, server } = registered ?? given;
    const isOwn = /^https:\/\/kubernetes\.default\.svc(?:\.cluster\.local)?$/.test(server ?? "");
    const cluster = isOwn ? clusters.named(scope, own) : clusters.find(scope, [server, name], own);
    return {
      cluster,
      server: server ?? cluster?.server ?? "",
      address: withoutCredentials(given.server ?? given.name ?? "(none)"),
    };
  }
}

function essentialsOf(application: Fields): Essentials {
  const { source, sources, sourceHydrator, destination, project, ignoreDifferences } = application.at("spec").json;
  const types = sources ? application.texts("status", "sourceTypes") : [application.text("status", "sourceType")];
  return {
    spec: { source, sources, sourceHydrator, destination, project, ignoreDifferences },
    compareOptions: application.text("metadata", "annotations", "argocd.argoproj.io/compare-options"),
    controllerNamespace: application.text("status", "controllerNamespace"),
    // A plugin can claim a folder by itself, and then only the status tells.
    pluginSources: types.map((type) => type === "Plugin"),
  };
}

function inventoryOf(application: Fields): ResourceRef[] | undefined {
  if (!application.has("status", "resources")) return undefined;
  return application
    .list("status", "resources")
    .filter((resource) => !resource.flag("hook") && !resource.flag("requiresPruning"))
    .map((resource) => ({
      group: resource.text("group") ?? "",
      kind: resource.text("kind") ?? "",
      namespace: resource.text("namespace") ?? "",
      name: resource.text("name") ?? "",
    }));
}
