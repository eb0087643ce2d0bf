"""The `main` of Python code."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Sequence

from deflint.api import PYTHON, Document, Node, ReadError, Span
from deflint_rules.common.python.names import bound_by
from deflint_rules.dify.analysis.code.main import CodeFault, Main, Return

_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef)
_KINDS: dict[type, str] = {
    **dict.fromkeys((str, ast.JoinedStr), "string"),
    **dict.fromkeys((int, float), "number"),
    **dict.fromkeys((ast.Dict, ast.DictComp), "object"),
    **dict.fromkeys((ast.List, ast.ListComp, ast.Tuple), "array"),
    bool: "boolean",
    type(None): "null",
}


def python_main(code: Node) -> Main | CodeFault | None:
    source = Document(code.file, PYTHON)  # Its reader takes syntax that is newer than the running Python.
    source.text = code.text or ""
    try:
        tree = PYTHON.parse(source)
    except ReadError as error:
        message = re.sub(r" on line \d+| \(detected at line \d+\)", "", error.message)
        return CodeFault(f"the code is {message}", _remedy(source.text), error.span)
    assert isinstance(tree, ast.Module)
    binding = next((part for part in reversed(tree.body) if _binds_main(part)), None)
    if binding is None:
        return CodeFault('the code defines no function "main"', 'put it in "def main(...) -> dict:"')

    def span(part: ast.stmt) -> Span:
        return source.lines.bounds(part.lineno)

    if isinstance(binding, ast.AsyncFunctionDef) and not binding.decorator_list:
        return CodeFault('"main" is async, so it returns no result', 'remove "async"', span(binding))
    if not isinstance(binding, ast.FunctionDef) or binding.decorator_list:
        return None
    arguments = binding.args
    positional = [*arguments.posonlyargs, *arguments.args]
    needs = positional[: len(positional) - len(arguments.defaults)]
    needs += (one for one, default in zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True) if default is None)
    takes = None if arguments.kwarg else [one.arg for one in (*arguments.args, *arguments.kwonlyargs)]
    results = [_result(span(part), part.value) for part in _returns(binding.body)]
    return Main(span(binding), results, takes, [one.arg for one in needs])


def _remedy(invalid: str) -> str:
    if re.search(r"\bfunction\s+main\s*\(", invalid):
        return 'set "code_language" to "javascript"'
    if re.search(r"[\s=(]\{\{#[\w-]+\.", invalid):
        return 'Dify fills in no "{{#...#}}" in code: add it to "variables", and take it as a parameter of "main"'
    return "correct it, or the node fails"


def _binds_main(statement: ast.stmt) -> bool:
    return not {"main", "*"}.isdisjoint(bound_by(statement))


def _returns(body: Sequence[ast.AST]) -> Iterator[ast.Return]:
    pending = list(reversed(body))
    while pending:
        part = pending.pop()
        if isinstance(part, ast.Return):
            yield part
        elif not isinstance(part, (*_SCOPES, ast.expr)):
            pending += reversed(list(ast.iter_child_nodes(part)))


def _kind(value: ast.expr | None) -> str | None:
    return _KINDS.get(type(value.value if isinstance(value, ast.Constant) else value))


def _result(span: Span, value: ast.expr | None) -> Return:
    if isinstance(value, ast.Call) and getattr(value.func, "id", "") == "dict" and not value.args:
        pairs = [(keyword.arg, keyword.value) for keyword in value.keywords]
    elif isinstance(value, ast.Dict):
        pairs = [(getattr(key, "value", None), item) for key, item in zip(value.keys, value.values, strict=True)]
    else:
        return Return(span, _kind(value))
    entries = {key: _kind(item) for key, item in pairs if isinstance(key, str)}
    return Return(span, "object", entries if all(isinstance(key, str) for key, _ in pairs) else None)
