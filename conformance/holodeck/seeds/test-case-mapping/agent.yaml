name: helper
model:
  provider: openai
  name: gpt-4o
instructions:
  inline: Answer briefly.
test_cases_file: cases.yaml
