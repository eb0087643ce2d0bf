agent_class: LlmAgent
name: clerk
description: Serves customers.
model: gemini-2.5-flash
instruction: Help the customer.
static_instruction: Be polite.
output_key: answer
include_contents: none
disallow_transfer_to_parent: true
disallow_transfer_to_peers: false
input_schema: {name: shop.parts.Order}
output_schema: {name: shop.parts.Order}
before_agent_callbacks: [{name: shop.parts.watch}]
after_agent_callbacks: [{name: shop.parts.watch}]
before_model_callbacks: [{name: shop.parts.watch}]
after_model_callbacks: [{name: shop.parts.watch}]
before_tool_callbacks: [{name: shop.parts.watch}]
after_tool_callbacks: [{name: shop.parts.watch}]
sub_agents:
  - config_path: desks/refunds.yaml
  - code: shop.parts.greeter
