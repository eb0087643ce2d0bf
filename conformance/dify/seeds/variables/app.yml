kind: app
app: {mode: advanced-chat}
workflow:
  conversation_variables: [{name: last, value_type: string, value: ''}]
  graph:
    nodes:
      - id: start
        data:
          type: start
      - id: merge
        data:
          type: variable-aggregator
          output_type: string
          variables: [[sys, query]]
          advanced_settings:
            group_enabled: true
            groups: [{group_name: words, output_type: string, variables: [[sys, query]]}]
      - id: keep
        data:
          type: assigner
          version: '2'
          items: [{variable_selector: [conversation, last], input_type: variable, operation: over-write, value: [sys, query]}]
      - id: old
        data:
          type: assigner
          assigned_variable_selector: [conversation, last]
          write_mode: over-write
          input_variable_selector: [sys, query]
    edges:
      - {source: start, target: merge}
      - {source: merge, target: keep}
      - {source: keep, target: old}
