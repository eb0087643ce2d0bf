agent_class: SequentialAgent
name: repair_desk
description: Finds what is wrong with a bicycle, then quotes for the repair.
sub_agents:
  - config_path: diagnose.yaml
  - config_path: quote.yaml
