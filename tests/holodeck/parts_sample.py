"""A project with each kind of part that the dialect has, and the text of those parts."""

SERVER = "command: npx, args: [files, --token, t1], env: {API_KEY: k2, MODE: fast}"
FILES = {
    "agent.yaml": "name: helper\nmodel: {provider: openai}\ninstructions: {file: prompt.md}\n"
    f"tools: [{{name: files, type: mcp, description: Files., {SERVER}}}]\n",
    "config.yaml": "providers:\n  main: {provider: openai, name: gpt-4o, endpoint: 'https://a.invalid', api_key: k1}\n",
    "prompt.md": "Be brief.",
}
DECLARED = {
    "Prompt": ["Be brief.", "Files."],
    "Model": ["gpt-4o"],
    "Tool": ["files"],
    "Command": ["npx"],
    "Credential": ["k1", "k2", "t1"],
    "Endpoint": ["https://a.invalid"],
}
