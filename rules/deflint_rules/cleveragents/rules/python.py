"""The Python in `code` and `transform`."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from deflint.api import ERROR, WARNING, Problem, quote, replace_within, rule
from deflint_rules.cleveragents.definitions import Entry, ValidationTool
from deflint_rules.cleveragents.rules.examples import wrapping
from deflint_rules.common.python.snippets import Snippet, bound_by, entries_of, returns_of
from deflint_rules.common.standard import changed

_SIGNATURE = "def transform(output):"
_RESULT = 'return a dict such as {"passed": True, "message": "..."}'
_NEVER_DICTS = (ast.Constant, ast.List, ast.Tuple, ast.Set, ast.ListComp, ast.JoinedStr, ast.Compare)


@rule("cleveragents/python-syntax", ERROR, on=Entry, bad=changed(wrapping(), "output):", "output)"), good=wrapping())
def python_syntax(entry: Entry) -> Iterator[Problem]:
    """`code` or `transform` is not valid Python.

    It is parsed, never run. A `return` outside a function is fine.
    """
    for snippet in (entry.code, entry.transform) if isinstance(entry, ValidationTool) else (entry.code,):
        if not snippet.error:
            continue
        message = f"{snippet.node.label} is not valid Python: {snippet.error}"
        place, key = snippet.error_place, snippet.node.key_place
        spot = snippet.node.spot
        if place.line == key.line or (spot and key.document.text[spot.start] == "|"):
            yield Problem(place, message)
        else:
            # The lines that Python sees are not the lines of the file, and that is often the very mistake.
            help = 'YAML joins the lines of this string; start it with "|" to keep them'
            yield Problem(key, message, help, related=[(place, "the parser stops here")])


def _function(snippet: Snippet) -> ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda | None:
    """What the name `transform` ends up as, if that is plain to see."""
    for statement in reversed(snippet.tree.body if snippet.tree else ()):
        if isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef) and statement.name == "transform":
            return None if statement.decorator_list else statement
        if "transform" in bound_by(statement):
            return (
                statement.value
                if isinstance(statement, ast.Assign) and isinstance(statement.value, ast.Lambda)
                else None
            )
    return None


@rule(
    "cleveragents/transform-function",
    WARNING,
    on=ValidationTool,
    bad=changed(wrapping(), "def transform", "def convert"),
    good=wrapping(),
    fixable=True,
)
def transform_function(check: ValidationTool) -> Iterator[Problem]:
    """`transform` defines no function `transform` that takes one argument.

    CleverAgents looks the function up by that name, and calls it with the wrapped tool's output.
    """
    snippet = check.transform
    if snippet.tree and "transform" not in bound_by(snippet.tree):
        yield _no_function(snippet, snippet.tree)
    elif isinstance(function := _function(snippet), ast.AsyncFunctionDef):
        yield Problem(
            snippet.place(function), 'the function "transform" is async, so it returns no result', 'remove "async"'
        )
    elif function and not _takes_one_argument(function.args):
        message = 'the function "transform" cannot be called with one argument'
        yield Problem(snippet.place(function), message, f"write {quote(_SIGNATURE)}, and give any others a default")


def _no_function(snippet: Snippet, tree: ast.Module) -> Problem:
    message = '"transform" defines no function named "transform"'
    functions = [statement for statement in tree.body if isinstance(statement, ast.FunctionDef)]
    if len(functions) != 1:
        return Problem(snippet.node.key_place, message, f"put the code in {quote(_SIGNATURE)}")
    name, fix = functions[0].name, None
    uses = list(re.finditer(rf"\b{re.escape(name)}\b(?=\s*\()", snippet.text))
    if len(uses) == 1:
        fix = replace_within(snippet.node, *uses[0].span(), "transform", title='Rename to "transform"', safe=False)
    return Problem(snippet.node.key_place, message, f'rename {quote(name)} to "transform"', fix)


@rule(
    "cleveragents/transform-import",
    WARNING,
    on=ValidationTool,
    bad=changed(wrapping(), "  def", "  import json\n  def"),
    good=wrapping(),
)
def transform_import(check: ValidationTool) -> Iterator[Problem]:
    """`transform` imports a module.

    A transform runs with restricted built-ins, without imports, files or the network. `code` may import.
    """
    snippet = check.transform
    for part in ast.walk(snippet.tree) if snippet.tree and "import" in snippet.text else ():
        if isinstance(part, ast.Import | ast.ImportFrom):
            help = 'do that work in the wrapped tool, or in a validation with "code"'
            yield Problem(snippet.place(part), "a transform cannot import modules", help)


@rule(
    "cleveragents/transform-result",
    WARNING,
    on=ValidationTool,
    bad=changed(wrapping(), '"passed"', '"ok"'),
    good=wrapping(),
)
def transform_result(check: ValidationTool) -> Iterator[Problem]:
    """`transform` returns something other than a dict with a boolean `passed`.

    Only what is plain from the code is reported: a literal result, or a function that never returns one.
    """
    snippet, function = check.transform, _function(check.transform)
    if function is None:
        return
    if isinstance(function, ast.Lambda):
        results: list[tuple[ast.stmt | ast.expr, ast.expr | None]] = [(function.body, function.body)]
    else:
        results = [(part, part.value) for part in returns_of(function)]
    if not results:
        yield Problem(snippet.place(function), 'the function "transform" returns nothing', _RESULT)
    for part, value in results:
        if fault := _result_fault(value):
            yield Problem(snippet.place(part), f"this result {fault}", _RESULT)


def _result_fault(value: ast.expr | None) -> str | None:
    if value is None or isinstance(value, _NEVER_DICTS):
        return "is not a dict"
    entries = entries_of(value)
    if entries is None or None in entries:  # A computed key or an unpacked dict may be anything.
        return None
    if "passed" not in entries:
        return 'has no "passed"'
    passed = entries["passed"]
    is_other_literal = isinstance(passed, ast.Constant) and not isinstance(passed.value, bool)
    return 'has a "passed" that is not a boolean' if is_other_literal else None


def _takes_one_argument(given: ast.arguments) -> bool:
    from deflint_rules.common.python.defined import accepts

    return accepts(given, 1)
