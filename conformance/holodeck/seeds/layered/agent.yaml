name: helper
model:
  provider: azure_openai
instructions:
  inline: Answer briefly.
tools:
  - name: docs
    type: vectorstore
    description: Product manual.
    source: docs.md
    database: main
evaluations:
  model:
    provider: ollama
  metrics:
    - {type: standard, metric: bleu}
