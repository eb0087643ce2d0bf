agent_class: SequentialAgent
name: pipeline
description: Runs each step.
sub_agents:
  - config_path: gather.yaml
  - config_path: polish.yaml
