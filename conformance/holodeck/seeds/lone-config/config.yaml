providers:
  openai:
    provider: openai
    name: gpt-4o
    max_tokens: 2000
vectorstores:
  main:
    provider: qdrant
    connection_string: ${STORE_URL}
execution:
  verbose: true
