"""The `main` of Python code."""

from __future__ import annotations

import ast
import re

from deflint.api import Node, Span
from deflint_rules.common.python.snippets import Snippet, bound_by, entries_of, returns_of
from deflint_rules.dify.analysis.code.main import CodeFault, Main, Return

_KINDS: dict[type, str] = {
    **dict.fromkeys((str, ast.JoinedStr), "string"),
    **dict.fromkeys((int, float), "number"),
    **dict.fromkeys((ast.Dict, ast.DictComp), "object"),
    **dict.fromkeys((ast.List, ast.ListComp, ast.Tuple), "array"),
    bool: "boolean",
    type(None): "null",
}


def python_main(code: Node) -> Main | CodeFault | None:
    source = Snippet(code)
    if (tree := source.tree) is None:
        span = source.error_span and (source.error_span[0], source.error_span[0] + 1)
        return CodeFault(f"the code is invalid Python: {source.error}", _remedy(source.text), span)
    binding = next((part for part in reversed(tree.body) if _binds_main(part)), None)
    if binding is None:
        return CodeFault('the code defines no function "main"', 'put it in "def main(...) -> dict:"')

    if isinstance(binding, ast.AsyncFunctionDef) and not binding.decorator_list:
        return CodeFault('"main" is async, so it returns no result', 'remove "async"', source.line_of(binding))
    if not isinstance(binding, ast.FunctionDef) or binding.decorator_list:
        return None
    arguments = binding.args
    positional = [*arguments.posonlyargs, *arguments.args]
    needs = positional[: len(positional) - len(arguments.defaults)]
    needs += (one for one, default in zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True) if default is None)
    takes = None if arguments.kwarg else [one.arg for one in (*arguments.args, *arguments.kwonlyargs)]
    results = [_result(source.line_of(part), part.value) for part in returns_of(binding)]
    return Main(source.line_of(binding), results, takes, [one.arg for one in needs])


def _remedy(invalid: str) -> str:
    if re.search(r"\bfunction\s+main\s*\(", invalid):
        return 'set "code_language" to "javascript"'
    if re.search(r"[\s=(]\{\{#[\w-]+\.", invalid):
        return 'Dify fills in no "{{#...#}}" in code: add it to "variables", and take it as a parameter of "main"'
    return "correct it, or the node fails"


def _binds_main(statement: ast.stmt) -> bool:
    return not {"main", "*"}.isdisjoint(bound_by(statement))


def _kind(value: ast.expr | None) -> str | None:
    return _KINDS.get(type(value.value if isinstance(value, ast.Constant) else value))


def _result(span: Span, value: ast.expr | None) -> Return:
    if (written := entries_of(value)) is None:
        return Return(span, _kind(value))
    entries = {key: _kind(item) for key, item in written.items() if isinstance(key, str)}
    return Return(span, "object", entries if len(entries) == len(written) else None)
