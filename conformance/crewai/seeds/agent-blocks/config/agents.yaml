clerk:
  role: Library clerk
  goal: Keep the shelves in order
  backstory: You know every book.
  llm:
    model: openai/gpt-4o
    temperature: 0.2
  planning_config:
    reasoning_effort: low
    observe_steps: true
    max_attempts: 1
    max_steps: 1
    max_replans: 0
    max_step_iterations: 1
    step_timeout: 30
    system_prompt: Plan with care.
    plan_prompt: Make a plan.
    refine_prompt: Improve the plan.
    llm: openai/gpt-4o
  embedder:
    provider: openai
    config:
      model_name: text-embedding-3-small
  knowledge_config:
    results_limit: 3
    score_threshold: 0.5
  security_config:
    fingerprint: clerk
  knowledge_sources:
    - source_type: string
      content: The library opens at nine.
  skills: [skills]
  apps: [gmail/send_email]
  mcps:
    - notion#search
    - command: catalogue
      args: [serve]
    - url: https://example.invalid/mcp
  memory:
    recency_weight: 0.3
    read_only: true
  checkpoint:
    location: checkpoints
    max_checkpoints: 3
  a2a: null
  i18n: {}
