kind: app
app: {mode: advanced-chat}
workflow:
  graph:
    nodes:
      - id: start
        data:
          type: start
      - id: llm
        data:
          type: llm
          model: {provider: langgenius/openai/openai, name: gpt-4o, mode: chat, completion_params: {temperature: 0.2}}
          prompt_template:
            - {role: system, text: 'Answer {{#sys.query#}} briefly.', edition_type: basic}
            - {role: user, edition_type: jinja2, jinja2_text: 'Answer {{ question }}'}
          prompt_config:
            jinja2_variables: [{variable: question, value_selector: [sys, query]}]
          memory:
            role_prefix: {user: Visitor, assistant: Guide}
            window: {enabled: true, size: 10}
            query_prompt_template: 'Say {{#sys.query#}}'
          context: {enabled: true, variable_selector: [sys, query]}
          vision: {enabled: true, configs: {variable_selector: [sys, files], detail: low}}
          structured_output_enabled: false
          structured_output: {schema: {}}
          reasoning_format: tagged
      - id: answer
        data:
          type: answer
          answer: 'So: {{#llm.text#}}'
    edges:
      - {source: start, target: llm}
      - {source: llm, target: answer}
