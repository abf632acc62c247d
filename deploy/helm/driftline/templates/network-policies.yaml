{{- if .Values.networkPolicy.enabled }}
{{- $policy := .Values.networkPolicy }}
{{- range $service := include "driftline.services" . | splitList " " }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ include "driftline.name" $ }}-{{ $service }}
  namespace: {{ $.Release.Namespace }}
  labels: {{- include "driftline.labels" $ | nindent 4 }}
spec:
  podSelector:
    matchLabels: {{- include "driftline.selector" $ | nindent 6 }}
      app.kubernetes.io/component: {{ $service }}
  policyTypes: [Ingress, Egress]
  ingress:
    - from: {{- prepend $policy.from (dict "podSelector" dict) | toYaml | nindent 8 }}
      ports: [{port: 8080}]
    {{- if and (eq $service "collector") $policy.hooksFrom }}
    - from: {{- toYaml $policy.hooksFrom | nindent 8 }}
      ports: [{port: 8080}, {port: 8443}]
    {{- end }}
  egress:
    - ports:
        {{- /* OpenShift's DNS listens on 5353. */}}
        {{- range list 53 5353 }}
        - {port: {{ . }}, protocol: UDP}
        - {port: {{ . }}, protocol: TCP}
        {{- end }}
        {{- range get $policy.egressPorts $service }}
        - {port: {{ . }}, protocol: TCP}
        {{- end }}
{{- end }}
{{- end }}
