agent_class: Workflow
name: stock
edges:
  - [START, .steps.pay]
