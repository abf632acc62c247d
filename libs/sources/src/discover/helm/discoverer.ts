import type { KubeObject, ResourceRef } from "@driftline/model";
import type { Dependent } from "../../engine/dependent.ts";
import type { Plan } from "../../engine/plan.ts";
import { type Discoverer, type DiscoveryContext, keyOf } from "../discoverer.ts";
import { isHelmReleaseRecord } from "../kinds.ts";
import type { ReleaseAddress } from "./releases.ts";

const RECORD_NAME = /^sh\.helm\.release\.v1\.(.+)\.v(\d+)$/;

/** Each installed Helm release is an application, unless a Flux HelmRelease owns it. */
export class HelmDiscoverer implements Discoverer {
  constructor(private readonly context: DiscoveryContext) {
    context.releases.addCluster(context.cluster, context.reader);
  }

  update(ref: ResourceRef, object: KubeObject | undefined): void {
    const [, name, revision] = RECORD_NAME.exec(ref.name) ?? [];
    if (name === undefined || ref.group !== "") return;
    const { cluster, releases, define } = this.context;
    const address = { cluster, namespace: ref.namespace, name };
    const record = object && isHelmReleaseRecord(object) ? object : undefined;
    const exists = releases.update(address, ref, Number(revision), record);
    define(`helm ${keyOf(address)}`, exists ? (dependent) => this.#plan(dependent, address) : undefined);
  }

  #plan(dependent: Dependent, address: ReleaseAddress): Plan | undefined {
    const { releases, isEnabled } = this.context;
    if (
      !isEnabled(dependent, "helm") ||
      releases.isOwned(dependent, address) ||
      !releases.isInstalled(dependent, address)
    )
      return undefined;
    const { cluster, namespace, name } = address;
    return {
      destination: cluster,
      definition: {
        name: `${namespace}_${name}`,
        namespace,
        origin: "helm",
        source: "Helm release",
        deployer: { tool: "helm", namespace, name },
        rules: {},
      },
      qualifier: "helm",
      lane: "releases",
      status: (asked) => ({ deployerState: releases.state(asked.dependent, address), sourceIsDeployed: true }),
      read: (reading) => releases.read(reading, address),
    };
  }
}
