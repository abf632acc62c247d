import type { StringMap } from "@driftline/model";
import { BROKER_CRD, messaging, object, ordersDatabase, reports, service, storefront } from "./manifests.ts";
import { type Application, markOf, type Stage } from "./stage.ts";

/** With no `minutesAgo` it is part of the endless round, which must end as it began. */
export type Act = readonly [about: string, minutesAgo: number | undefined, play: (stage: Stage) => Promise<unknown>];

export interface Story {
  readonly name: string;
  readonly labels: StringMap;
  readonly acts: readonly Act[];
}

const SHOP: Application = { name: "storefront", namespace: "storefront", tool: "argocd" };
const ORDERS: Application = { name: "orders-db", namespace: "orders", tool: "argocd" };
const MESSAGING: Application = { name: "messaging", namespace: "messaging", tool: "flux" };
const REPORTS: Application = { name: "reports", namespace: "reports", tool: "flux" };
export const NAMESPACES = [SHOP, ORDERS, MESSAGING, REPORTS].map(({ namespace }) => namespace);
export const CLUSTER_OBJECTS = [BROKER_CRD.metadata.name, "debug-admin", ...NAMESPACES];

const HOUR = 60;
const ROUND = undefined;

async function deployAll(stage: Stage): Promise<void> {
  await stage.apply("platform-bootstrap", "default", [
    BROKER_CRD,
    ...NAMESPACES.map((name) => object("v1", "Namespace", name)),
  ]);
  await stage.kubectl("default", "wait --for=condition=Established crd --all");
  const sources = [
    [SHOP, storefront("5.1.0", true)],
    [ORDERS, ordersDatabase()],
    [MESSAGING, messaging()],
    [REPORTS, reports()],
  ] as const;
  for (const [application, objects] of sources) {
    stage.commit(application, "4f1c9a7", objects);
    await stage.sync(application, objects);
  }
  await runOperator(stage);
}

/** An operator makes a Service for its Broker and a copy of a Secret, and copies the deploy tool's marks onto both. */
async function runOperator(stage: Stage): Promise<void> {
  const uid = await stage.kubectl("messaging", "get broker events -o jsonpath={.metadata.uid}");
  const ownerReferences = [
    { apiVersion: "queues.example.com/v1", kind: "Broker", name: "events", uid, controller: true },
  ];
  const bootstrap = service("events-bootstrap", 5672);
  const copy = object("v1", "Secret", "events-users-copy", { stringData: { publisher: "demo-publisher-password" } });
  await stage.apply("broker-operator", "messaging", [
    { ...bootstrap, metadata: { ...bootstrap.metadata, ...markOf(MESSAGING, bootstrap), ownerReferences } },
    { ...copy, metadata: { ...copy.metadata, ...markOf(MESSAGING, copy) } },
  ]);
}

function patch(namespace: string, target: string, change: object): Act[2] {
  return (stage) => stage.kubectl(namespace, `patch ${target} --type=merge -p`, JSON.stringify(change));
}

function syncShop(version: string, withBanner: boolean): Act[2] {
  // Like Argo CD with `replicas` ignored, it leaves the autoscaled Deployment alone.
  return (stage) =>
    stage.sync(
      SHOP,
      storefront(version, withBanner).filter(({ kind, metadata }) => kind !== "Deployment" || metadata.name !== "web"),
    );
}

const PRODUCTION: readonly Act[] = [
  ["Everything is deployed", 30 * HOUR, deployAll],
  [
    "The autoscaler adds replicas",
    27 * HOUR,
    (stage) =>
      stage.kubectl(
        "storefront",
        "patch deploy web --subresource=scale --field-manager=kube-controller-manager --type=merge -p",
        '{"spec":{"replicas":4}}',
      ),
  ],
  [
    "A hotfix image is set by hand",
    22 * HOUR,
    (stage) =>
      stage.kubectl("storefront", "set image deploy/checkout checkout=registry.example.com/shop/checkout:2.8.1-hotfix"),
  ],
  ["A sync reverts the hotfix", 19 * HOUR, syncShop("5.1.0", true)],
  [
    "Someone makes themselves an administrator",
    9 * HOUR,
    (stage) =>
      stage.kubectl("default", "create clusterrolebinding debug-admin --clusterrole=cluster-admin --group=contractors"),
  ],
  [
    "Debug logging is turned on and forgotten",
    5 * HOUR,
    (stage) => stage.kubectl("storefront", "set env deploy/checkout LOG_LEVEL=debug"),
  ],
  ["A network policy is deleted", 95, (stage) => stage.kubectl("storefront", "delete networkpolicy checkout")],
  [
    "The database is scaled by hand",
    ROUND,
    (stage) => stage.kubectl("orders", "scale statefulset orders-db --replicas=1"),
  ],
  ["The broker is scaled by hand", ROUND, patch("messaging", "broker events", { spec: { replicas: 5 } })],
  ["A sync restores the database", ROUND, (stage) => stage.sync(ORDERS, ordersDatabase())],
  ["A sync restores the broker", ROUND, (stage) => stage.sync(MESSAGING, messaging())],
];

const STAGING: readonly Act[] = [
  ["Everything is deployed", 30 * HOUR, deployAll],
  [
    "A password is changed by hand",
    25 * HOUR,
    patch("orders", "secret orders-db", { stringData: { password: "demo-second-password" } }),
  ],
  ["A sync restores the password", 24 * HOUR, (stage) => stage.sync(ORDERS, ordersDatabase())],
  [
    "Debug logging is turned on and forgotten",
    7 * HOUR,
    (stage) => stage.kubectl("storefront", "set env deploy/checkout LOG_LEVEL=debug"),
  ],
  [
    "A release is committed, and drops the banner",
    3 * HOUR,
    async (stage) => stage.commit(SHOP, "b83e02d", storefront("5.2.0", false)),
  ],
  [
    "The new version is deployed, with no pruning",
    3 * HOUR - 4,
    (stage) => stage.sync(SHOP, storefront("5.2.0", false).slice(0, 1)),
  ],
  ["The nightly job is suspended", ROUND, patch("reports", "cronjob nightly-export", { spec: { suspend: true } })],
  [
    "A feature flag is flipped by hand",
    ROUND,
    patch("storefront", "configmap features", { data: { "new-checkout": "true" } }),
  ],
  ["The nightly job is resumed", ROUND, patch("reports", "cronjob nightly-export", { spec: { suspend: false } })],
  [
    "A sync restores the flag",
    ROUND,
    (stage) =>
      stage.sync(
        SHOP,
        storefront("5.2.0", false).filter(({ kind }) => kind === "ConfigMap"),
      ),
  ],
];

export const STORIES: readonly Story[] = [
  { name: "demo-production", labels: { demo: "true", env: "production" }, acts: PRODUCTION },
  { name: "demo-staging", labels: { demo: "true", env: "staging" }, acts: STAGING },
];
