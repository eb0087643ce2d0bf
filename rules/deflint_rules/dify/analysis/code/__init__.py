"""What a code node's `main` takes and returns, as far as its text tells. It is parsed, never run."""

from __future__ import annotations

from deflint.api import Node
from deflint_rules.dify.analysis.code.javascript import javascript_main
from deflint_rules.dify.analysis.code.main import CodeFault, Main
from deflint_rules.dify.analysis.code.python import python_main


def read_main(code: Node, language: str | None) -> Main | CodeFault | None:
    """The `main` of a code node, or why it cannot be called. None if there is no telling."""
    if code.text is None or language not in ("python3", "javascript"):
        return None
    return python_main(code) if language == "python3" else javascript_main(code.text)
