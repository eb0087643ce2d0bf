name: quotes
description: Writes a quote.
instruction: Write a quote from the price list.
tools:
  - name: McpToolset
    args:
      streamable_http_connection_params:
        url: https://prices.example.org/mcp
