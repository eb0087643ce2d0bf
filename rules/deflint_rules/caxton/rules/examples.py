"""Small projects for the rules' examples."""

from __future__ import annotations

from deflint.api import Example


def agent(rest: str = "", *, name: str = "tide-desk", version: str = "1.0.0", file: str = "agent.toml") -> Example:
    """A minimal agent. `rest` adds lines to its end."""
    start = f'name = "{name}"\nversion = "{version}"\ncapabilities = ["tide-times"]\ntools = ["http_client"]\n'
    return {file: f'{start}system_prompt = "Give tide times."\n{rest}'}
