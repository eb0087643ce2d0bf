providers:
  azure_openai:
    provider: azure_openai
    name: gpt-4o
    endpoint: https://example.invalid
    api_key: ${API_KEY}
    temperature: 0
  local:
    provider: ollama
    name: small
vectorstores:
  main:
    provider: postgresql
    connection_string: ${STORE_URL}
    options: {pool_size: 2}
execution:
  llm_timeout: 60
mcp_servers:
  - name: files
    type: mcp
    description: Local files.
    command: uvx
