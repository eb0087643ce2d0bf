providers:
  openai:
    provider: openai
    name: gpt-4o
    temperature: 0.2
    max_tokens: 1200
    api_key: ${OPENAI_API_KEY}

vectorstores:
  main:
    provider: qdrant
    connection_string: http://localhost:6333

execution:
  llm_timeout: 90
  file_timeout: 30
  cache_enabled: true
