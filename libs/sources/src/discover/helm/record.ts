import { gunzipSync } from "node:zlib";
import { parseManifests } from "@driftline/manifest";
import { itemsAt, type Json, type KubeObject, textAt, valueAt } from "@driftline/model";
import { MAX_RENDER_BYTES, mebibytes } from "../../limits.ts";
import { SourceError } from "../../source-error.ts";

/** One revision of a Helm release. Its objects hold secrets in the clear. */
export interface HelmRelease {
  readonly name: string;
  /** Where its objects go, which need not be where the record is kept. */
  readonly namespace: string;
  readonly revision: number;
  /** `<name>-<version>`. */
  readonly chart: string;
  /** The revision that its manifest was rendered for. A rollback takes an earlier one's as it is. */
  readonly renderedAs: number;
  readonly chartVersion: string;
  /** The values that it was given, without the chart's own. */
  readonly values: Json | undefined;
  readonly objects: readonly KubeObject[];
  readonly hooks: readonly KubeObject[];
}

/** Decodes a record that `isHelmReleaseRecord` accepts. A broken one throws an error that quotes none of it. */
export function decodeHelmRelease(record: KubeObject): HelmRelease {
  const subject = `the Helm release record ${record.metadata.namespace}/${record.metadata.name}`;
  const release = unpack(record, subject);
  const name = textAt(release, ["name"]);
  if (name === undefined) throw new SourceError(`${subject} names no release`);
  const [chartName, chartVersion = ""] = ["name", "version"].map(
    (field) => textAt(release, ["chart", "metadata", field]) ?? "unknown",
  );
  const revision = Number(valueAt(release, ["version"]) ?? 0);
  const rolledBackTo = /^Rollback to (\d+)$/.exec(textAt(release, ["info", "description"]) ?? "")?.[1];
  return {
    name,
    namespace: textAt(release, ["namespace"]) || (record.metadata.namespace ?? ""),
    revision,
    renderedAs: Number(rolledBackTo ?? revision),
    chart: `${chartName}-${chartVersion}`,
    chartVersion,
    values: valueAt(release, ["config"]),
    objects: parseManifests(textAt(release, ["manifest"]) ?? "", `the manifest in ${subject}`),
    hooks: itemsAt(release, ["hooks"]).flatMap(readHook),
  };
}

/** Helm parses a hook only when it runs it, so a sound release may hold a broken one. Hooks change no verdict. */
function readHook(hook: Json): KubeObject[] {
  try {
    return parseManifests(textAt(hook, ["manifest"]) ?? "", "hook");
  } catch {
    return [];
  }
}

function unpack(record: KubeObject, subject: string): Json {
  const stored = textAt(record, ["data", "release"]) ?? "";
  const encoded = record.kind === "Secret" ? Buffer.from(stored, "base64").toString("latin1") : stored;
  const packed = Buffer.from(encoded, "base64");
  try {
    const isGzip = packed[0] === 0x1f && packed[1] === 0x8b;
    return JSON.parse((isGzip ? gunzipSync(packed, { maxOutputLength: MAX_RENDER_BYTES }) : packed).toString());
  } catch (error) {
    throw new SourceError(
      error instanceof RangeError
        ? `${subject} inflates to more than the limit of ${mebibytes(MAX_RENDER_BYTES)}`
        : `${subject} is damaged: it is not gzipped JSON`,
    );
  }
}
