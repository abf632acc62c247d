import { CAUSES, DISCOVERY_TOOLS, type JsonObject, SEVERITIES } from "@driftline/model";
import { profileSchema } from "@driftline/profiles/schema";
import { labelSelectorProblem } from "@driftline/rules";
import * as z from "zod";
import { applicationRulesSchema, rulesSchema } from "./rules-schema.ts";
import { checked, duration, httpUrl, name, section, text } from "./value-schemas.ts";

const namespace = z
  .string()
  .regex(/^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$/, "must be a namespace's name: up to 63 of a-z, 0-9 and -");

const cluster = z.strictObject({
  name: name.regex(/^[^*?[\]{}\\]*$/, "must not hold any of * ? [ ] { } \\, which globs use"),
  kubeconfig: text.optional().describe("The default is KUBECONFIG, ~/.kube/config or the in-cluster account."),
  context: text.optional().describe("The default is the kubeconfig's current context."),
  id: text.optional().describe("The uid of its kube-system namespace. No other cluster is then taken for it."),
  agent: z.boolean().optional().describe("An agent watches it; this collector only defines applications on it."),
  aliases: z.array(text).optional().describe("Other names and server URLs that discovered applications use for it."),
  namespaces: z.array(namespace).optional().describe("Where to look when a cluster-wide list is refused."),
  labels: section(z.record(z.string(), z.string())),
  rules: section(rulesSchema),
});

const helm = z.strictObject({
  releaseName: text.optional().describe("The default is the application's name."),
  // Not a record, which would copy the values and drop a key named __proto__.
  values: section(
    z
      .custom<JsonObject>((value) => typeof value === "object" && !Array.isArray(value), "must be a map")
      .meta({ type: "object" }),
  ),
  valueFiles: z.array(text).optional().describe("Relative to the chart."),
});

const source = z
  .strictObject({
    path: text.optional().describe("A file, folder, kustomization or chart: local, or inside the Git repository."),
    git: text.optional().describe("A Git repository's URL."),
    revision: text.optional().describe("A branch, tag or commit. The default is HEAD."),
    repository: text.optional().describe("A chart repository's URL, or oci://…"),
    chart: text.optional(),
    version: text.optional().describe("The chart's version, or a range. The default is the latest."),
    helm: section(helm),
  })
  .meta({ anyOf: [{ required: ["path"] }, { required: ["git"] }, { required: ["repository", "chart"] }] });

const application = z.strictObject({
  name,
  cluster: text.optional().describe("It may be left out where there is only one."),
  clusters: z.array(text).min(1).optional().describe("Globs of cluster names, in place of cluster."),
  namespace: namespace.default("default").describe("For objects that name none."),
  labels: section(z.record(z.string(), z.string()).describe("For selecting it in lists and alerts.")),
  source,
  rules: section(applicationRulesSchema),
});

const SECRET_FORMS = "{env: VARIABLE} or {file: PATH}";
const secretForms = [z.strictObject({ env: text }), z.strictObject({ file: text })] as const;
const secret = z.union(secretForms, `must be ${SECRET_FORMS}, which keeps the secret out of this file`).optional();

/** An empty list would read as "none" and mean "all", so it is refused. */
const NOT_EMPTY = "must not be empty; leave it out to match all";
const someGlobs = z.array(text).min(1, NOT_EMPTY).optional();
const scope = {
  clusters: someGlobs.describe("Globs of cluster names. The default is all."),
  applications: someGlobs.describe("Globs of application names. The default is all."),
};

const grant = { ...scope, acknowledge: z.boolean().optional().describe("May it acknowledge drift in its scope?") };

const webhook = z
  .strictObject({
    name,
    url: z.union([httpUrl, ...secretForms], `must be an http or https URL, ${SECRET_FORMS}`),
    secret: secret.describe("Signs each request, as Standard Webhooks."),
    format: z.enum(["cloudevents", "slack", "alertmanager"]).default("cloudevents"),
    types: someGlobs.describe("Globs of event types."),
    ...scope,
    for: duration("0s", "7d").prefault("0s").describe("Drift that ends within this time is not sent."),
    causes: z.array(z.enum(CAUSES)).min(1, NOT_EMPTY).optional(),
    severities: z.array(z.enum(SEVERITIES)).min(1, NOT_EMPTY).optional(),
    labelSelector: checked(labelSelectorProblem)
      .optional()
      .describe("On the labels of the application and its cluster."),
    pendingFor: duration("0s", "7d").optional().describe("A deploy that is pending for longer is sent after all."),
  })
  .refine(({ format, types }) => format !== "alertmanager" || types === undefined, {
    path: ["types"],
    message: "does not apply to alertmanager, which is sent what is open and not events",
  });

const token = z.strictObject({
  name,
  sha256: z
    .string()
    .regex(/^[0-9a-fA-F]{64}$/, "must be the token's SHA-256 in 64 hex digits, as `driftline admin token` prints it")
    .toLowerCase(),
  ...grant,
});

const signIn = z.strictObject({
  clientId: text,
  clientSecret: secret.describe("Leave it out for a public client."),
  scopes: z.array(text).default(["profile", "email"]).describe("Asked for beside openid."),
  sessionFor: duration("1m", "30d").prefault("8h").describe("How long a browser stays signed in."),
});

const oidc = z.strictObject({
  issuer: httpUrl,
  audience: text,
  jwksUrl: httpUrl.optional().describe("The default is what the issuer's discovery document names."),
  grants: z
    .array(z.strictObject({ claim: text, value: text, ...grant }))
    .min(1)
    .describe("A token gets the scope of each grant whose claim has, or contains, the value."),
  signIn: signIn.optional().describe("Lets people sign in to the page at the issuer."),
});

const access = z.strictObject({
  tokens: section(z.array(token)),
  oidc: section(oidc),
  allowedHosts: section(z.array(text).describe("Host names that requests may use, beside those of loopback.")),
  requestsPerMinute: z.int().positive().default(6_000).describe("For each client."),
  maxSubscribers: z.int().positive().default(2_000).describe("Open event streams on each query replica."),
});

/** The shape of `driftline.yaml`. What one entry says of another is checked in `cross-checks.ts`. */
export const fileSchema = z.strictObject({
  clusters: section(z.array(cluster).describe("The default is the current context, or the in-cluster account.")),
  applications: section(z.array(application).describe("Without this key, applications are discovered.")),
  discover: section(z.array(z.enum(DISCOVERY_TOOLS)).describe("The default is all if applications is absent.")),
  allowLocalRepositories: z
    .boolean()
    .default(false)
    .describe("May a discovered application name a file:// repository?"),
  pollInterval: duration("1s", "1d").prefault("1m").describe("How often repositories are asked for news."),
  rules: section(rulesSchema),
  profiles: section(
    z.array(profileSchema).describe("What your own operators do, in the form of the shipped profiles."),
  ),
  retention: duration("1m", "36500d").prefault("90d").describe("How long history is kept."),
  externalUrl: httpUrl.optional().describe("Where people reach Driftline, for links and for signing in."),
  webhooks: section(z.array(webhook)),
  access: section(access).transform((value) => value ?? access.parse({})),
});

export type OidcEntry = z.output<typeof oidc>;
export type ConfigFile = z.output<typeof fileSchema>;
export type SourceEntry = z.output<typeof source>;
