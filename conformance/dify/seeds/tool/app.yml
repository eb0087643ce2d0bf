kind: app
app: {mode: workflow}
workflow:
  graph:
    nodes:
      - id: start
        data:
          type: start
      - id: tool
        data:
          type: tool
          provider_id: seed_bank
          provider_type: builtin
          provider_name: seed_bank
          tool_name: stock
          tool_label: Stock
          tool_node_version: '2'
          credential_id: main
          plugin_unique_identifier: seed_bank
          tool_configurations: {limit: 3}
          tool_parameters:
            plant: {type: mixed, value: peas}
            owner: {type: variable, value: [sys, user_id]}
            count: {type: constant, value: 2}
    edges:
      - {source: start, target: tool}
