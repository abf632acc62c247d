name: Flagger
about: >-
  Flagger serves traffic from a copy of the workload, keeps the original at zero between releases, and takes over its
  Service.
sources:
  - "fluxcd/flagger: pkg/canary/deployment_controller.go"
  - "fluxcd/flagger: pkg/router/kubernetes_default.go"
  - "fluxcd/flagger: pkg/router/knative.go"
managers:
  - {names: flagger, role: controller}
scalers:
  - {objects: &canaries {group: flagger.app, kind: Canary}, target: /spec/targetRef, min: 0, max: 0}
handOvers:
  - objects: {group: core, kind: Service}
    namedBy: {objects: *canaries, at: /spec/service/name}
    paths: &routing [/spec/selector, /spec/ports]
  - objects: {group: core, kind: Service}
    namedBy: {objects: {<<: *canaries, fields: {/spec/service/name: null}}, at: /spec/targetRef/name}
    paths: *routing
  - objects: {group: serving.knative.dev, kind: Service}
    namedBy: {objects: *canaries, at: /spec/targetRef/name}
    paths: /spec/traffic
examples:
  - name: it keeps the original at zero
    source:
      - &web {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 2}}
      - &canary
        apiVersion: flagger.app/v1beta1
        kind: Canary
        metadata: {name: web}
        spec: {targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}
    writes: [{by: flagger, patch: {<<: *web, spec: {replicas: 0}}}]
    expect: {Deployment/web: Synced}
    byHand: {Deployment/web: Synced}
  - name: and wakes it for a release
    source: [*web, *canary]
    writes: [{by: flagger, patch: {<<: *web, spec: {replicas: 1}}}]
    expect: {Deployment/web: Synced}
    byHand: {Deployment/web: Modified}
  - name: it points the Service at the copy
    source:
      - &service {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {selector: {app: web, tier: front}}}
      - *canary
    writes: [&pointed {by: flagger, patch: {<<: *service, spec: {selector: {app: web-primary, tier: null}}}}]
    expect: {Service/web: Synced}
    byHand: {Service/web: Modified}
  - name: only if a Canary names it
    source: [*service]
    writes: [*pointed]
    expect: {Service/web: Modified}
    byHand: {Service/web: Modified}
  - name: a Canary may name a Service other than its workload's namesake
    source: [*service, {<<: *canary, spec: {targetRef: {apiVersion: apps/v1, kind: Deployment, name: api}, service: {name: web}}}]
    writes: [*pointed]
    expect: {Service/web: Synced}
    byHand: {Service/web: Modified}
  - name: and then leaves the namesake alone
    source: [*service, {<<: *canary, spec: {targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, service: {name: api}}}]
    writes: [*pointed]
    expect: {Service/web: Modified}
    byHand: {Service/web: Modified}
  - name: it splits a Knative Service's traffic
    source:
      - &served {apiVersion: serving.knative.dev/v1, kind: Service, metadata: {name: web}, spec: {traffic: [{percent: 100}]}}
      - *canary
    writes: [{by: flagger, patch: {<<: *served, spec: {traffic: [{percent: 80}, {percent: 20}]}}}]
    expect: {Service/web: Synced}
    byHand: {Service/web: Modified}
