report:
  description: List five suppliers.
  expected_output: A list.
  agent: scout

shorten:
  description: Cut the list to three.
  expected_output: A shorter list.
  agent: editor
