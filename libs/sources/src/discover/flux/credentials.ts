import type { StringMap } from "@driftline/model";
import type { Dependent } from "../../engine/dependent.ts";
import type { Access, Credentials } from "../../fetch/access.ts";
import { loginInDockerConfig } from "../../fetch/oci/logins.ts";
import { identityOf } from "../../fetch/repository-url.ts";
import { Fields } from "../../fields.ts";
import type { FluxContext } from "./context.ts";
import type { FluxSource } from "./source.ts";

/** What a source's Secrets hold, for its own URL alone. */
export async function credentialsOf(
  { reader }: FluxContext,
  dependent: Dependent,
  { namespace, spec }: FluxSource,
): Promise<Access["credentialsFor"]> {
  const secretIn = async (field: string): Promise<StringMap> => {
    const name = spec?.text(field, "name");
    // Without the Secret the repository may still answer: to anyone, or to the user who runs Driftline.
    return (name && (await reader.entriesOf(dependent, "Secret", namespace, name).catch(() => undefined))) || {};
  };
  const data = { ...(await secretIn("secretRef")), ...(await secretIn("certSecretRef")) };
  const proxy = proxyIn(await secretIn("proxySecretRef"));
  return (url) => {
    if (url.identity !== identityOf(spec?.text("url") ?? "")) return {};
    const login = loginInDockerConfig(Fields.parseJson(data[".dockerconfigjson"] ?? ""), url);
    return { ...credentialsIn(data), ...login, proxy, plainHttp: spec?.flag("insecure") || undefined };
  };
}

function credentialsIn(data: StringMap): Credentials {
  const { githubAppID: id, githubAppPrivateKey: privateKey } = data;
  return {
    username: data.username,
    ...(data.identity ? { sshKey: data.identity, sshPassphrase: data.password } : { password: data.password }),
    bearerToken: data.bearerToken,
    knownHosts: data.known_hosts,
    certificateAuthority: data["ca.crt"] ?? data.caFile,
    clientCertificate: data["tls.crt"],
    clientKey: data["tls.key"],
    githubApp:
      id && privateKey
        ? { id, privateKey, installationId: data.githubAppInstallationID, apiUrl: data.githubAppBaseURL }
        : undefined,
  };
}

function proxyIn({ address, username = "", password = "" }: StringMap): string | undefined {
  if (!address || !username || !URL.canParse(address)) return address;
  return Object.assign(new URL(address), {
    username: encodeURIComponent(username),
    password: encodeURIComponent(password),
  }).href;
}
