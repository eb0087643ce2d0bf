kind: app
app: {mode: workflow}
workflow:
  graph:
    nodes:
      - id: start
        data:
          type: start
      - id: again
        data:
          type: loop
          start_node_id: first
          loop_count: 1
          logical_operator: and
          break_conditions: [{variable_selector: [again, count], comparison_operator: ≥, value: '3'}]
          loop_variables: [{label: count, var_type: number, value_type: constant, value: 0}]
      - id: first
        parentId: again
        data:
          type: loop-start
      - id: stop
        data:
          type: loop-end
          loop_id: again
    edges:
      - {source: start, target: again}
      - {source: first, target: stop}
