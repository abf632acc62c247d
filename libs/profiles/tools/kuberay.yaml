name: KubeRay
about: Ray's autoscaler sets the size of each worker group, through a plain HTTP client.
sources: ["ray-project/ray: python/ray/autoscaler/_private/kuberay/node_provider.py"]
managers:
  - names: python-requests
    role: controller
    objects: &autoscaled {group: ray.io, kind: RayCluster, fields: {/spec/enableInTreeAutoscaling: "true"}}
handOvers:
  - {objects: *autoscaled, paths: [/spec/workerGroupSpecs/*/replicas, /spec/workerGroupSpecs/*/scaleStrategy]}
examples:
  - name: its autoscaler sizes a group
    source:
      - &ray
        apiVersion: ray.io/v1
        kind: RayCluster
        metadata: {name: train}
        spec: {enableInTreeAutoscaling: true, workerGroupSpecs: &groups [{groupName: gpu, replicas: 1}]}
    writes: [&grown {by: python-requests, patch: {<<: *ray, spec: {workerGroupSpecs: [{groupName: gpu, replicas: 4}]}}}]
    expect: {RayCluster/train: Synced}
    byHand: {RayCluster/train: Modified}
  - name: only where it is switched on
    source: [{<<: *ray, spec: {workerGroupSpecs: *groups}}]
    writes: [*grown]
    expect: {RayCluster/train: Modified}
    byHand: {RayCluster/train: Modified}
  - name: a RayJob's time to live is that of its cluster, so the job is missed
    source:
      - &job
        apiVersion: ray.io/v1
        kind: RayJob
        metadata: {name: train}
        spec: {shutdownAfterJobFinishes: true, ttlSecondsAfterFinished: 60}
    writes: [{by: kuberay-operator, patch: *job, delete: true}]
    expect: {RayJob/train: Missing}
    byHand: {RayJob/train: Missing}
