{{/* What differs between the services: arguments, secrets, and the Secrets that are mounted, by folder. */}}

{{- define "driftline.service.collector" -}}
args:
  - --config=/etc/driftline/driftline.yaml
  - --name={{ .Values.mode }}
  {{- if .Values.collector.hooksTlsSecret }}
  - --hooks-port=8443
  - --hooks-cert=/etc/driftline-hooks/tls.crt
  - --hooks-key=/etc/driftline-hooks/tls.key
  {{- end }}
secrets: {DRIFTLINE_SECRET_KEY: secretKey, DRIFTLINE_AUDIT_TOKEN: auditToken, DRIFTLINE_PUSH_SECRET: pushSecret}
mounts:
  kubeconfigs: {{ .Values.collector.kubeconfigsSecret | quote }}
  hooks: {{ .Values.collector.hooksTlsSecret | quote }}
{{- end -}}

{{- define "driftline.service.reconciler" -}}
args: []
secrets: {}
mounts: {}
{{- end -}}

{{- define "driftline.service.query" -}}
args:
  - --config=/etc/driftline/driftline.yaml
  {{- if .Values.query.migrate }}
  - --migrate
  {{- end }}
  {{- if .Values.query.allowUnauthenticated }}
  - --allow-unauthenticated
  {{- end }}
secrets: {DATABASE_URL: databaseUrl}
mounts: {}
{{- end -}}

{{/* The plain environment of every service. Empty values are left out. */}}
{{- define "driftline.environment" -}}
{{- with .Values.nats -}}
NATS_CREDS: {{ if .credentialsSecret }}/etc/driftline-nats-credentials/nats.creds{{ end }}
NATS_CA: {{ if .caSecret }}/etc/driftline-nats-ca/ca.crt{{ end }}
NATS_CERT: {{ if .clientCertificateSecret }}/etc/driftline-nats-client/tls.crt{{ end }}
NATS_KEY: {{ if .clientCertificateSecret }}/etc/driftline-nats-client/tls.key{{ end }}
DRIFTLINE_NATS_REPLICAS: {{ .replicas | quote }}
DRIFTLINE_NATS_MAX_BYTES: {{ .maxBytes | quote }}
{{- end }}
DRIFTLINE_LOG_LEVEL: {{ .Values.logLevel }}
{{- end -}}
