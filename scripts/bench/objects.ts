/** Generated applications, as a source declares them and as an API server would hold them. */
import {
  isJsonArray,
  isJsonObject,
  type Json,
  type JsonObject,
  type KubeObject,
  type ManagedFieldsEntry,
  refOf,
  textAt,
} from "@driftline/model";

const TIME = "2030-01-01T00:00:00Z";
const PARTS = ["web", "api", "worker", "cache", "mailer"];

const count = <T>(length: number, make: (at: number) => T): T[] => Array.from({ length }, (_, at) => make(at));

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
  const defaults = (fields: JsonObject): JsonObject => (defaulted ? fields : {});
  const probe = {
    httpGet: { path: "/healthz", port: "http", ...defaults({ scheme: "HTTP" }) },
    ...defaults({ timeoutSeconds: 1, periodSeconds: 10, successThreshold: 1, failureThreshold: 3 }),
  };
  const container = {
    name,
    image: `example.com/${application}/${name}:1.4.2`,
    ports: [{ name: "http", containerPort: 8080, ...defaults({ protocol: "TCP" }) }],
    env: count(variables, (at) => ({ name: `SETTING_${at}`, value: `${application}-${at}` })),
    resources: { requests: { cpu: "100m", memory: "128Mi" }, limits: { memory: "256Mi" } },
    readinessProbe: probe,
    ...defaults({
      terminationMessagePath: "/dev/termination-log",
      terminationMessagePolicy: "File",
      imagePullPolicy: "IfNotPresent",
    }),
  };
  const pod = {
    containers: [container],
    ...defaults({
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
      ...defaults({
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
  const data = Object.fromEntries(count(10, (at) => [`key-${at}`, `${application} ${name} value ${at}\n`.repeat(2)]));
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

export function childOf(owner: KubeObject, apiVersion: string, kind: string, name: string): KubeObject {
  const { metadata } = named(apiVersion, kind, owner.metadata.namespace ?? "", name);
  const reference = { apiVersion: owner.apiVersion, kind: owner.kind, name: owner.metadata.name, controller: true };
  const managedFields = [
    entry("kube-controller-manager", "Update", fieldsOf({ metadata: { labels: metadata.labels } })),
  ];
  return {
    apiVersion,
    kind,
    metadata: { ...metadata, uid: uidOf(metadata.namespace, kind, name), ownerReferences: [reference], managedFields },
  };
}

/** The 20 objects that controllers make for an application, as metadata. */
export function derivedObjects(application: string): KubeObject[] {
  return PARTS.flatMap((part) => {
    const replicaSet = replicaSetOf(application, part);
    const slice = childOf(
      named("v1", "Service", application, part),
      "discovery.k8s.io/v1",
      "EndpointSlice",
      `${part}-x7k2p`,
    );
    return [replicaSet, slice, ...count(2, (at) => childOf(replicaSet, "v1", "Pod", `${part}-5d8f-${at}`))];
  });
}

/** One more Pod of the application, under a name that no other has. */
export function surgePod(application: string, serial: number): KubeObject {
  return childOf(replicaSetOf(application, "web"), "v1", "Pod", `web-5d8f-surge-${serial}`);
}

function replicaSetOf(application: string, part: string): KubeObject {
  return childOf(named("apps/v1", "Deployment", application, part), "apps/v1", "ReplicaSet", `${part}-5d8f`);
}

function uidOf(...parts: readonly (string | undefined)[]): string {
  return parts.join("-").padEnd(36, "0");
}

function entry(manager: string, operation: string, fieldsV1: JsonObject): ManagedFieldsEntry {
  return { manager, operation, time: TIME, fieldsV1 };
}

function fieldsOf(value: Json | undefined): JsonObject {
  if (isJsonObject(value))
    return Object.fromEntries(Object.entries(value).map(([key, child]) => [`f:${key}`, fieldsOf(child)]));
  const items = isJsonArray(value) ? value : [];
  return Object.fromEntries(
    items.map((item) => [`k:{"name":"${textAt(item, ["name"])}"}`, { ".": {}, ...fieldsOf(item) }]),
  );
}

export function appliedFields({ apiVersion: _apiVersion, kind: _kind, metadata, ...body }: KubeObject): JsonObject {
  return fieldsOf({
    metadata: { labels: metadata.labels, annotations: { "argocd.argoproj.io/tracking-id": "" } },
    ...body,
  });
}

/** The object as Argo CD applied it. With an `edit`, somebody has since annotated it by hand. */
export function deployed(object: KubeObject, fields: JsonObject, edit?: number): KubeObject {
  const { group, kind, namespace, name } = refOf(object);
  const note = edit === undefined ? undefined : { "example.com/note": `edit ${edit}` };
  const byHand = note ? [entry("kubectl-annotate", "Update", fieldsOf({ metadata: { annotations: note } }))] : [];
  const metadata = {
    ...object.metadata,
    uid: uidOf(namespace, kind, name),
    creationTimestamp: TIME,
    annotations: { "argocd.argoproj.io/tracking-id": `${namespace}:${group}/${kind}:${namespace}/${name}`, ...note },
    managedFields: [entry("argocd-controller", "Apply", fields), ...byHand],
  };
  return { ...object, metadata };
}
