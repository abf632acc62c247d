import { describeChartSource, describeGitSource, describeOciSource } from "../../describe-source.ts";
import type { Rendered } from "../../engine/plan.ts";
import type { Manifests } from "../../engine/render-cache.ts";
import { Fields, mergeDeep } from "../../fields.ts";
import type { Checkout, Tree, TreeEntry } from "../../files/tree.ts";
import { chartFiles, chartVersion } from "../../render/chart-files.ts";
import type { RenderContext } from "../../render/context.ts";
import { layoutOf } from "../../render/layout.ts";
import { SourceError } from "../../source-error.ts";
import type { ArgoApplication, SourceRender } from "./application.ts";
import { readDirectory } from "./directory.ts";
import { renderHelmSource } from "./helm.ts";
import { renderKustomizeSource } from "./kustomize.ts";
import { filesInChart, filesInTree } from "./value-files.ts";

const MAX_SOURCES = 100;
const SOURCE_TYPES = ["plugin", "helm", "kustomize", "directory"] as const;
const TYPE_BY_LAYOUT = { chart: "helm", kustomization: "kustomize", plain: "directory" } as const;

/** With a hydrator, what is deployed is the branch that it writes plain manifests to. */
export function sourcesOf(spec: Fields): Fields[] {
  if (spec.has("sourceHydrator")) {
    const { drySource, syncSource } = spec.at("sourceHydrator").json;
    const { repoURL = new Fields(drySource).json.repoURL, targetBranch, path } = new Fields(syncSource).json;
    return [new Fields({ repoURL, targetRevision: targetBranch, path })];
  }
  return spec.list("sources").length > 0 ? spec.list("sources") : [spec.at("source")];
}

export function describeSource(source: Fields): string {
  const chart = chartOf(source);
  if (chart) return describeChartSource(chart.repository, chart.chart, chart.version);
  const [url, path, revision] = [
    source.text("repoURL") ?? "",
    source.text("path") ?? ".",
    source.text("targetRevision"),
  ];
  return isOci(source)
    ? describeOciSource(url, path, revision ?? "latest")
    : describeGitSource(url, path, revision ?? "HEAD");
}

/** The objects of all sources, in order. The revision lists each source's. */
export async function readSources(context: RenderContext, application: ArgoApplication): Promise<Rendered> {
  const { sources, pluginSources } = application;
  if (sources.length > MAX_SOURCES) throw new SourceError(`it has more than ${MAX_SOURCES} sources`);
  if (sources.some((source, at) => source.has("plugin") || pluginSources[at])) throw needsPlugin();
  const parts: Rendered[] = [];
  for (const source of sources) parts.push(await readSource(context, application, source));
  return {
    revision: parts.map((part) => part.revision).join(","),
    objects: parts.flatMap((part) => part.objects),
    warnings: parts.flatMap((part) => part.warnings ?? []),
  };
}

async function readSource(context: RenderContext, application: ArgoApplication, source: Fields): Promise<Rendered> {
  const checkOutRef = async (ref: string): Promise<Checkout> => {
    const referred = application.sources.find((each) => each.text("ref") === ref && !chartOf(each));
    if (!referred) throw new SourceError(`$${ref} is not the ref of any of its Git sources`);
    return checkOut(context, referred);
  };
  const render = { context, application, source, checkOutRef };
  const address = chartOf(source);
  if (address) {
    const chart = await context.fetchers.charts.pull(context, { ...address, unpack: true });
    const revision = chartVersion(chart);
    return { ...(await renderHelmSource({ ...render, revision }, chart, filesInChart(chart))), revision };
  }
  const { tree, revision } = await checkOut(context, source);
  const path = source.text("path");
  if (path === undefined && source.has("ref") && !isOci(source)) return { revision, objects: [] };
  const folder = tree.get(path ?? ".");
  if (!folder.isFolder) throw new SourceError(`${folder.path} is a file, not a folder`);
  const overridden = withOverrides(source, tree, folder, application);
  return { ...(await renderFolder({ ...render, source: overridden, revision }, tree, folder)), revision };
}

async function renderFolder(render: SourceRender, tree: Tree, folder: TreeEntry): Promise<Manifests> {
  switch (SOURCE_TYPES.find((type) => render.source.has(type)) ?? TYPE_BY_LAYOUT[layoutOf(tree, folder)]) {
    case "plugin":
      throw needsPlugin();
    case "helm":
      return renderHelmSource(render, await chartFiles(render.context, tree, folder), filesInTree(tree, folder.path));
    case "kustomize":
      return renderKustomizeSource(render, tree, folder);
    case "directory":
      return readDirectory(render, tree, folder);
  }
}

function checkOut(context: RenderContext, source: Fields): Promise<Checkout> {
  const [url, name] = [source.text("repoURL")?.trim() ?? "", source.text("targetRevision")];
  if (isOci(source)) return context.fetchers.oci.checkOut(context, url, { name: name ?? "latest", constraint: name });
  return context.fetchers.git.checkOut(context, url, {
    kind: "any",
    name: name ?? "HEAD",
    tagPrefix: source.text("tagPrefix"),
  });
}

function isOci(source: Fields): boolean {
  return source.text("repoURL")?.trim().startsWith("oci://") ?? false;
}

/** An `oci://` URL names the artifact itself, and Argo CD then ignores `chart`. */
function chartOf(source: Fields): { repository: string; chart: string; version: string | undefined } | undefined {
  const chart = isOci(source) ? undefined : source.text("chart");
  return chart === undefined
    ? undefined
    : { repository: source.text("repoURL") ?? "", chart, version: source.text("targetRevision") };
}

/** Files in the source's folder may override its options, as Argo CD Image Updater's do. It writes `forcestring`. */
function withOverrides(source: Fields, tree: Tree, folder: TreeEntry, { instance }: ArgoApplication): Fields {
  const names = tree.names(folder);
  const overrides = [".argocd-source.yaml", `.argocd-source-${instance}.yaml`]
    .filter((name) => names.includes(name))
    .map((name) => tree.get(folder.path, name))
    .map((file) => Fields.parse(tree.read(file), file.path).json);
  const { repoURL, path, chart, targetRevision } = source.json;
  return new Fields({ ...overrides.reduce(mergeDeep, source.json), repoURL, path, chart, targetRevision }, "any case");
}

function needsPlugin(): SourceError {
  return new SourceError(
    "a config management plugin renders it, and Driftline runs none; render it to a branch or folder and name that in driftline.yaml",
    "unsupported",
  );
}
