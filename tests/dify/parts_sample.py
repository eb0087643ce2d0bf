"""A project with each kind of part that the dialect has, and the text of those parts."""

from deflint_rules.dify.rules.examples import LLM, app, node

REQUEST = """type: http-request
method: get
url: https://a.invalid
authorization: {type: api-key, config: {type: bearer, api_key: k1}}
headers: 'X-Token:{{#env.BANK#}}'
params: ''"""
TOOL = """type: tool
tool_name: stock
tool_configurations: {password: k3, region: north}
tool_parameters: {api_key: {type: mixed, value: k4}, token: {type: mixed, value: '{{#env.BANK#}}'}}"""
AGENT = """type: agent
agent_parameters:
  instruction: {type: constant, value: Plan the beds.}
  model: {type: constant, value: {provider: ollama, model: llama3}}
  mcp_server: {type: constant, value: 'https://b.invalid/sse'}
  tools: {type: constant, value: [{tool_name: weather}]}"""
VARIABLES = """environment_variables:
  - {name: BANK, value_type: secret, value: k5}
  - {name: MAP_TOKEN, value_type: string, value: k6}
  - {name: REGION, value_type: string, value: north}
"""
CHAT = """kind: app
app: {mode: agent-chat}
model_config:
  model: {provider: anthropic, name: claude-sonnet-4-6}
  pre_prompt: Coach a {{level}} player.
  user_input_form: [{text-input: {variable: level}}]
  agent_mode: {tools: [{tool_name: board, tool_parameters: {api_key: k7}}]}
"""
NODES = node("request", REQUEST) + node("tool", TOOL) + node("agent", AGENT)
FILES = {**app(LLM, nodes=NODES, workflow=VARIABLES), "chat.yml": CHAT}
DECLARED = {
    "Prompt": ["Coach a {{level}} player.", "Explain {{#start.topic#}}.", "Plan the beds."],
    "Model": ["claude-sonnet-4-6", "gpt-6-luna", "llama3"],
    "Tool": ["board", "stock", "weather"],
    "Credential": ["k1", "k3", "k4", "k5", "k6", "k7"],
    "Endpoint": ["https://a.invalid", "https://b.invalid/sse"],
}
