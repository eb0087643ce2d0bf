name: helper
description: Answers questions.
author: Support team
model:
  provider: azure_openai
  name: gpt-4o
  temperature: 2
  max_tokens: 1
  top_p: 1
  endpoint: https://example.invalid
  api_key: ${API_KEY}
  api_version: 2025-04-01-preview
instructions:
  file: prompt.md
execution:
  file_timeout: 30
  llm_timeout: 60
  download_timeout: 30
  cache_enabled: true
  cache_dir: .cache
  verbose: false
  quiet: false
  parallel_test_cases: 1
openai:
  max_turns: 1
  max_concurrent_sessions: 500
  session_memory_estimate_mib: 50
  effort: high
  max_budget_usd: 0.5
  fallback_model: gpt-4o-mini
  disallowed_tools: [shell]
  i_understand_this_is_unsafe: false
  disable_default_hooks: false
  disable_subprocess_env_scrub: false
  permissions:
    allowed_tools: [search]
    disallowed_tools: [delete]
