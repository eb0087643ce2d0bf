name: garden-centre
model: gemini-3.5-flash
instruction: Answer questions about plants, and pass orders on.
tools:
  - google_search
sub_agents:
  - config_path: orders.yaml
