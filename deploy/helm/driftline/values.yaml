# hub: collector, reconciler and query. agent: a collector that watches its own cluster and dials out to NATS.
mode: hub

# The name of the cluster that the chart is installed in. An agent must have one. A hub with none watches only
# config.clusters.
clusterName: ""

# driftline.yaml. Edits take effect without a restart. A hub needs `access`, or query.allowUnauthenticated.
config: {}

image:
  repository: driftline
  tag: "" # The default is the chart's appVersion.
  pullPolicy: IfNotPresent
  pullSecrets: []

logLevel: info

# The chart makes no Secret. Each service is given only the keys that it needs.
secrets:
  natsUrl: { name: driftline, key: NATS_URL }
  databaseUrl: { name: driftline, key: DATABASE_URL }
  secretKey: { name: driftline, key: DRIFTLINE_SECRET_KEY }
  auditToken: { name: driftline, key: DRIFTLINE_AUDIT_TOKEN, optional: true }
  pushSecret: { name: driftline, key: DRIFTLINE_PUSH_SECRET, optional: true }
  metricsToken: { name: driftline, key: METRICS_TOKEN } # For podMonitor: a token of config.access with no scope.

nats:
  credentialsSecret: "" # With the key nats.creds.
  caSecret: "" # With the key ca.crt.
  clientCertificateSecret: "" # Of type kubernetes.io/tls.
  replicas: "" # Copies of each stream: 3 on a NATS cluster.
  maxBytes: "" # The size of the observation log, such as 2Gi.

rbac:
  create: true
  # With namespaces, the collector gets a Role in each and no rights beyond them.
  namespaces: []
  # What it may read. The verbs are always get, list and watch.
  read:
    - { apiGroups: ["*"], resources: ["*"] }

serviceAccount:
  annotations: {}

collector:
  replicas: 1 # A second stands by.
  kubeconfigsSecret: "" # Each key appears as /etc/driftline-kubeconfigs/<key>, for config.clusters[].kubeconfig.
  hooksTlsSecret: "" # Of type kubernetes.io/tls. Serves /hooks/ on 8443, as an API server's audit webhook needs.
  resources:
    requests: { cpu: 100m, memory: 256Mi }
    limits: { memory: 1Gi }
  nodeOptions: ""
  env: []
  volumes: []
  volumeMounts: []

reconciler:
  replicas: 2
  resources:
    requests: { cpu: 100m, memory: 256Mi }
    limits: { memory: 2Gi }
  nodeOptions: --max-semi-space-size=64 # Fewer collections under load, for up to 150 MB more.
  env: []
  volumes: []
  volumeMounts: []

query:
  replicas: 2
  migrate: true # Without it, query waits until `driftline migrate` has been run.
  allowUnauthenticated: false
  resources:
    requests: { cpu: 100m, memory: 256Mi }
    limits: { memory: 1Gi }
  nodeOptions: --max-semi-space-size=64
  env: []
  volumes: []
  volumeMounts: []

ingress:
  enabled: false
  host: ""
  className: ""
  tlsSecret: ""
  annotations: {}

networkPolicy:
  enabled: true
  # Peers that may connect, beside the pods of the release's namespace: your ingress controller and Prometheus.
  from: []
  # Peers that may call the collector's hooks: your API servers and Git host.
  hooksFrom: []
  # The TCP ports that each service may dial, beside DNS.
  egressPorts:
    collector: [4222, 443, 6443, 22]
    reconciler: [4222]
    query: [4222, 5432, 443]

# For the Prometheus operator.
podMonitor:
  enabled: false
  labels: {}

podAnnotations: {}
# OpenShift assigns these itself: set each to null there.
podSecurityContext: { runAsUser: 1000, runAsGroup: 1000, fsGroup: 1000 }
priorityClassName: ""
nodeSelector: {}
tolerations: []
affinity: {}
