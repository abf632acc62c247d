import { getOwn } from "@driftline/model";
import { describeGitSource, describeOciSource } from "../../describe-source.ts";
import type { Revision } from "../../fetch/git/revision.ts";
import type { OciReference } from "../../fetch/oci/repositories.ts";
import type { Fields } from "../../fields.ts";
import type { Checkout } from "../../files/tree.ts";
import type { RenderContext } from "../../render/context.ts";
import { SourceError } from "../../source-error.ts";
import type { FluxContext } from "./context.ts";
import { describeRef, type FluxRef } from "./objects.ts";
import { asArtifact } from "./source-ignore.ts";

export interface FluxSource extends FluxRef {
  /** Absent if there is no such object. */
  readonly spec: Fields | undefined;
}

interface Upstream {
  describe(spec: Fields, path: string): string;
  fetch(context: RenderContext, spec: Fields): Promise<Checkout>;
}

/** The kinds of source that Driftline can also read as Flux does, for when it cannot get Flux's artifact. */
const UPSTREAMS: Readonly<Record<string, Upstream>> = {
  GitRepository: {
    describe(spec, path) {
      const revision = gitRevision(spec.at("ref"));
      const wanted =
        revision.kind === "any" ? revision.name.replace(/^refs\/(?:heads|tags)\//, "") : revision.constraint;
      return describeGitSource(spec.text("url") ?? "", path, wanted);
    },
    async fetch(context, spec) {
      if (spec.items("include").length > 0)
        throw new SourceError("it includes other repositories, which only its artifact holds", "unsupported");
      const [url, wanted] = [spec.text("url") ?? "", gitRevision(spec.at("ref"))];
      const { tree, revision } = await context.fetchers.git.checkOut(context, url, wanted);
      return { revision, tree: asArtifact(spec.flag("recurseSubmodules") ? tree : tree.withoutSubmodules(), spec) };
    },
  },
  OCIRepository: {
    describe(spec, path) {
      const { name, constraint } = ociReference(spec.at("ref"));
      return describeOciSource(spec.text("url") ?? "", path, name ?? constraint ?? "");
    },
    async fetch(context, spec) {
      const layer = { mediaType: spec.text("layerSelector", "mediaType"), keepsChartFolder: true };
      const [url, wanted] = [spec.text("url") ?? "", ociReference(spec.at("ref"))];
      const { tree, revision, tag } = await context.fetchers.oci.checkOut(context, url, wanted, layer);
      const isCopied = spec.text("layerSelector", "operation") === "copy";
      return { revision: tag ? `${tag}@${revision}` : revision, tree: isCopied ? tree : asArtifact(tree, spec) };
    },
  },
};

export function describeSource(source: FluxSource, path: string): string {
  return (source.spec && getOwn(UPSTREAMS, source.kind)?.describe(source.spec, path)) ?? describeRef(source);
}

/** The source's files: from the artifact that Flux has published, or else from where Flux gets them. */
export async function fetchSource(flux: FluxContext, context: RenderContext, source: FluxSource): Promise<Checkout> {
  const subject = describeRef(source);
  if (!source.spec) throw new SourceError(`${subject} does not exist, or Driftline may not read it`, "unreachable");
  const upstream = getOwn(UPSTREAMS, source.kind);
  const isProposed =
    source.kind === "GitRepository" && (await context.fetchers.git.isProposed(context, source.spec.text("url") ?? ""));
  if (upstream && isProposed) return upstream.fetch(context, source.spec);
  const artifact = flux.objects.artifact(context.dependent, source);
  let problem = `${subject} has no artifact`;
  if (artifact) {
    try {
      const tree = await context.fetchers.artifacts.checkOut(context.dependent, flux.cluster, artifact);
      return { tree, revision: plainRevision(source, artifact.revision) };
    } catch (error) {
      if (!(error instanceof SourceError) || error.kind === "broken") throw error;
      problem = `cannot get the artifact of ${subject} (${error.message})`;
    }
  }
  if (!upstream) throw new SourceError(problem, "unreachable");
  return upstream.fetch(context, source.spec).catch((error) => {
    if (!(error instanceof SourceError)) throw error;
    // Flux could read what Driftline cannot, so the source itself is sound.
    throw new SourceError(`${problem}, and ${error.message}`, artifact ? "unreachable" : error.kind);
  });
}

/** Flux writes a commit as `main@sha1:4f1c…`. */
export function plainRevision({ kind }: FluxRef, revision: string): string {
  return kind === "GitRepository" ? revision.replace(/^.*[:/]/s, "") : revision;
}

/** A GitRepository's `ref`, in Flux's order of precedence. */
function gitRevision(ref: Fields): Revision {
  const named = ref.text("commit") ?? ref.text("name");
  if (named) return { kind: "any", name: named };
  const [constraint, tag] = [ref.text("semver"), ref.text("tag")];
  if (constraint) return { kind: "versions", constraint };
  return { kind: "any", name: tag ? `refs/tags/${tag}` : `refs/heads/${ref.text("branch") ?? "master"}` };
}

/** The same for an OCIRepository. */
function ociReference(ref: Fields): OciReference {
  const [digest, constraint] = [ref.text("digest"), ref.text("semver")];
  if (constraint && !digest) return { constraint, tagFilter: ref.text("semverFilter") };
  return { name: digest ?? ref.text("tag") ?? "latest" };
}
