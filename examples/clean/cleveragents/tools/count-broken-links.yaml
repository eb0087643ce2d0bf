name: site/count-broken-links
description: Counts the links that lead nowhere
source: mcp
mcp_server: crawler
mcp_tool_name: check_links
capability:
  read_only: true
