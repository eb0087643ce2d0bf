kind: app
app: {mode: advanced-chat}
workflow:
  graph:
    nodes:
      - id: start
        data:
          type: start
      - id: sort
        data:
          type: question-classifier
          model: {provider: langgenius/openai/openai, name: gpt-4o, mode: chat}
          query_variable_selector: [sys, query]
          classes: [{id: '1', name: Sowing, label: Sow}]
          instruction: Go by the season.
          memory: {window: {enabled: false}}
          vision: {enabled: false}
      - id: pick
        data:
          type: parameter-extractor
          model: {provider: langgenius/openai/openai, name: gpt-4o, mode: chat}
          query: [sys, query]
          reasoning_mode: prompt
          instruction: Find the plant.
          parameters: [{name: plant, type: select, options: [pea], description: The plant, required: true}]
    edges:
      - {source: start, target: sort}
      - {source: sort, sourceHandle: '1', target: pick}
