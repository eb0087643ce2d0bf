name: helper
model:
  provider: openai
  name: gpt-4o
instructions:
  inline: Answer briefly.
observability:
  enabled: true
  disable_provider_tracing: false
  service_name: helper
  resource_attributes: {team: support}
  traces:
    enabled: true
    capture_content: false
    capture_evaluation_content: false
    sample_rate: 1
    redaction_patterns: ['\d{16}']
    max_queue_size: 100
    max_export_batch_size: 100
    schedule_delay_millis: 100
  metrics:
    enabled: true
    export_interval_ms: 1000
  logs:
    enabled: true
    include_trace_context: true
    level: INFO
    filter_namespaces: [holodeck]
  exporters:
    console: {enabled: true, pretty_print: true, include_timestamps: true}
    otlp:
      enabled: true
      insecure: true
      endpoint: http://localhost:4317
      protocol: grpc
      headers: {team: support}
      timeout_ms: 1000
      compression: gzip
    prometheus: {enabled: true, port: 1024, host: localhost, path: /metrics}
    azure_monitor:
      enabled: true
      disable_offline_storage: false
      storage_directory: spool
      connection_string: ${API_KEY}
