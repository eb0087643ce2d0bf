kind: app
app: {mode: workflow}
workflow:
  graph:
    nodes:
      - id: start
        data:
          type: start
      - id: pick
        data:
          type: list-operator
          variable: [sys, files]
          filter_by: {enabled: true, conditions: [{key: name, comparison_operator: contains, value: seed}]}
          order_by: {enabled: true, key: name, value: desc}
          limit: {enabled: true, size: 3}
          extract_by: {enabled: false, serial: '1'}
      - id: read
        data:
          type: document-extractor
          variable_selector: [pick, result]
    edges:
      - {source: start, target: pick}
      - {source: pick, target: read}
