"""The Python in `code` and `transform`."""

from __future__ import annotations

import ast
import re
import sys
from collections.abc import Iterator

from deflint.api import ERROR, WARNING, Problem, quote, replace_within, rule
from deflint_rules.cleveragents.analysis.snippets import Snippet
from deflint_rules.cleveragents.definitions import Entry, ValidationTool
from deflint_rules.cleveragents.rules.examples import wrapping
from deflint_rules.common.python.names import bound_by
from deflint_rules.common.python.symbols import takes_one_argument
from deflint_rules.common.standard import changed

_LINE_NUMBER = r" on line \d+| \(detected at line \d+\)"
_SIGNATURE = "def transform(output):"
_RESULT = 'return a dict such as {"passed": True, "message": "..."}'
_NEVER_DICTS = (ast.Constant, ast.List, ast.Tuple, ast.Set, ast.ListComp, ast.JoinedStr, ast.Compare)
_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef)
_NEWER_SYNTAX = {
    (3, 12): (
        r"""\b(?:[fF][rR]?|[rR][fF])(["'])[^"']*\{[^{}]*\1""",  # An f-string that reuses its quotes.
        r"^\s*(?:type \w+.*=|(?:async def|def|class) \w+\[)",
    ),
    (3, 13): (r"^\s*(?:type|async def|def|class) \w+\[[^\]]*=",),
}
"""What a line looks like that may need this version of Python."""
_LONGEST_LINE = 1000


@rule("cleveragents/python-syntax", ERROR, on=Entry, bad=changed(wrapping(), "output):", "output)"), good=wrapping())
def python_syntax(entry: Entry) -> Iterator[Problem]:
    """`code` or `transform` is not valid Python.

    It is parsed, never run. A `return` outside a function is fine. The finding is a warning where the line may
    use syntax that is newer than the Python on which deflint runs.
    """
    for snippet in (entry.code, entry.transform) if isinstance(entry, ValidationTool) else (entry.code,):
        if (error := snippet.error) is None:
            continue
        message = f"{snippet.node.label} is not valid Python: {re.sub(_LINE_NUMBER, '', error.msg).rstrip('.')}"
        place, key = snippet.error_place(error), snippet.node.key_place
        problem = Problem(place, message)
        if snippet.block_mark != "|" and place.line != key.line:
            # The lines that Python sees are not the lines of the file, and that is often the very mistake.
            help = 'YAML joins the lines of this string; start it with "|" to keep them'
            problem = Problem(key, message, help, related=[(place, "the parser stops here")])
        if _may_be_newer(snippet, error):
            problem = problem._replace(help="if this is newer syntax, run deflint on a newer Python", level=WARNING)
        yield problem


def _may_be_newer(snippet: Snippet, error: SyntaxError) -> bool:
    if error.msg.startswith("f-string") and sys.version_info < (3, 12):
        return True
    line = snippet.line(error.lineno or 1)[1][:_LONGEST_LINE]
    newer = (form for version, forms in _NEWER_SYNTAX.items() if sys.version_info < version for form in forms)
    return any(re.search(form, line) for form in newer)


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


def _own_parts(*parts: ast.AST) -> Iterator[ast.AST]:
    """The parts and all that is in them, short of what is inside a function or class."""
    pending = list(reversed(parts))
    while pending:
        part = pending.pop()
        yield part
        if not isinstance(part, _SCOPES):
            pending += reversed(list(ast.iter_child_nodes(part)))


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
    elif function and not takes_one_argument(function.args):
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
        results = [(part, part.value) for part in _own_parts(*function.body) if isinstance(part, ast.Return)]
    if not results:
        yield Problem(snippet.place(function), 'the function "transform" returns nothing', _RESULT)
    for part, value in results:
        if fault := _result_fault(value):
            yield Problem(snippet.place(part), f"this result {fault}", _RESULT)


def _result_fault(value: ast.expr | None) -> str | None:
    if value is None or isinstance(value, _NEVER_DICTS):
        return "is not a dict"
    if isinstance(value, ast.Dict):
        keys = [key.value if isinstance(key, ast.Constant) else None for key in value.keys]
        entries: dict[object, ast.expr] = dict(zip(keys, value.values, strict=True))
    elif isinstance(value, ast.Call) and getattr(value.func, "id", None) == "dict" and not value.args:
        entries = {keyword.arg: keyword.value for keyword in value.keywords}
    else:
        return None
    if None in entries:  # A computed key or an unpacked dict may be anything.
        return None
    if "passed" not in entries:
        return 'has no "passed"'
    passed = entries["passed"]
    is_other_literal = isinstance(passed, ast.Constant) and not isinstance(passed.value, bool)
    return 'has a "passed" that is not a boolean' if is_other_literal else None
