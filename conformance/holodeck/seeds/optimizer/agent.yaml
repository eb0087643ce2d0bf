name: helper
model:
  provider: openai
  name: gpt-4o
instructions:
  inline: Answer briefly.
evaluations:
  metrics:
    - {type: standard, metric: bleu}
  optimizer:
    loss: {bleu: 1}
    axes:
      numeric:
        - {path: model.temperature, type: float, range: [0, 1]}
        - {path: model.name, type: categorical, range: [gpt-4o]}
      textual:
        - {path: instructions.inline, max_chars: 1}
    numeric_phase: {max_trials: 1, patience: 1}
    textual_phase: {max_trials: 1, patience: 1}
    max_cycles: 1
    min_delta: 0
    seed: 42
