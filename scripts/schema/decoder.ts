import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:https";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { type Json, parseJson, stringifyJson, valueAt } from "@driftline/model";
import { ApiError, type ControlPlane, eventually, freePort } from "@driftline/testkit";

export interface Decoder {
  /** The object as the server reads it, valid or not; `undefined` if it never reaches admission webhooks. */
  decode(collection: string, object: Json): Promise<Json | undefined>;
  stop(): void;
}

/**
 * A mutating webhook is shown an object after decoding and defaulting, but before validation. This one keeps what it
 * is shown and refuses it, so that any field can be tried without building a valid object around it.
 */
export async function startDecoder(cluster: ControlPlane): Promise<Decoder> {
  const [cert, key] = [readFileSync(cluster.caFile), readFileSync(join(cluster.folder, "certs/apiserver.key"))];
  let shown: Json | undefined;
  const server = createServer({ cert, key }, async (call, reply) => {
    const review = valueAt(parseJson(await text(call)), ["request"]);
    const isProbe = valueAt(review, ["dryRun"]) === true;
    if (isProbe) shown = valueAt(review, ["object"]);
    const response = { uid: valueAt(review, ["uid"]), allowed: !isProbe };
    reply.setHeader("content-type", "application/json");
    reply.end(stringifyJson({ apiVersion: "admission.k8s.io/v1", kind: "AdmissionReview", response }));
  });
  const port = await freePort();
  await once(server.listen(port, "127.0.0.1"), "listening");

  const decode: Decoder["decode"] = async (collection, object) => {
    shown = undefined;
    await cluster.request("POST", `${collection}?dryRun=All`, object).catch((error: unknown) => {
      if (!(error instanceof ApiError)) throw error;
    });
    return shown;
  };
  await cluster.request("POST", "/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations", {
    metadata: { name: "decoder" },
    webhooks: [
      {
        name: "decoder.example.com",
        admissionReviewVersions: ["v1"],
        sideEffects: "None",
        clientConfig: { url: `https://127.0.0.1:${port}`, caBundle: cert.toString("base64") },
        rules: [{ apiGroups: ["*"], apiVersions: ["*"], resources: ["*"], operations: ["CREATE"] }],
      },
    ],
  });
  await eventually(
    async () => (await decode("/api/v1/namespaces/default/configmaps", { metadata: { name: "probe" } })) !== undefined,
  );
  return { decode, stop: () => server.close().closeAllConnections() };
}
