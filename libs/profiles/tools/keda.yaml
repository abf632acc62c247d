name: KEDA
about: >-
  A ScaledObject may choose zero, and also its idle, fallback and paused counts. It may adopt a declared
  HorizontalPodAutoscaler.
sources: ["kedacore/keda: apis/keda/v1alpha1/scaledobject_types.go"]
managers:
  - {names: [keda, keda-*], role: controller}
scalers:
  - objects: &scaled {group: keda.sh, kind: ScaledObject}
    target: /spec/scaleTargetRef
    defaultTarget: {group: apps, kind: Deployment}
    min: [/spec/minReplicaCount, 0]
    max: [/spec/maxReplicaCount, 100]
    also: [/spec/idleReplicaCount, /spec/fallback/replicas, /metadata/annotations/autoscaling.keda.sh~1paused-replicas]
handOvers:
  - objects: {group: autoscaling, kind: HorizontalPodAutoscaler}
    namedBy:
      objects: {<<: *scaled, annotations: {scaledobject.keda.sh/transfer-hpa-ownership: "true"}}
      at: /spec/advanced/horizontalPodAutoscalerConfig/name
    paths: /spec
knownTypes:
  - {objects: {group: keda.sh, kind: ScaledJob}, field: spec.jobTargetRef.template.spec, type: core/v1/PodSpec}
examples:
  - name: it scales to zero
    source:
      - &web {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 2}}
      - &scaler
        apiVersion: keda.sh/v1alpha1
        kind: ScaledObject
        metadata: {name: web}
        spec: {scaleTargetRef: {name: web}}
    writes: [&stopped {by: keda, patch: {<<: *web, spec: {replicas: 0}}}]
    expect: {Deployment/web: Synced}
    byHand: {Deployment/web: Synced}
  - name: but not below its minimum
    source: [*web, &floored {<<: *scaler, spec: {scaleTargetRef: {name: web}, minReplicaCount: 2}}]
    writes: [*stopped]
    expect: {Deployment/web: Modified}
    byHand: {Deployment/web: Modified}
  - name: unless it is paused there
    source: [*web, {<<: *floored, metadata: {name: web, annotations: {autoscaling.keda.sh/paused-replicas: "0"}}}]
    writes: [*stopped]
    expect: {Deployment/web: Synced}
    byHand: {Deployment/web: Synced}
  - name: it rewrites the autoscaler that it adopts
    source:
      - &old {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: old}, spec: {maxReplicas: 4}}
      - <<: *scaler
        metadata: {name: web, annotations: {scaledobject.keda.sh/transfer-hpa-ownership: "true"}}
        spec: {advanced: {horizontalPodAutoscalerConfig: {name: old}}}
    writes: [{by: keda, patch: {<<: *old, spec: {maxReplicas: 100}}}]
    expect: {HorizontalPodAutoscaler/old: Synced}
    byHand: {HorizontalPodAutoscaler/old: Modified}
  - name: a ScaledJob scales no workload that has its container's name
    source: [*web, {<<: *scaler, kind: ScaledJob, spec: {jobTargetRef: {parallelism: 1}, envSourceContainerName: web}}]
    writes: [{by: tuning-operator, patch: {<<: *web, spec: {replicas: 5}}}]
    expect: {Deployment/web: Modified}
    byHand: {Deployment/web: Modified}
