# On top of values-production.yaml, the options that it leaves off.
image: {tag: "1.2", pullSecrets: [registry]}
replicaCount: 2
autoscaling: {enabled: false}
podDisruptionBudget: {maxUnavailable: 25%}
ingress: {enabled: false}
httpRoute:
  enabled: true
  host: mcp.example.com
  parentRefs: [{name: public, namespace: ingress, sectionName: https}]
service: {type: LoadBalancer, port: 443, annotations: {example.com/internal: "true"}}
tls: {existingSecret: gateway-tls}
secrets: {files: [github]}
env: {OTEL_BSP_MAX_QUEUE_SIZE: 1000000, OTEL_TRACES_SAMPLER: parentbased_traceidratio, OTEL_TRACES_SAMPLER_ARG: 0.1}
networkPolicy: {egress: [{ports: [{port: 443}, {port: 53, protocol: UDP}]}]}
serviceMonitor: {labels: {release: monitoring}}
prometheusRule: {labels: {release: monitoring}}
podLabels: {team: platform}
podAnnotations: {example.com/owner: platform}
nodeSelector: {kubernetes.io/os: linux}
tolerations: [{key: spot, operator: Exists}]
