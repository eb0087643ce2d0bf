name: sales
model: gemini-3.5-flash
instruction: Find out what the customer needs.
sub_agents:
  - config_path: quotes.yaml
