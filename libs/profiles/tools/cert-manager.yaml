name: cert-manager
about: It issues into the Secret that a Certificate names, and injects a bundle into the objects that ask for one.
sources:
  - "cert-manager/cert-manager: pkg/apis/certmanager/v1/types.go"
  - "cert-manager/openshift-routes: internal/controller/sync.go"
managers:
  - {names: cert-manager*, role: controller}
handOvers:
  - objects: {group: "*.k8s.io", annotations: {cert-manager.io/inject-*: "*"}}
    paths: [/webhooks/*/clientConfig/caBundle, /spec/conversion/webhook/clientConfig/caBundle, /spec/caBundle]
  - objects: {group: core, kind: Secret}
    namedBy: {objects: {group: cert-manager.io, kind: Certificate}, at: /spec/secretName}
    paths: [/data/tls.*, /data/ca.crt]
  - objects: {group: route.openshift.io, kind: Route, annotations: {cert-manager.io/*issuer*: "*"}}
    paths: [/spec/tls/key, /spec/tls/certificate]
owners:
  - objects: {group: core, kind: Secret}
    via: cert-manager's annotation
    owner: {group: cert-manager.io, kind: Certificate, name: {annotation: cert-manager.io/certificate-name}}
masking:
  - {annotations: cert-manager.io/*, hold: names}
examples:
  - name: it replaces the bundle of a webhook that asks for one
    source:
      - &hook
        apiVersion: admissionregistration.k8s.io/v1
        kind: ValidatingWebhookConfiguration
        metadata: {name: policy, annotations: {cert-manager.io/inject-ca-from: shop/web}}
        webhooks:
          - name: check.example.com
            clientConfig:
              # A certificate that is still valid, and so no placeholder.
              caBundle: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSEFNSFFDQVFFd0JRWURLMlZ3TUF3eENqQUlCZ05WQkFNTUFXRXdJQmNOTWpZeE1qSTVNVGMwTURFNFdoZ1AKTWpFeU5qRXlNRFV4TnpRd01UaGFNQXd4Q2pBSUJnTlZCQU1NQVdFd0tqQUZCZ01yWlhBRElRQ1U2NERtUWRFVgpGbXlaOVZJdlczSDJ5Ulo2aDFzU0lDczJBeGxvZWtkZytqQUZCZ01yWlhBRFFRQXZUZUk2RFdUS0MzWEhqRVdYCmdmTndMOEtFNzBYYUxNOFZqS2RucFpjSkR4Wi9qa2NDYW8wSFVlU0ljTFBGVmErcmphTjRiRGdoclZ5UUhiVnIKb1lFSAotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
    writes:
      - by: cert-manager-cainjector
        patch: {<<: *hook, webhooks: [{name: check.example.com, clientConfig: {caBundle: LS0tLS1CRUdJTiBuZXc=}}]}
    expect: {ValidatingWebhookConfiguration/policy: Synced}
    byHand: {ValidatingWebhookConfiguration/policy: Modified}
  - name: it issues into a Secret that the source declares
    source:
      - &secret {apiVersion: v1, kind: Secret, metadata: {name: web-tls}, data: {tls.crt: dG9kbw==}}
      - &certificate {apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: web}, spec: {secretName: web-tls}}
    writes: [&issued {by: cert-manager-certificates-issuing, patch: {<<: *secret, data: {tls.crt: cmVhbA==}}}]
    expect: {Secret/web-tls: Synced}
    byHand: {Secret/web-tls: Modified}
  - name: only if a Certificate names it
    source: [*secret]
    writes: [*issued]
    expect: {Secret/web-tls: Modified}
    byHand: {Secret/web-tls: Modified}
  - name: a Secret belongs to its Certificate
    source: [*certificate]
    writes:
      - by: cert-manager-certificates-issuing
        patch: {<<: *secret, metadata: {name: web-tls, annotations: {cert-manager.io/certificate-name: web}}}
    expect: &owned {Secret/web-tls: Derived < Certificate/web}
    byHand: *owned
  - name: it renews a Route's certificate
    source:
      - &route
        apiVersion: route.openshift.io/v1
        kind: Route
        metadata: {name: web, annotations: {cert-manager.io/issuer-name: acme}}
        spec: {tls: {certificate: old}}
    writes: [{by: cert-manager-openshift-routes, patch: {<<: *route, spec: {tls: {certificate: new}}}}]
    expect: {Route/web: Synced}
    byHand: {Route/web: Modified}
  - name: but not the authority by which the Route trusts its Service
    source: [{<<: *route, spec: {tls: {termination: reencrypt, destinationCACertificate: old}}}]
    writes: [{by: tuning-operator, patch: {<<: *route, spec: {tls: {destinationCACertificate: new}}}}]
    expect: {Route/web: Modified}
    byHand: {Route/web: Modified}
