name: External Secrets Operator
about: >-
  An ExternalSecret may fill a Secret that the source declares. The operator also points its own webhooks at its
  Service.
sources: ["external-secrets/external-secrets: pkg/controllers/webhookconfig/webhookconfig.go"]
managers:
  - {names: [external-secrets, "*.external-secrets.io/*"], role: controller}
markers:
  - keys: [force-sync, external-secrets.io/force-sync]
handOvers:
  - objects: {group: core, kind: Secret}
    namedBy: {objects: &requests {group: external-secrets.io, kind: ExternalSecret}, at: /spec/target/name}
    paths: /data/*
  - objects: {group: core, kind: Secret}
    namedBy: {objects: {<<: *requests, fields: {/spec/target/name: null}}, at: /metadata/name}
    paths: /data/*
  - objects: {group: admissionregistration.k8s.io}
    paths: /webhooks/*/clientConfig
    by: external-secrets
examples:
  - name: it fills the Secret that an ExternalSecret targets
    source:
      - &secret {apiVersion: v1, kind: Secret, metadata: {name: mailer}, data: {password: dG9kbw==}}
      - &request
        apiVersion: external-secrets.io/v1
        kind: ExternalSecret
        metadata: {name: smtp}
        spec: {target: {name: mailer}}
    writes: [&filled {by: externalsecrets.external-secrets.io/smtp, patch: {<<: *secret, data: {password: cmVhbA==}}}]
    expect: {Secret/mailer: Synced}
    byHand: {Secret/mailer: Modified}
  - name: and no other
    source: [*secret]
    writes: [*filled]
    expect: {Secret/mailer: Modified}
    byHand: {Secret/mailer: Modified}
  - name: one with no target fills its namesake
    source: [*secret, {<<: *request, metadata: {name: mailer}, spec: {refreshInterval: 1h}}]
    writes: [*filled]
    expect: {Secret/mailer: Synced}
    byHand: {Secret/mailer: Modified}
  - name: one with another target does not
    source: [*secret, {<<: *request, metadata: {name: mailer}, spec: {target: {name: relay}}}]
    writes: [*filled]
    expect: {Secret/mailer: Modified}
    byHand: {Secret/mailer: Modified}
  - name: a forced sync configures nothing
    source: [*request]
    writes: [{by: kubectl-annotate, patch: {<<: *request, metadata: {name: smtp, annotations: {force-sync: now}}}}]
    expect: {ExternalSecret/smtp: Synced}
    byHand: {ExternalSecret/smtp: Synced}
  - name: it points its webhook at its Service
    source:
      - &hook
        apiVersion: admissionregistration.k8s.io/v1
        kind: ValidatingWebhookConfiguration
        metadata: {name: secretstore-validate}
        webhooks: [{name: validate.external-secrets.io, clientConfig: {service: {name: webhook, namespace: default}}}]
    writes:
      - by: external-secrets
        patch:
          <<: *hook
          webhooks: [{name: validate.external-secrets.io, clientConfig: {service: {name: webhook, namespace: shop}}}]
    expect: {ValidatingWebhookConfiguration/secretstore-validate: Synced}
    byHand: {ValidatingWebhookConfiguration/secretstore-validate: Modified}
