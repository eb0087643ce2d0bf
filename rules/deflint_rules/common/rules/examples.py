"""Small projects for the rules' examples. Each rule holds for the other dialects too."""

from __future__ import annotations

from deflint.api import Example


def agent(instructions: str = "inline: Book piano tunings.", *, model: str = "gpt-6-luna", rest: str = "") -> Example:
    start = f"name: tuner\nmodel:\n  provider: openai\n  name: {model}\n"
    return {"agent.yaml": f"{start}instructions:\n  {instructions}\n{rest}"}


def with_prompt_file(text: str) -> Example:
    return {**agent("file: prompt.md"), "prompt.md": text}


def templated(template: str = "{{request}}", rest: str = "") -> Example:
    start = 'name = "tuner"\nversion = "1.0.0"\ncapabilities = ["tuning"]\ntools = ["http_client"]\n'
    return {"agent.toml": f'{start}system_prompt = "Book piano tunings."\nuser_prompt_template = "{template}"\n{rest}'}


def root_agent(instruction: str = "Book piano tunings.", rest: str = "") -> Example:
    return {"tuner/root_agent.yaml": f"name: tuner\nmodel: gemini-3.5-flash\ninstruction: {instruction}\n{rest}"}
