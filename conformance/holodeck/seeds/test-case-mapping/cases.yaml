source: written for this seed
test_cases:
  - input: Hello
