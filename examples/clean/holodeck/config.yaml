providers:
  openai:
    provider: openai
    name: gpt-6-luna
    api_key: ${OPENAI_API_KEY}

vectorstores:
  workshop:
    provider: qdrant
    connection_string: ${QDRANT_URL}
