name: Flink Kubernetes Operator
about: People ask for a restart, a savepoint, a checkpoint or a reset of the autoscaler with a number in the spec.
sources:
  - "apache/flink-kubernetes-operator: flink-kubernetes-operator-api/src/main/java/org/apache/flink/kubernetes/operator/api/spec/JobSpec.java"
markers:
  - {objects: {group: flink.apache.org}, paths: [/spec/restartNonce, /spec/job/*TriggerNonce, /spec/job/autoscalerResetNonce]}
examples:
  - name: a request for a savepoint configures nothing
    source:
      - &job
        apiVersion: flink.apache.org/v1beta1
        kind: FlinkDeployment
        metadata: {name: clicks}
        spec: {job: {parallelism: 2}}
    writes: [{by: kubectl-patch, patch: {<<: *job, spec: {job: {savepointTriggerNonce: 7}}}}]
    expect: {FlinkDeployment/clicks: Synced}
    byHand: {FlinkDeployment/clicks: Synced}
  - name: nor does a reset of the autoscaler
    source: [*job]
    writes: [{by: kubectl-patch, patch: {<<: *job, spec: {job: {autoscalerResetNonce: 7}}}}]
    expect: {FlinkDeployment/clicks: Synced}
    byHand: {FlinkDeployment/clicks: Synced}
  - name: suspending the job does
    source: [*job]
    writes: [{by: kubectl-patch, patch: {<<: *job, spec: {job: {state: suspended}}}}]
    expect: {FlinkDeployment/clicks: Modified}
    byHand: {FlinkDeployment/clicks: Modified}
