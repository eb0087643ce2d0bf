name: helper
model:
  provider: anthropic
  name: claude-sonnet-4-5
  auth_provider: oauth_token
instructions:
  inline: Answer briefly.
claude:
  max_turns: 1
  max_concurrent_sessions: 1
  session_memory_estimate_mib: 2000
  effort: low
  max_budget_usd: 2
  fallback_model: haiku
  disallowed_tools: [Bash]
  allowed_tools: [Read]
  i_understand_this_is_unsafe: true
  disable_default_hooks: true
  disable_subprocess_env_scrub: true
  working_directory: work
  web_search: true
  permission_mode: acceptAll
  extended_thinking:
    enabled: false
    budget_tokens: 1000
  bash:
    enabled: true
    allow_unsafe: false
    excluded_commands: [rm]
  file_system:
    read: true
    write: false
    edit: false
  setting_sources: [all]
  agents:
    critic:
      description: Finds gaps.
      prompt: List what is missing.
      tools: [Read]
      model: haiku
    editor:
      description: Shortens text.
      prompt_file: editor.md
