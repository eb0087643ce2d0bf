find:
  description: Find {title}.
  expected_output: A shelf.
  agent: clerk
