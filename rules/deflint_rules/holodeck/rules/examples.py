"""Small projects for the rules' examples."""

from __future__ import annotations

from deflint.api import Example

DOCS_TOOL = "tools:\n  - name: docs\n    type: vectorstore\n    description: Product docs.\n    source: docs.md\n"
DOCS = {"docs.md": "# Docs\n"}


def agent(rest: str = "", *, provider: str = "openai", model: str = "", files: Example | None = None) -> Example:
    """A minimal 0.7 agent. `model` adds lines to its model, and `rest` to its end."""
    name = {"openai": "gpt-6-luna", "anthropic": "claude-sonnet-4-6"}.get(provider, "small")
    start = f"name: helper\nmodel:\n  provider: {provider}\n  name: {name}\n{model}"
    return {"agent.yaml": f"{start}instructions:\n  inline: Answer briefly.\n{rest}", **(files or {})}


def mcp_tool(rest: str = "    command: npx\n", name: str = "files", section: str = "tools") -> str:
    return f"{section}:\n  - name: {name}\n    type: mcp\n    description: Local files.\n{rest}"
