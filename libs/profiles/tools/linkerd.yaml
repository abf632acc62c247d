name: Linkerd
about: Its service mirror copies a remote Service with all its labels and annotations, and names the Link that it follows.
sources: ["linkerd/linkerd2: multicluster/service-mirror/cluster_watcher.go"]
managers:
  - {names: linkerd, role: person}
owners:
  - objects: {group: core, kind: Service}
    via: Linkerd's mirror label
    alias: {key: linkerd-cluster, values: [{label: mirror.linkerd.io/cluster-name}]}
aliases:
  - {objects: {group: multicluster.linkerd.io, kind: Link}, key: linkerd-cluster, values: [{field: /spec/targetClusterName}]}
critical:
  - {group: policy.linkerd.io, kind: "*"}
examples:
  - name: a mirrored Service belongs to its Link
    source:
      - {apiVersion: multicluster.linkerd.io/v1alpha2, kind: Link, metadata: {name: east}, spec: {targetClusterName: east}}
    writes:
      - by: controller
        patch: {apiVersion: v1, kind: Service, metadata: {name: web-east, labels: {mirror.linkerd.io/cluster-name: east}}}
    expect: &owned {Service/web-east: Derived < Link/east}
    byHand: *owned
