name: Calico
about: >-
  Calico keeps its own books in an annotation, whoever writes through its API. Its operator ends a registry with a
  slash.
sources:
  - "projectcalico/calico: libcalico-go/lib/backend/k8s/resources/resources.go"
  - "tigera/operator: pkg/controller/installation/defaults.go"
managers:
  - {names: [calico-node, calico-typha], role: controller}
marks:
  - keys: projectcalico.org/metadata
handOvers:
  - {objects: {group: operator.tigera.io, kind: Installation}, paths: /spec/registry, to: "*/"}
critical:
  - {group: [projectcalico.org, crd.projectcalico.org], kind: [HostEndpoint, "*NetworkSet", Tier]}
examples:
  - name: its operator completes the registry
    source:
      - &setup
        apiVersion: operator.tigera.io/v1
        kind: Installation
        metadata: {name: default}
        spec: {registry: example.com}
    writes: [{by: operator, patch: {<<: *setup, spec: {registry: example.com/}}}]
    expect: {Installation/default: Synced}
    byHand: {Installation/default: Modified}
  - name: its books configure nothing
    source: [&pool {apiVersion: crd.projectcalico.org/v1, kind: IPPool, metadata: {name: pods}}]
    writes: [{by: calicoctl, patch: {<<: *pool, metadata: {name: pods, annotations: {projectcalico.org/metadata: "{}"}}}}]
    expect: {IPPool/pods: Synced}
    byHand: {IPPool/pods: Synced}
