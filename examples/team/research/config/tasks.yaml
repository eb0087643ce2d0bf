report:
  description: List five suppliers.
  expected_output: A list.
  agent: scout
