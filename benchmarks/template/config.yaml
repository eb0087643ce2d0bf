providers:
  ollama:
    provider: ollama
    name: llama3.1:8b
    temperature: 0.2
    max_tokens: 1200

vectorstores:
  main:
    provider: qdrant
    connection_string: http://localhost:6333

execution:
  llm_timeout: 90
  file_timeout: 30
  cache_enabled: true
