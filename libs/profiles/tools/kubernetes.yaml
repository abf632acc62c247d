name: Kubernetes
about: The control plane under the names of its common distributions, and what its own objects say of each other.
sources:
  - "kubernetes/kubernetes: pkg/controller/podautoscaler/horizontal.go"
  - "kubernetes/kubernetes: pkg/controller/ttlafterfinished/ttlafterfinished_controller.go"
  - "kubernetes/kubernetes: cluster/addons/addon-manager/kube-addons.sh"
managers:
  - names: [kube-controller-manager, kube-scheduler, kubelet, hyperkube, k3s, k0s, kubelite, csi-provisioner]
    role: controlPlane
  - {names: [kube-*, rke2, kubeadm], role: controller}
  - {names: dashboard, role: person}
scalers:
  - objects: {group: autoscaling, kind: HorizontalPodAutoscaler}
    target: /spec/scaleTargetRef
    min: [/spec/minReplicas, 1]
    max: /spec/maxReplicas
  # Other autoscalers copy the HorizontalPodAutoscaler's reference.
  - objects: {}
    target: /spec/scaleTargetRef
    defaultTarget: {group: "*", kind: Deployment}
    min: [/spec/minReplicas, /spec/minReplicaCount, /spec/replicas/min, 0]
    max: [/spec/maxReplicas, /spec/maxReplicaCount, /spec/replicas/max]
owners:
  - objects: {group: core, kind: PersistentVolume}
    via: its claimRef
    owner:
      kind: PersistentVolumeClaim
      namespace: {field: /spec/claimRef/namespace}
      name: {field: /spec/claimRef/name}
      uid: {field: /spec/claimRef/uid}
  - objects: {group: snapshot.storage.k8s.io, kind: VolumeSnapshotContent}
    via: its volumeSnapshotRef
    owner:
      group: snapshot.storage.k8s.io
      kind: VolumeSnapshot
      namespace: {field: /spec/volumeSnapshotRef/namespace}
      name: {field: /spec/volumeSnapshotRef/name}
  - objects: {group: core, kind: Endpoints}
    via: its name
    owner: {kind: Service, name: {field: /metadata/name}}
  - objects: {group: discovery.k8s.io, kind: EndpointSlice}
    via: its service-name label
    owner: {kind: Service, name: {label: kubernetes.io/service-name}}
  - objects: {group: core, kind: Secret}
    via: its service-account annotation
    owner: {kind: ServiceAccount, name: {annotation: kubernetes.io/service-account.name}}
expires:
  # A Job's, which operators copy for their own kinds.
  # Beside a request to shut down, as in a RayJob, it is the time of what the object started.
  - fields: {/spec/ttlSecondsAfterFinish*: "*", /spec/shutdownAfter*: null}
  - fields: {/spec/ttlSecondsAfterComplet*: "*"}
  - fields: {/spec/ttlSecondsAfterCreat*: "*"}
  - fields: {/spec/*Policy/ttlSecondsAfterFinished: "*"}
addOns:
  - labels: {addonmanager.kubernetes.io/mode: "*"}
critical:
  - {group: [rbac.authorization.k8s.io, admissionregistration.k8s.io, apiregistration.k8s.io], kind: "*"}
  - {group: "*", kind: "*NetworkPolicy"}
  - {group: [networking.k8s.io, extensions], kind: Ingress}
  - {group: gateway.networking.k8s.io, kind: "*"}
masking:
  - {annotations: kubernetes.io/service-account.*, hold: names}
examples:
  - name: an autoscaler chooses a count within its bounds
    source:
      - &web {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 2}}
      - &scaler
        apiVersion: autoscaling/v2
        kind: HorizontalPodAutoscaler
        metadata: {name: web}
        spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, minReplicas: 2, maxReplicas: 6}
    writes: [{by: kube-controller-manager, patch: {<<: *web, spec: {replicas: 5}}}]
    expect: {Deployment/web: Synced}
    byHand: {Deployment/web: Synced}
  - name: it never chooses zero
    source: [*web, *scaler]
    writes: [{by: kube-controller-manager, patch: {<<: *web, spec: {replicas: 0}}}]
    expect: {Deployment/web: Modified}
    byHand: {Deployment/web: Modified}
  - name: its last count may lie beyond new bounds
    source: [*web, *scaler]
    writes: [{by: kube-controller-manager, patch: {<<: *web, spec: {replicas: 9}}}]
    expect: {Deployment/web: Synced}
    byHand: {Deployment/web: Modified}
  - name: a finished Job removes itself
    source: [&job {apiVersion: batch/v1, kind: Job, metadata: {name: seed}, spec: {ttlSecondsAfterFinished: 60}}]
    writes: [{by: kube-controller-manager, patch: *job, delete: true}]
    expect: {Job/seed: Ignored}
    byHand: {Job/seed: Ignored}
  - name: a time to live for what an object makes is not its own
    source: [&pool {apiVersion: example.com/v1, kind: Pool, metadata: {name: spot}, spec: {ttlSecondsAfterEmpty: 30}}]
    writes: [{by: kube-controller-manager, patch: *pool, delete: true}]
    expect: {Pool/spot: Missing}
    byHand: {Pool/spot: Missing}
  - name: another scaler may name its target as kubectl does
    source:
      - &store {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: store}, spec: {replicas: 2}}
      - apiVersion: example.com/v1
        kind: Waker
        metadata: {name: store}
        spec: {scaleTargetRef: {apiVersion: apps/v1, kind: statefulsets, name: store}, maxReplicas: 3}
    writes: [{by: manager, patch: {<<: *store, spec: {replicas: 5}}}]
    expect: {StatefulSet/store: Synced}
    byHand: {StatefulSet/store: Modified}
  - name: or by its name alone
    source:
      - *web
      - {apiVersion: example.com/v1, kind: Waker, metadata: {name: web}, spec: {scaleTargetRef: {name: web}, replicas: {max: 3}}}
    writes: [{by: manager, patch: {<<: *web, spec: {replicas: 5}}}]
    expect: {Deployment/web: Synced}
    byHand: {Deployment/web: Modified}
  - name: Endpoints follow their Service
    source: [{apiVersion: v1, kind: Service, metadata: {name: web}}]
    writes: [{by: kube-controller-manager, patch: {apiVersion: v1, kind: Endpoints, metadata: {name: web}}}]
    expect: {Endpoints/web: Derived < Service/web}
    byHand: {Endpoints/web: Derived < Service/web}
  - name: the add-on manager runs kubectl
    source: []
    writes:
      - by: kubectl-client-side-apply
        patch: {apiVersion: v1, kind: ConfigMap, metadata: {name: dns, labels: {addonmanager.kubernetes.io/mode: Reconcile}}}
    expect: {ConfigMap/dns: absent}
    byHand: {ConfigMap/dns: absent}
