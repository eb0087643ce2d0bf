kind: app
app: {mode: workflow}
workflow:
  graph:
    nodes:
      - id: start
        data:
          type: start
      - id: each
        data:
          type: iteration
          start_node_id: first
          iterator_selector: [sys, files]
          output_selector: [read, text]
          is_parallel: true
          parallel_nums: 1
          error_handle_mode: terminated
          flatten_output: true
      - id: first
        parentId: each
        data:
          type: iteration-start
      - id: read
        data:
          type: document-extractor
          iteration_id: each
          variable_selector: [each, item]
      - id: note
        type: custom-note
        data:
          type: ''
    edges:
      - {source: start, target: each}
      - {source: first, target: read}
