providers:
  openai:
    provider: openai
    name: gpt-5.5
    endpoint: https://gateway.example.com/v1
mcp_servers:
  - name: files
    type: mcp
    description: Reads the manuals.
    command: npx
    args: ["-y", "@modelcontextprotocol/server-filesystem@2025.8.21", "manuals"]
