name: Argo Rollouts
about: A Rollout steers the routes that it names, and may scale down the Deployment whose template it uses.
sources:
  - "argoproj/argo-rollouts: pkg/apis/rollouts/v1alpha1/types.go"
  - "argoproj/argo-helm: charts/argo-rollouts/templates/crds/analysis-run-crd.yaml"
  - "argoproj/argo-rollouts: rollout/trafficrouting/istio/istio.go"
  - "argoproj/argo-rollouts: rollout/trafficrouting/traefik/traefik.go"
  - "argoproj/argo-rollouts: utils/ingress/ingress.go"
  - "argoproj-labs/rollouts-plugin-trafficrouter-gatewayapi: pkg/plugin/types.go"
managers:
  - {names: [gatewayAPI, gatewayapi-plugin*], role: controller}
markers:
  - {objects: &rollouts {group: argoproj.io, kind: Rollout}, paths: /spec/restartAt}
scalers:
  - objects: {<<: *rollouts, fields: {/spec/workloadRef/scaleDown: [onsuccess, progressively]}}
    target: /spec/workloadRef
    min: 0
    max: 0
handOvers:
  - objects: {group: networking.istio.io, kind: VirtualService}
    namedBy:
      objects: *rollouts
      at:
        - /spec/strategy/canary/trafficRouting/istio/virtualService/name
        - /spec/strategy/canary/trafficRouting/istio/virtualServices/*/name
    paths: /spec/*/*/route/*/weight
  - objects: {group: gateway.networking.k8s.io, kind: "*Route"}
    namedBy:
      objects: *rollouts
      at:
        - /spec/strategy/canary/trafficRouting/plugins/*/*Route
        - /spec/strategy/canary/trafficRouting/plugins/*/*Routes/*/name
    paths: /spec/rules/*/backendRefs/*/weight
  # Other routers' plugins list their routes by name.
  - objects: {}
    namedBy: {objects: *rollouts, at: /spec/strategy/canary/trafficRouting/plugins/*/*/*}
    paths: [/spec/*/weight, /spec/*/*/weight, /spec/*/*/*/*/weight]
  - objects: {group: networking.k8s.io, kind: Ingress}
    namedBy:
      objects: *rollouts
      at: [/spec/strategy/canary/trafficRouting/alb/ingress, /spec/strategy/canary/trafficRouting/alb/ingresses/*]
    paths: /metadata/annotations/*~1actions.*
  - objects: {group: traefik.*, kind: TraefikService}
    namedBy: {objects: *rollouts, at: /spec/strategy/canary/trafficRouting/traefik/weightedTraefikServiceName}
    paths: /spec/weighted/services/*/weight
  - objects: {group: apisix.apache.org, kind: ApisixRoute}
    namedBy: {objects: *rollouts, at: /spec/strategy/canary/trafficRouting/apisix/route/name}
    paths: /spec/http/*/backends/*/weight
expires:
  - {group: argoproj.io, kind: AnalysisRun, fields: {/spec/ttlStrategy/*: "*"}}
knownTypes:
  - {objects: *rollouts, field: spec.template.spec, type: core/v1/PodSpec}
examples:
  - name: it moves the weights of the VirtualService that it names
    source:
      - &route
        apiVersion: networking.istio.io/v1
        kind: VirtualService
        metadata: {name: web}
        spec:
          http:
            - name: main
              timeout: 5s
              route: [{destination: {host: web}, weight: 100}, {destination: {host: next}, weight: 0}]
      - &rollout
        apiVersion: argoproj.io/v1alpha1
        kind: Rollout
        metadata: {name: web}
        spec: {strategy: {canary: {trafficRouting: {istio: {virtualService: {name: web}}}}}}
    writes:
      - &steered
        by: rollouts-controller
        patch:
          <<: *route
          spec:
            http:
              - &main
                name: main
                timeout: 5s
                route: &weights [{destination: {host: web}, weight: 80}, {destination: {host: next}, weight: 20}]
    expect: {VirtualService/web: Synced}
    byHand: {VirtualService/web: Modified}
  - name: also behind a header route of its own
    source: [*route, *rollout]
    writes:
      - by: rollouts-controller
        patch: {<<: *route, spec: {http: [{name: testers, route: [{destination: {host: next}, weight: 100}]}, *main]}}
    expect: {VirtualService/web: Synced}
    byHand: {VirtualService/web: Modified}
  - name: a plugin moves those of another router
    source:
      - &proxy
        apiVersion: projectcontour.io/v1
        kind: HTTPProxy
        metadata: {name: web}
        spec: {routes: [{services: [{name: web, weight: 100}]}]}
      - {<<: *rollout, spec: {strategy: {canary: {trafficRouting: {plugins: {argoproj-labs/contour: {httpProxies: [web]}}}}}}}
    writes: [{by: manager, patch: {<<: *proxy, spec: {routes: [{services: [{name: web, weight: 80}]}]}}}]
    expect: {HTTPProxy/web: Synced}
    byHand: {HTTPProxy/web: Modified}
  - name: a route that no Rollout names keeps its weights
    source: [*route]
    writes: [*steered]
    expect: {VirtualService/web: Modified}
    byHand: {VirtualService/web: Modified}
  - name: only the weights are handed over
    source: [*route, *rollout]
    writes: [{by: rollouts-controller, patch: {<<: *route, spec: {http: [{name: main, route: *weights}]}}}]
    expect: {VirtualService/web: Modified}
    byHand: {VirtualService/web: Modified}
  - name: its plugin moves the weights of an HTTPRoute
    source:
      - &http
        apiVersion: gateway.networking.k8s.io/v1
        kind: HTTPRoute
        metadata: {name: web}
        spec: {rules: [{backendRefs: [{name: web, weight: 100}]}]}
      - <<: *rollout
        spec: {strategy: {canary: {trafficRouting: {plugins: {argoproj-labs/gatewayAPI: {httpRoute: web}}}}}}
    writes: [{by: gatewayAPI, patch: {<<: *http, spec: {rules: [{backendRefs: [{name: web, weight: 80}]}]}}}]
    expect: {HTTPRoute/web: Synced}
    byHand: {HTTPRoute/web: Modified}
  - name: it rewrites a load balancer's action
    source:
      - &ingress
        apiVersion: networking.k8s.io/v1
        kind: Ingress
        metadata: {name: web, annotations: {alb.ingress.kubernetes.io/actions.web: all}}
      - {<<: *rollout, spec: {strategy: {canary: {trafficRouting: {alb: {ingress: web}}}}}}
    writes:
      - by: rollouts-controller
        patch: {<<: *ingress, metadata: {name: web, annotations: {alb.ingress.kubernetes.io/actions.web: split}}}
    expect: {Ingress/web: Synced}
    byHand: {Ingress/web: Modified}
  - name: it moves the weights of a TraefikService
    source:
      - &split
        apiVersion: traefik.io/v1alpha1
        kind: TraefikService
        metadata: {name: web}
        spec: {weighted: {services: [{name: web, weight: 100}]}}
      - {<<: *rollout, spec: {strategy: {canary: {trafficRouting: {traefik: {weightedTraefikServiceName: web}}}}}}
    writes: [{by: rollouts-controller, patch: {<<: *split, spec: {weighted: {services: [{name: web, weight: 80}]}}}}]
    expect: {TraefikService/web: Synced}
    byHand: {TraefikService/web: Modified}
  - name: it scales down the Deployment that it took over
    source:
      - &web {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 2}}
      - <<: *rollout
        spec: {workloadRef: &reference {apiVersion: apps/v1, kind: Deployment, name: web, scaleDown: onsuccess}}
    writes: [&parked {by: rollouts-controller, patch: {<<: *web, spec: {replicas: 0}}}]
    expect: {Deployment/web: Synced}
    byHand: {Deployment/web: Synced}
  - name: unless it is told never to
    source: [*web, {<<: *rollout, spec: {workloadRef: {<<: *reference, scaleDown: never}}}]
    writes: [*parked]
    expect: {Deployment/web: Modified}
    byHand: {Deployment/web: Modified}
  - name: a restart configures nothing
    source: [*rollout]
    writes: [{by: kubectl-argo-rollouts, patch: {<<: *rollout, spec: {restartAt: "2031-05-04T09:00:00Z"}}}]
    expect: {Rollout/web: Synced}
    byHand: {Rollout/web: Synced}
  - name: a quantity in its template is compared by meaning
    source: [{<<: *rollout, spec: {template: {spec: {containers: [{name: web, resources: {limits: {cpu: 1000m}}}]}}}}]
    writes:
      - by: rollouts-controller
        patch:
          <<: *rollout
          spec: {template: {spec: {containers: [{name: web, resources: {limits: {cpu: "1"}}}]}}, strategy: null}
    expect: {Rollout/web: Synced}
    byHand: {Rollout/web: Synced}
  - name: it moves the weights of an ApisixRoute
    source:
      - &apisix
        apiVersion: apisix.apache.org/v2
        kind: ApisixRoute
        metadata: {name: web}
        spec: {http: [{backends: [{serviceName: web, weight: 100}]}]}
      - {<<: *rollout, spec: {strategy: {canary: {trafficRouting: {apisix: {route: {name: web}}}}}}}
    writes: [{by: rollouts-controller, patch: {<<: *apisix, spec: {http: [{backends: [{serviceName: web, weight: 80}]}]}}}]
    expect: {ApisixRoute/web: Synced}
    byHand: {ApisixRoute/web: Modified}
  - name: it adds its hash to a Service's selector
    source: [&service {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {selector: {app: web}}}]
    writes: [{by: rollouts-controller, patch: {<<: *service, spec: {selector: {rollouts-pod-template-hash: 5d0c1e}}}}]
    expect: {Service/web: Synced}
    byHand: {Service/web: Modified}
  - name: a finished AnalysisRun removes itself
    source:
      - &run
        apiVersion: argoproj.io/v1alpha1
        kind: AnalysisRun
        metadata: {name: smoke}
        spec: {ttlStrategy: {secondsAfterCompletion: 60}}
    writes: [&removal {by: rollouts-controller, patch: *run, delete: true}]
    expect: {AnalysisRun/smoke: Ignored}
    byHand: {AnalysisRun/smoke: Ignored}
  - name: one with no time to live is missed
    source: [{<<: *run, spec: {metrics: []}}]
    writes: [*removal]
    expect: {AnalysisRun/smoke: Missing}
    byHand: {AnalysisRun/smoke: Missing}
