name: clerk
instruction: Help the customer.
tools:
  - name: McpToolset
    args:
      stdio_server_params:
        command: no-such-server
        args: [quiet]
        env: {MODE: test}
        cwd: data
      tool_filter: [search]
      tool_name_prefix: stock
      tool_list_cache_ttl_seconds: 1
      credential_key: stock
      use_mcp_resources: false
      include_output_schema: true
  - name: MCPToolset
    args:
      stdio_connection_params:
        server_params: {command: no-such-server}
        timeout: 5
  - name: McpToolset
    args:
      sse_connection_params:
        url: https://stock.invalid/sse
        headers: {X-Shop: north}
        timeout: 5
        sse_read_timeout: 60
  - name: google.adk.tools.mcp_tool.McpToolset
    args:
      streamable_http_connection_params: {url: "https://stock.invalid/mcp", terminate_on_close: true}
      auth_scheme: {type: http, scheme: bearer}
      auth_credential: {auth_type: apiKey, api_key: placeholder}
