name: Vertical Pod Autoscaler
about: >-
  VPA changes Pods and never their workload. Its checkpoints have no ownerReference. The add-on resizer does change a
  Deployment.
sources:
  - "kubernetes/autoscaler: vertical-pod-autoscaler/pkg/recommender/checkpoint/checkpoint_writer.go"
  - "kubernetes/autoscaler: addon-resizer/nanny/kubernetes_client.go"
managers:
  - {names: [recommender, pod_nanny], role: controller}
handOvers:
  - {objects: {group: apps, kind: Deployment}, paths: /spec/template/spec/containers/*/resources, by: pod_nanny}
owners:
  - objects: {group: autoscaling.k8s.io, kind: VerticalPodAutoscalerCheckpoint}
    via: its vpaObjectName
    owner: {group: autoscaling.k8s.io, kind: VerticalPodAutoscaler, name: {field: /spec/vpaObjectName}}
examples:
  - name: the add-on resizer decides a container's resources
    source:
      - &web
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web}
        spec: {template: {spec: {containers: [{name: web, resources: {requests: {cpu: 50m}}}]}}}
    writes:
      - by: pod_nanny
        patch: &resized {<<: *web, spec: {template: {spec: {containers: [{name: web, resources: {requests: {cpu: 80m}}}]}}}}
    expect: {Deployment/web: Synced}
    byHand: {Deployment/web: Modified}
  - name: a VerticalPodAutoscaler excuses no change to the workload
    source:
      - *web
      - &scaler
        apiVersion: autoscaling.k8s.io/v1
        kind: VerticalPodAutoscaler
        metadata: {name: web}
        spec: {targetRef: {kind: Deployment, name: web}}
    writes: [{by: recommender, patch: *resized}]
    expect: {Deployment/web: Modified}
    byHand: {Deployment/web: Modified}
  - name: nor to its count
    source: [{<<: *web, spec: {replicas: 2}}, *scaler]
    writes: [{by: tuning-operator, patch: {<<: *web, spec: {replicas: 5}}}]
    expect: {Deployment/web: Modified}
    byHand: {Deployment/web: Modified}
  - name: a checkpoint belongs to its autoscaler
    source: [*scaler]
    writes:
      - by: recommender
        patch:
          apiVersion: autoscaling.k8s.io/v1
          kind: VerticalPodAutoscalerCheckpoint
          metadata: {name: web-web}
          spec: {vpaObjectName: web}
    expect: &owned {VerticalPodAutoscalerCheckpoint/web-web: Derived < VerticalPodAutoscaler/web}
    byHand: *owned
