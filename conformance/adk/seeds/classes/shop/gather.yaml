agent_class: google.adk.agents.ParallelAgent
name: gather
sub_agents:
  - config_path: greeter.yaml
  - config_path: idle.yaml
