name: helper
model:
  provider: openai
  name: gpt-4o
instructions:
  inline: Answer briefly.
deployment:
  port: 1
  target:
    gcp: {region: europe-west4}
