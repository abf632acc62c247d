name: AWS Controllers for Kubernetes
about: >-
  ACK's controllers copy what AWS chose into a spec. On adopting an existing resource, they replace the declared spec
  with it.
sources: ["aws-controllers-k8s/runtime: apis/core/v1alpha1/annotations.go"]
handOvers:
  - objects: {group: "*.services.k8s.aws", annotations: {services.k8s.aws/adoption-policy: adopt}}
    paths: /spec
examples:
  - name: an adopted resource takes its spec from AWS
    source:
      - &bucket
        apiVersion: s3.services.k8s.aws/v1alpha1
        kind: Bucket
        metadata: {name: logs, annotations: {services.k8s.aws/adoption-policy: adopt}}
        spec: {name: shop-logs, versioning: {status: Suspended}}
    writes:
      - &adopted {by: controller, patch: {<<: *bucket, metadata: {name: logs}, spec: {versioning: {status: Enabled}}}}
    expect: {Bucket/logs: Synced}
    byHand: {Bucket/logs: Modified}
  - name: any other keeps the declared one
    source: [{<<: *bucket, metadata: {name: logs}}]
    writes: [*adopted]
    expect: {Bucket/logs: Modified}
    byHand: {Bucket/logs: Modified}
