clerk:
  role: Library clerk
  goal: Keep the shelves in order
  backstory: You know every book.
  llm: openai/gpt-4o
  verbose: false
  allow_delegation: false
  cache: true
  respect_context_window: true
  use_better_compaction: false
  inject_date: true
  planning: false
  conversational: false
  artifacts: false
  use_system_prompt: true
  max_iter: 1
  max_retry_limit: 0
  guardrail_max_retries: 1
  max_rpm: null
  max_tokens: 100
  max_execution_time: 60
  system_template: Be brief.
  prompt_template: Answer this.
  response_template: Reply here.
  guardrail: The answer names a shelf.
  date_format: "%Y"
  memory: false
  checkpoint: false
  tool_failure_policy: warn
  executor_class: AgentExecutor
  function_calling_llm: openai/gpt-4o
  reasoning: false
  multimodal: false
  allow_code_execution: false
  max_reasoning_attempts: 2
  code_execution_mode: safe
  from_repository: null
  callbacks: []
