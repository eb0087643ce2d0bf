schema: crewai.flow/v1
name: Loans
description: Chases late books.
state:
  type: json_schema
  json_schema: {type: object, properties: {days: {type: integer}}}
  default: {days: 3}
config: {stream: false, tracing: false, max_method_calls: 50, checkpoint: false, memory: null, input_provider: null}
conversational: {enabled: false, system_prompt: Be brief., trace_scope: turn, visible_agent_outputs: all, router: {routes: [ask]}}
methods:
  count:
    start: true
    do: {call: expression, expr: state.days}
