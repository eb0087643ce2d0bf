providers:
  azure_openai:
    provider: azure_openai
    name: gpt-6-luna
    endpoint: ${AZURE_OPENAI_ENDPOINT}
    api_key: $AZURE_OPENAI_KEY
