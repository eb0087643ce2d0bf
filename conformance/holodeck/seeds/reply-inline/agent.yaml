name: helper
model:
  provider: openai
  name: gpt-4o
instructions:
  inline: Answer briefly.
response_format:
  type: object
  additionalProperties: false
  required: [score]
  properties:
    score: {type: integer, minimum: 0, maximum: 5, default: 3, description: Stars.}
    tags:
      type: array
      items: {type: string, enum: [late]}
