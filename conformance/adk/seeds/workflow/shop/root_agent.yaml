agent_class: Workflow
name: orders
description: Takes an order.
timeout: 30
max_concurrency: 2
rerun_on_resume: true
wait_for_output: false
retry_config: {max_attempts: 2, initial_delay: 0.5, exceptions: [ValueError]}
state_schema: shop.steps.State
input_schema: {name: shop.steps.Order}
output_schema: {type: object}
edges:
  - [START, draft.yaml, .steps.judge]
  - - judge
    - retry: draft
      accept: [shop.steps.price, {config_path: stock.yaml}]
      __DEFAULT__: {name: apologise, instruction: Say sorry.}
  - - [price, stock]
    - {agent_class: JoinNode, name: merge}
    - agent_class: FunctionNode
      name: charge
      func_code: .steps.pay
      rerun_on_resume: true
      require_confirmation: true
      parameter_binding: state
  - from_node: charge
    to_node: {code: shop.steps.thanker}
    route: paid
  - {from_node: charge, to_node: apologise, route: [declined, 402]}
