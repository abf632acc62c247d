{{- $name := include "driftline.name" . }}
{{- range $service := without (include "driftline.services" . | splitList " ") "reconciler" }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}-{{ $service }}
  namespace: {{ $.Release.Namespace }}
  labels: {{- include "driftline.labels" $ | nindent 4 }}
spec:
  selector: {{- include "driftline.selector" $ | nindent 4 }}
    app.kubernetes.io/component: {{ $service }}
  ports:
    - {name: http, port: 8080, targetPort: http}
    {{- if and (eq $service "collector") $.Values.collector.hooksTlsSecret }}
    - {name: hooks, port: 8443, targetPort: hooks}
    {{- end }}
{{- end }}
{{- if and (eq .Values.mode "hub") .Values.ingress.enabled }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace }}
  labels: {{- include "driftline.labels" . | nindent 4 }}
  {{- with .Values.ingress.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  {{- with .Values.ingress.className }}
  ingressClassName: {{ . }}
  {{- end }}
  {{- with .Values.ingress.tlsSecret }}
  tls:
    - {hosts: [{{ $.Values.ingress.host | quote }}], secretName: {{ . }}}
  {{- end }}
  rules:
    - host: {{ .Values.ingress.host | quote }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend: {service: {name: {{ $name }}-query, port: {name: http}}}
{{- end }}
