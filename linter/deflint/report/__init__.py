"""Report formats. Each is a module with `render(result, colour) -> str`."""

from __future__ import annotations

import importlib

from deflint.model.findings import Result

FORMATS = ("text", "concise", "json", "sarif", "github", "gitlab", "junit", "markdown")


def render(format_name: str, result: Result, *, colour: bool = False) -> str:
    module = importlib.import_module(f"{__name__}.{format_name}")
    report: str = module.render(result, colour)
    return report
