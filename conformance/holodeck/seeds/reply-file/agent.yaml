name: helper
model:
  provider: openai
  name: gpt-4o
instructions:
  inline: Answer briefly.
response_format: reply.json
