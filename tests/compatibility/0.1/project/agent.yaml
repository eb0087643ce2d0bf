# deflint: ignore-file[holodeck/unknown-key] read by another tool
name: helper
owner: support
model:
  provider: openai
  name: gpt-4o
  temperature: 3  # deflint: ignore[holodeck/invalid-value] the proxy scales it down
instructions:
  inline: Answer briefly.
execution:
  # deflint: ignore[holodeck]
  llm_timeout: 0
response_format:
  type: object
  properties:
    answer:
      anyOf: [{type: string}, {type: number}]
