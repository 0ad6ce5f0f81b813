{{- if .Values.prometheusRule.enabled }}
{{- $selector := printf "job=%q, namespace=%q" (include "gateway.name" .) .Release.Namespace }}
{{- $rules := .Files.Get "files/rules.yml" | replace `job="mcp-gateway"` $selector | fromYaml }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "gateway.metadata" . | nindent 2 }}
    {{- with .Values.prometheusRule.labels }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  groups:
    {{- required "files/rules.yml must be a symbolic link: clone with core.symlinks=true" $rules.groups | toYaml | nindent 4 }}
{{- end }}
