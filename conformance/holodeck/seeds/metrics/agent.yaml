name: helper
model:
  provider: openai
  name: gpt-4o
instructions:
  inline: Answer briefly.
evaluations:
  model: {provider: openai, name: gpt-4o-mini}
  metrics:
    - type: standard
      metric: numeric
      enabled: true
      fail_on_error: false
      threshold: 0.5
      model: {provider: ollama, name: small}
      scale: 1
      timeout_ms: 1
      retry_on_failure: 3
      custom_prompt: Compare the two.
      absolute_tolerance: 0
      relative_tolerance: 0
      case_insensitive: true
      strip_whitespace: true
      strip_punctuation: true
      accept_percent: true
      accept_thousands_separators: true
      response_path: items[0].price
    - type: geval
      name: Tone
      criteria: The reply is polite.
      evaluation_steps: [Read it.]
      evaluation_params: [actual_output]
      strict_mode: false
      threshold: 1
      model: {provider: ollama, name: small}
      enabled: true
      fail_on_error: false
    - type: rag
      metric_type: faithfulness
      threshold: 1
      include_reason: true
      model: {provider: ollama, name: small}
      enabled: true
      fail_on_error: false
    - type: code
      grader: graders:exact
      name: Exact
      threshold: 1
      enabled: true
      fail_on_error: false
