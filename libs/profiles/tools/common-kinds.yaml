name: common kinds
about: >-
  Kinds and annotations whose names say that they scale a workload, put it to sleep, expose it, or remove an object in
  time.
sources:
  - https://github.com/rekuberate-io/sleepcycles/issues/45
  - https://github.com/teutonet/teutonet-helm-charts/pull/2091
handOvers:
  # A scaleTargetRef makes a scaler with bounds, a jobTargetRef one of Jobs, and these policies a vertical one.
  # The policies are optional, so the kinds also leave out Ve…scaler.
  - objects: {}
    namedBy:
      objects:
        kind: ["*Scaler", "[!V]*scaler", "V[!e]*scaler", "Scaled*", "*Scaling*"]
        fields: {/spec/scaleTargetRef: null, /spec/jobTargetRef: null, /spec/updatePolicy: null, /spec/resourcePolicy: null}
      at: [/spec/*Ref/name, /spec/*Refs/*/name, /spec/target*/name, /spec/targets/*/name, /spec/*Name, /spec/deployment]
    paths: /spec/replicas
  - objects: {group: apps}
    namedBy: &sleeper {objects: {kind: ["*Sleep*", "*Hibernat*", "*Downscal*", "*Idler", "Idling*"]}}
    paths: /spec/replicas
    to: "0"
  - {objects: {group: batch, kind: CronJob}, namedBy: *sleeper, paths: /spec/suspend, to: "true"}
expires:
  # A bare ttl may be a DNS record's or a cache's.
  - annotations: {"*ttl*/ttl": &time ["*s", "*m", "*h", "*d", "*w"]}
  - annotations: {"*clean*/ttl": *time}
  - annotations: {"*/delete-after": *time}
critical:
  - {group: "*", kind: [IngressRoute*, HTTPProxy, ApisixRoute]}
examples:
  - name: a scaler names its workload in a way of its own
    source:
      - &web {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 2}}
      - &scaler {apiVersion: example.com/v1, kind: QueueAutoscaler, metadata: {name: jobs}, spec: {deploymentName: web}}
    writes: [&scaled {by: manager, patch: {<<: *web, spec: {replicas: 5}}}]
    expect: {Deployment/web: Synced}
    byHand: {Deployment/web: Modified}
  - name: it decides no other's count
    source: [*web, {<<: *scaler, spec: {deploymentName: api}}]
    writes: [*scaled]
    expect: {Deployment/web: Modified}
    byHand: {Deployment/web: Modified}
  - name: a schedule puts the workloads of its namespace to sleep
    source: [*web, &nights {apiVersion: example.com/v1, kind: SleepSchedule, metadata: {name: nights}}]
    writes: [{by: manager, patch: {<<: *web, spec: {replicas: 0}}}]
    expect: {Deployment/web: Synced}
    byHand: {Deployment/web: Modified}
  - name: it chooses no other count
    source: [*web, *nights]
    writes: [*scaled]
    expect: {Deployment/web: Modified}
    byHand: {Deployment/web: Modified}
  - name: it suspends a CronJob
    source: [&report {apiVersion: batch/v1, kind: CronJob, metadata: {name: report}, spec: {suspend: false}}, *nights]
    writes: [{by: manager, patch: {<<: *report, spec: {suspend: true}}}]
    expect: {CronJob/report: Synced}
    byHand: {CronJob/report: Modified}
  - name: an object with a time to live may go
    source: [&demo {apiVersion: v1, kind: Service, metadata: {name: demo, annotations: {k8s-ttl-controller.twin.sh/ttl: 1h}}}]
    writes: [&removal {by: manager, patch: *demo, delete: true}]
    expect: {Service/demo: Ignored}
    byHand: {Service/demo: Ignored}
  - name: that of its DNS record is not its own
    source: [{<<: *demo, metadata: {name: demo, annotations: {external-dns.alpha.kubernetes.io/ttl: 1m}}}]
    writes: [*removal]
    expect: {Service/demo: Missing}
    byHand: {Service/demo: Missing}
