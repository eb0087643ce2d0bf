name: support
model:
  provider: openai
instructions:
  inline: Answer from the manuals.
