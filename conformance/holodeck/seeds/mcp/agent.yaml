name: helper
model:
  provider: openai
  name: gpt-4o
instructions:
  inline: Answer briefly.
tools:
  - name: files
    type: mcp
    description: Local files.
    defer_loading: true
    transport: stdio
    command: npx
    args: [server]
    env: {MODE: read}
    env_file: .env
    encoding: utf-8
    registry_name: files
    request_timeout: 1
    load_tools: true
    load_prompts: false
    is_retrieval: false
    config: {root: data}
  - name: tickets
    type: mcp
    description: The ticket system.
    transport: http
    url: https://example.invalid/mcp
    headers: {Accept: application/json}
    timeout: 2.5
    sse_read_timeout: 60
    terminate_on_close: true
