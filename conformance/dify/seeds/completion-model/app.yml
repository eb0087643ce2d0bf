kind: app
app: {mode: workflow}
workflow:
  graph:
    nodes:
      - id: start
        data:
          type: start
      - id: llm
        data:
          type: llm
          model: {provider: langgenius/openai/openai, name: davinci-002, mode: completion}
          prompt_template: {text: Name a flower., edition_type: basic, jinja2_text: ''}
          context: {enabled: false}
          retry_config: {max_retries: 3, retry_interval: 1000, retry_enabled: true}
          error_strategy: default-value
          default_value:
            - {key: text, type: string, value: rose}
            - {key: count, type: number, value: 1}
            - {key: usage, type: object, value: '{}'}
            - {key: names, type: 'array[string]', value: [rose]}
    edges:
      - {source: start, target: llm}
