import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { untilAborted } from "@driftline/service";
import { eventually, output, tempDir } from "@driftline/testkit";
import { ErrorCode, nkeys } from "nats";
import { describe, expect, it } from "vitest";
import { SERVERS, startRig, storedIn } from "../test/rig.ts";
import { askProducer } from "./control.ts";
import { lead } from "./leader.ts";
import { ObservationWriter } from "./observation-writer.ts";
import { agentPermissions } from "./permissions.ts";
import { probeNats } from "./probe.ts";
import { STREAMS } from "./streams.ts";
import { subjects } from "./subjects.ts";

type KeyPair = ReturnType<typeof nkeys.createUser>;

function issueJwt(issuer: KeyPair, subject: KeyPair, claims: object) {
  const encode = (part: object) => Buffer.from(JSON.stringify(part)).toString("base64url");
  const payload = { iss: issuer.getPublicKey(), sub: subject.getPublicKey(), iat: 1, nats: { version: 2, ...claims } };
  const signed = `${encode({ typ: "JWT", alg: "ed25519-nkey" })}.${encode(payload)}`;
  return `${signed}.${Buffer.from(issuer.sign(Buffer.from(signed))).toString("base64url")}`;
}

describe.concurrent.each(SERVERS)("identities on NATS $name", ({ program }) => {
  it("let an agent do all its work for its own cluster, and nothing else", async (test) => {
    const cluster = "prod.eu";
    const users = [
      { user: "hub", password: "h" },
      { user: "agent", password: "a", permissions: agentPermissions(cluster) },
    ];
    const rig = await startRig(test, { program, config: `authorization ${JSON.stringify({ users }, undefined, 1)}` });
    const as = (login: string) => ({ url: rig.nats.url.replace("//", `//${login}@`) });
    const hub = await rig.ready(as("hub:h"));
    const agent = rig.open(as("agent:a"), { role: "collector", agentOf: cluster });

    const leadership = lead(agent, "collector", cluster, untilAborted);
    const wanted: unknown[] = [];
    const onWantVersions = (types: readonly unknown[]) => wanted.push(...types);
    const writer = new ObservationWriter(agent, { cluster, producer: "live", onRelist() {}, onWantVersions });
    writer.emit({ kind: "epoch-began", at: 1 });
    await writer.flush();
    const types = [{ group: "apps", version: "v1", kind: "Deployment" }];
    askProducer(hub, cluster, "live", { kind: "want-versions", types });
    await eventually(() => expect([leadership.state(), wanted]).toEqual(["leading", types]));
    await Promise.all([leadership.stop(), writer.close()]);

    for (const subject of [
      subjects.observations("other", "live"),
      subjects.lease("other", "collector"),
      subjects.findings("other"),
      "driftline.sync.other.shop",
      `$JS.API.STREAM.INFO.${STREAMS.observations}`,
    ]) {
      const refusal = { code: ErrorCode.PermissionsViolation };
      await expect(agent.link().connection.request(subject, "{}")).rejects.toMatchObject(refusal);
    }
    for (const subject of ["_INBOX.>", subjects.observations("*", "*"), `${subjects.agentInbox("other")}.>`]) {
      const messages = agent.link().connection.subscribe(subject)[Symbol.asyncIterator]();
      await expect(messages.next()).rejects.toThrow(/Permissions Violation/);
    }
    expect(await storedIn(hub, STREAMS.observations)).toBe(1);
  });

  it("work with a creds file over mutual TLS, in an account with little room", async (test) => {
    const folder = tempDir("identity");
    const [certFile, keyFile, credentialsFile] = [join(folder, "cert"), join(folder, "key"), join(folder, "creds")];
    const selfSigned = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=nats -days 1".split(" ");
    const names = "subjectAltName=IP:127.0.0.1,DNS:localhost";
    await output("openssl", [...selfSigned, "-addext", names, "-out", certFile, "-keyout", keyFile]);

    const [operator, system, account] = [nkeys.createOperator(), nkeys.createAccount(), nkeys.createAccount()];
    const user = nkeys.createUser();
    const unlimited = { subs: -1, data: -1, payload: -1 };
    const limits = { ...unlimited, conn: -1, wildcards: true, disk_storage: 2 ** 30, streams: -1, consumer: -1 };
    const block = (name: string, text: string) => `-----BEGIN ${name}-----\n${text}\n------END ${name}------\n`;
    writeFileSync(
      credentialsFile,
      block("NATS USER JWT", issueJwt(account, user, { type: "user", ...unlimited })) +
        block("USER NKEY SEED", Buffer.from(user.getSeed()).toString()),
    );
    const config = `
      tls { cert_file: "${certFile}", key_file: "${keyFile}", ca_file: "${certFile}", verify: true }
      operator: "${issueJwt(operator, operator, { type: "operator" })}"
      system_account: "${system.getPublicKey()}"
      resolver: MEMORY
      resolver_preload {
        ${system.getPublicKey()}: "${issueJwt(operator, system, { type: "account" })}"
        ${account.getPublicKey()}: "${issueJwt(operator, account, { type: "account", limits })}"
      }`;
    const rig = await startRig(test, { program, config });
    const tls = { caFile: certFile, certFile, keyFile };

    const bus = await rig.ready({ credentialsFile, tls });
    const { config: log } = await bus.link().manager.streams.info(STREAMS.observations);
    expect(log.max_bytes).toBeGreaterThanOrEqual(2 ** 28);
    expect(await probeNats({ url: rig.nats.url, credentialsFile, tls })).toMatchObject({ jetstream: true });
    await expect(probeNats({ url: rig.nats.url, tls })).rejects.toThrow(/Authorization/);
  });
});
