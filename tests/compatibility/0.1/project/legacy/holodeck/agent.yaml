name: returns-desk
model:
  provider: azure_openai
  temprature: 0.2
instructions:
  file: prompts/return.md
test_cases:
  - input: Can I return worn shoes?
    ground_truth: no
