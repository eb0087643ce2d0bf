kind: app
app: {mode: workflow}
workflow:
  graph:
    nodes:
      - id: start
        data:
          type: start
      - id: check
        data:
          type: if-else
          cases:
            - case_id: known
              logical_operator: and
              conditions:
                - {variable_selector: [sys, user_id], comparison_operator: is, value: guest}
                - variable_selector: [sys, files]
                  comparison_operator: contains
                  sub_variable_condition:
                    logical_operator: or
                    conditions: [{key: type, comparison_operator: in, value: [image]}]
      - id: old
        data:
          type: if-else
          logical_operator: or
          conditions: [{variable_selector: [sys, user_id], comparison_operator: empty}]
      - id: end
        data:
          type: end
          outputs: []
    edges:
      - {id: a, source: start, target: check}
      - {id: zzqx, source: check, sourceHandle: known, target: old}
      - {source: old, sourceHandle: 'true', target: end}
