name: team/weather
description: Gives the forecast.
source: mcp
mcp_server: https://weather.example.org/mcp
mcp_tool_name: forecast
