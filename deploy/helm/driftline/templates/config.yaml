apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "driftline.name" . }}
  namespace: {{ .Release.Namespace }}
  labels: {{- include "driftline.labels" . | nindent 4 }}
data:
  driftline.yaml: |
    {{- include "driftline.config" . | nindent 4 }}
