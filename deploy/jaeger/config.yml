# Jaeger for the Compose stack: OTLP in, the newest traces kept in memory.
service:
  extensions: [jaeger_storage, jaeger_query]
  pipelines:
    traces:
      receivers: [otlp]
      processors: [batch]
      exporters: [jaeger_storage_exporter]
  telemetry:
    metrics: {level: none}

extensions:
  jaeger_storage:
    backends:
      memory:
        memory: {max_traces: 100000}
  jaeger_query:
    storage: {traces: memory}
    enable_tracing: false
    http:
      endpoint: ${env:QUERY_HTTP:-0.0.0.0:16686}
    grpc:
      endpoint: ${env:QUERY_GRPC:-0.0.0.0:16685}

receivers:
  otlp:
    protocols:
      grpc:
        endpoint: ${env:OTLP_GRPC:-0.0.0.0:4317}
      http:
        endpoint: ${env:OTLP_HTTP:-0.0.0.0:4318}

processors:
  batch:

exporters:
  jaeger_storage_exporter:
    trace_storage: memory
