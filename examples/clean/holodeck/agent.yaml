name: bike-shop
description: Answers questions about repairs and quotes prices.

model:
  provider: openai # The name and the key come from config.yaml.
  temperature: 0.2

instructions:
  file: instructions.md

tools:
  - name: repair_guide
    type: vectorstore
    description: What the workshop repairs, and how long it takes.
    source: repairs.md
    database: workshop
  - name: quote
    type: function
    description: The price of a repair in euros.
    file: prices.py
    function: quote

response_format:
  type: object
  properties:
    answer: { type: string }
    price: { type: number, minimum: 0 }
  required: [answer]

test_cases:
  - input: What does a new chain cost?
    ground_truth: A new chain costs 35 euros, fitted.
    expected_tools: [quote]
