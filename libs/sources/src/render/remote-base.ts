/** A kustomization in another Git repository. */
export interface RemoteBase {
  readonly repository: string;
  readonly path: string;
  readonly revision: string;
}

const REMOTE = /^(?:[a-z][a-z\d+.-]*:\/\/|[\w.-]+@[\w.-]+[:/]|github\.com[:/]|git::)/i;
const MANIFEST_URL = /^https?:\/\/(?:(?!\/\/)[^?])*\.(?:ya?ml|json)(?:\?|$)/i;

/** The places where a repository's URL ends and the path in it begins, in the order in which kustomize tries them. */
const SEPARATORS = [
  /^(.*\/_git\/[^/]+)(.*)$/,
  /^(.*?[^:/])\/\/(.*)$/,
  /^(.*?\.git)(\/.*|)$/,
  /^((?:\w+:\/\/)?[^/:]+(?::\d+)?[/:][^/]+\/[^/]+)(.*)$/,
];

export function isRemote(reference: string): boolean {
  return REMOTE.test(reference);
}

/** Nothing for the URL of a single file, which kustomize gets by itself. */
export function parseRemoteBase(reference: string): RemoteBase | undefined {
  if (MANIFEST_URL.test(reference)) return undefined;
  const [address = "", query] = reference
    .replace(/^git::/i, "")
    .replace(/^github\.com[:/]/i, "https://github.com/")
    .split("?");
  const parameters = new URLSearchParams(query);
  const [, repository = address, path = ""] =
    SEPARATORS.map((separator) => separator.exec(address)).find(Boolean) ?? [];
  return { repository, path, revision: parameters.get("ref") || parameters.get("version") || "HEAD" };
}
