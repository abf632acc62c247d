/** Generated applications, as a source declares them and as an API server would hold them. */
import {
  isJsonArray,
  isJsonObject,
  type Json,
  type JsonObject,
  type KubeObject,
  type LiveFact,
  type ManagedFieldsEntry,
  refOf,
  textAt,
} from "@driftline/model";

/** A live object as a collector sends it, with its field sets apart as text. */
export type Seen = Pick<Extract<LiveFact, { kind: "object-seen" }>, "object" | "fieldSets" | "metadataOnly">;

const TIME = "2030-01-01T00:00:00Z";
const PARTS = ["web", "api", "worker", "cache", "mailer"];
const DATA_KEYS = count(10, (at) => `key-${at}`);

/** The same for every object, so they are worked out once. */
const LABEL_FIELDS = JSON.stringify(fieldsOf({ metadata: { labels: { app: "", team: "" } } }));
const NOTE_FIELDS = JSON.stringify(fieldsOf({ metadata: { annotations: { "example.com/note": "" } } }));

function count<T>(length: number, make: (at: number) => T): T[] {
  const made: T[] = [];
  while (made.length < length) made.push(make(made.length));
  return made;
}

export function named(
  apiVersion: string,
  kind: string,
  namespace: string,
  name: string,
  body: JsonObject = {},
): KubeObject {
  return { apiVersion, kind, metadata: { name, namespace, labels: { app: name, team: namespace } }, ...body };
}

/** With `defaulted`, it has what the server fills in. */
export function deployment(application: string, name: string, defaulted = false, variables = 12): KubeObject {
  const probe = {
    httpGet: { path: "/healthz", port: "http", ...(defaulted && { scheme: "HTTP" }) },
    ...(defaulted && { timeoutSeconds: 1, periodSeconds: 10, successThreshold: 1, failureThreshold: 3 }),
  };
  const container = {
    name,
    image: `example.com/${application}/${name}:1.4.2`,
    ports: [{ name: "http", containerPort: 8080, ...(defaulted && { protocol: "TCP" }) }],
    env: count(variables, (at) => ({ name: `SETTING_${at}`, value: `${application}-${at}` })),
    resources: { requests: { cpu: "100m", memory: "128Mi" }, limits: { memory: "256Mi" } },
    readinessProbe: probe,
    ...(defaulted && {
      terminationMessagePath: "/dev/termination-log",
      terminationMessagePolicy: "File",
      imagePullPolicy: "IfNotPresent",
    }),
  };
  const pod = {
    containers: [container],
    ...(defaulted && {
      restartPolicy: "Always",
      terminationGracePeriodSeconds: 30,
      dnsPolicy: "ClusterFirst",
      schedulerName: "default-scheduler",
      securityContext: {},
    }),
  };
  return named("apps/v1", "Deployment", application, name, {
    spec: {
      replicas: 2,
      selector: { matchLabels: { app: name } },
      template: { metadata: { labels: { app: name } }, spec: pod },
      ...(defaulted && {
        strategy: { type: "RollingUpdate", rollingUpdate: { maxUnavailable: "25%", maxSurge: "25%" } },
        revisionHistoryLimit: 10,
        progressDeadlineSeconds: 600,
      }),
    },
  });
}

function service(application: string, name: string, defaulted: boolean): KubeObject {
  const ports = [{ name: "http", port: 80, targetPort: "http", ...(defaulted && { protocol: "TCP" }) }];
  const filled = { type: "ClusterIP", clusterIP: "10.96.0.9", clusterIPs: ["10.96.0.9"], sessionAffinity: "None" };
  return named("v1", "Service", application, name, {
    spec: { selector: { app: name }, ports, ...(defaulted && filled) },
  });
}

export function configMap(application: string, name: string): KubeObject {
  const data: Record<string, string> = {};
  for (const [at, key] of DATA_KEYS.entries()) data[key] = `${application} ${name} value ${at}\n`.repeat(2);
  return named("v1", "ConfigMap", application, name, { data });
}

type Maker = (application: string, defaulted: boolean) => KubeObject;

/** An application's 30 desired objects. */
export const DESIRED: readonly Maker[] = PARTS.flatMap((part): Maker[] => [
  (application, defaulted) => deployment(application, part, defaulted),
  (application, defaulted) => service(application, part, defaulted),
  (application) => named("v1", "ServiceAccount", application, part),
  ...count(
    3,
    (at): Maker =>
      (application) =>
        configMap(application, `${part}-${at}`),
  ),
]);

export function childOf(owner: KubeObject, apiVersion: string, kind: string, name: string): Seen {
  const { metadata } = named(apiVersion, kind, owner.metadata.namespace ?? "", name);
  const reference = { apiVersion: owner.apiVersion, kind: owner.kind, name: owner.metadata.name, controller: true };
  const managedFields = [entry("kube-controller-manager", "Update")];
  const uid = uidOf(metadata.namespace, kind, name);
  const object = { apiVersion, kind, metadata: { ...metadata, uid, ownerReferences: [reference], managedFields } };
  return { object, fieldSets: [LABEL_FIELDS], metadataOnly: true };
}

/** The 20 objects that controllers make for an application, as metadata. */
export function derivedObjects(application: string): Seen[] {
  return PARTS.flatMap((part) => {
    const replicaSet = replicaSetOf(application, part);
    const slice = childOf(
      named("v1", "Service", application, part),
      "discovery.k8s.io/v1",
      "EndpointSlice",
      `${part}-x7k2p`,
    );
    return [replicaSet, slice, ...count(2, (at) => childOf(replicaSet.object, "v1", "Pod", `${part}-5d8f-${at}`))];
  });
}

/** One more Pod of the application, under a name that no other has. */
export function surgePod(application: string, serial: number): Seen {
  return childOf(replicaSetOf(application, "web").object, "v1", "Pod", `web-5d8f-surge-${serial}`);
}

function replicaSetOf(application: string, part: string): Seen {
  return childOf(named("apps/v1", "Deployment", application, part), "apps/v1", "ReplicaSet", `${part}-5d8f`);
}

function uidOf(...parts: readonly (string | undefined)[]): string {
  return parts.join("-").padEnd(36, "0");
}

function entry(manager: string, operation: string): ManagedFieldsEntry {
  return { manager, operation, time: TIME };
}

function fieldsOf(value: Json | undefined): JsonObject {
  if (isJsonObject(value))
    return Object.fromEntries(Object.entries(value).map(([key, child]) => [`f:${key}`, fieldsOf(child)]));
  const items = isJsonArray(value) ? value : [];
  return Object.fromEntries(
    items.map((item) => [`k:{"name":"${textAt(item, ["name"])}"}`, { ".": {}, ...fieldsOf(item) }]),
  );
}

export function appliedFields({ apiVersion: _apiVersion, kind: _kind, metadata, ...body }: KubeObject): string {
  const annotations = { "argocd.argoproj.io/tracking-id": "" };
  return JSON.stringify(fieldsOf({ metadata: { labels: metadata.labels, annotations }, ...body }));
}

/** The object as Argo CD applied it. With an `edit`, somebody has since annotated it by hand. */
export function deployed(object: KubeObject, fields: string, edit?: number): Seen {
  const { group, kind, namespace, name } = refOf(object);
  const note = edit === undefined ? undefined : { "example.com/note": `edit ${edit}` };
  const byHand = note ? [entry("kubectl-annotate", "Update")] : [];
  const metadata = {
    ...object.metadata,
    uid: uidOf(namespace, kind, name),
    creationTimestamp: TIME,
    annotations: { "argocd.argoproj.io/tracking-id": `${namespace}:${group}/${kind}:${namespace}/${name}`, ...note },
    managedFields: [entry("argocd-controller", "Apply"), ...byHand],
  };
  return { object: { ...object, metadata }, fieldSets: note ? [fields, NOTE_FIELDS] : [fields] };
}
