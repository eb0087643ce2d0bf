"""Every single change to the calls, imports and functions of a Python module. The rest of its text stays."""

import ast
import json
from collections.abc import Iterator, Sequence
from itertools import accumulate

from conformance.changes import OF_EACH_TYPE, Change, misspell

_Edit = tuple[str, ast.AST, str, str]
"""What it is in (`Agent.tools[0]`), the node, the change's name, and the node's new text."""
_DELETED = "\0"
_VALUES = {"null": "None", **{name: repr(value).replace("'", '"') for name, value in OF_EACH_TYPE.items()}}


def python_changes(text: str) -> Iterator[Change]:
    module, seen = _Module(text), {text}
    for where, node, name, new in module.statements(ast.parse(text).body):
        changed = module.replace(node, new)
        if changed not in seen:
            seen.add(changed)
            yield f"{vars(node)['lineno']}:{vars(node)['col_offset'] + 1} {where}", name, changed


def _name(node: ast.expr) -> str:
    inner = node.func if isinstance(node, ast.Call) else node.value if isinstance(node, ast.Subscript) else None
    return _name(inner) if inner else getattr(node, "attr", getattr(node, "id", ""))


class _Module:
    def __init__(self, text: str) -> None:
        self._bytes = text.encode()  # As `ast` counts columns.
        self._lines = self._bytes.splitlines(keepends=True)
        self._starts = [0, *accumulate(map(len, self._lines))]

    def _span(self, node: ast.AST) -> tuple[int, int]:
        at = vars(node)
        return self._starts[at["lineno"] - 1] + at["col_offset"], self._starts[at["end_lineno"] - 1] + at[
            "end_col_offset"
        ]

    def _text(self, node: ast.AST) -> str:
        return self._bytes[slice(*self._span(node))].decode()

    def replace(self, node: ast.AST, new: str) -> str:
        start, end = self._span(node)
        before, after = self._bytes[:start].decode(), self._bytes[end:].decode()
        if new == _DELETED:  # An item goes with its comma, and a decorator with its sign.
            return before.removesuffix("@") + (after[1:] if after.startswith(",") else after)
        return before + new + after

    def _is_kept(self, node: ast.AST, mark: bytes = b"# keep") -> bool:
        return self._lines[int(vars(node)["lineno"]) - 1].rstrip().endswith(mark)

    def statements(self, body: Sequence[ast.stmt]) -> Iterator[_Edit]:
        for statement in body:
            if not self._is_kept(statement):
                yield from (edit for edit in self._statement(statement) if not self._is_kept(edit[1]))

    def _statement(self, node: ast.stmt) -> Iterator[_Edit]:
        match node:
            case ast.Import() | ast.ImportFrom():
                yield from self._import(node)
            case ast.Expr(ast.Call() | ast.Await() as value):
                where = _name(value.value if isinstance(value, ast.Await) else value)
                yield where, node, "delete", "pass"
                yield where, node, "duplicate", f"{self._text(node)}\n{' ' * node.col_offset}{self._text(node)}"
                yield from self._inside(value, where)
            case ast.Assign([target], value) | ast.AnnAssign(target, _, ast.expr() as value):
                yield _name(target), value, "trailing-comma", f"{self._text(value)},"
                yield from (self._inside if isinstance(value, ast.Call) else self._value)(value, _name(target))
            case ast.Return(ast.expr() as value):
                yield "return", value, "trailing-comma", f"{self._text(value)},"
                yield from self._value(value, "return")
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                yield from self._definition(node)
            case ast.If() | ast.For() | ast.With() | ast.AsyncWith():
                yield from self.statements([*node.body, *getattr(node, "orelse", ())])

    def _import(self, node: ast.Import | ast.ImportFrom) -> Iterator[_Edit]:
        for alias in node.names:
            if alias.name != "*" and (alias.asname or "." not in alias.name):
                yield (
                    f"import.{alias.name}",
                    alias,
                    "misspell",
                    f"{misspell(alias.name)} as {alias.asname or alias.name}",
                )
        if isinstance(node, ast.ImportFrom) and node.module and (node.level or "." in node.module):
            # Another top-level package may well be installed, so only what lies below one is misspelt.
            package, dot, last = node.module.rpartition(".")
            text = self._text(node).replace(f"{node.module} ", f"{package}{dot}{misspell(last)} ", 1)
            yield f"import.{node.module}", node, "misspell-module", text

    def _definition(self, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef) -> Iterator[_Edit]:
        for decorator in node.decorator_list:
            yield f"{node.name}@{_name(decorator)}", decorator, "delete", _DELETED
            if isinstance(decorator, ast.Call):
                yield f"{node.name}@{_name(decorator)}", decorator, "uncalled", self._text(decorator.func)
                yield from self._inside(decorator, node.name)
        if not isinstance(node, ast.ClassDef):
            yield from self._parameters(node)
        if not self._is_kept(node, b"# keep body"):
            yield from self.statements(node.body)

    def _parameters(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> Iterator[_Edit]:
        required = node.args.args[: len(node.args.args) - len(node.args.defaults)]
        used = {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}
        if required:
            yield f"{node.name}()", required[-1], "extra-parameter", f"{self._text(required[-1])}, zzqx"
        elif not ast.unparse(node.args):
            yield f"{node.name}()", node, "extra-parameter", self._text(node).replace("()", "(zzqx)", 1)
        # Without a parameter that it reads, a body has a fault of plain Python.
        for each in (each for each in required if each.arg not in {*used, "self"}):
            yield f"{node.name}({each.arg})", each, "delete", _DELETED
            yield (
                f"{node.name}({each.arg})",
                each,
                "misspell",
                self._text(each).replace(each.arg, misspell(each.arg), 1),
            )
        for part in ast.walk(node.returns) if node.returns else ():
            if isinstance(part, ast.Constant) and isinstance(part.value, str):
                yield f"{node.name}.returns", part, "misspell-value", json.dumps(misspell(part.value))

    def _value(self, node: ast.expr, where: str) -> Iterator[_Edit]:
        others = dict(_VALUES)
        match node:
            case ast.Constant(str(text)):
                others["empty"] = '""'
                others |= {"misspell-value": json.dumps(misspell(text))} if len(text.split()) == 1 else {}
            case ast.Name(name):
                others |= {"misspell-name": misspell(name), "quote": json.dumps(name)}
            case ast.Attribute(owner, name):
                others["misspell-name"] = f"{self._text(owner)}.{misspell(name)}"
            case ast.Call(called, [], []):
                others["uncalled"] = self._text(called)
            case ast.List([first, *_]):
                others |= {"empty": "[]", "unwrap": self._text(first)}
        yield from ((where, node, name, new) for name, new in others.items())
        yield from self._inside(node, where)

    def _item(self, node: ast.AST, value: ast.expr, where: str) -> Iterator[_Edit]:
        yield where, node, "delete", _DELETED
        yield where, node, "duplicate", f"{self._text(node)}, {self._text(node)}"
        yield from self._value(value, where)

    def _inside(self, node: ast.expr, where: str) -> Iterator[_Edit]:
        match node:
            case ast.Await(value):
                yield from self._inside(value, where)
            case ast.Call():
                yield from self._call(node)
            case ast.List(items) | ast.Tuple(items):
                for index, item in enumerate(items):
                    yield from self._item(item, item, f"{where}[{index}]")
            case ast.Dict(keys, values):
                for key, value in zip(keys, values, strict=True):
                    if key:
                        yield from self._entry(key, value, f"{where}.{getattr(key, 'value', _name(key))}")

    def _entry(self, key: ast.expr, value: ast.expr, where: str) -> Iterator[_Edit]:
        entry = ast.copy_location(ast.Pass(), key)
        entry.end_lineno, entry.end_col_offset = value.end_lineno, value.end_col_offset
        yield from self._item(entry, value, where)
        if isinstance(key, ast.Constant) and isinstance(key.value, str):
            yield where, key, "misspell", json.dumps(misspell(key.value))

    def _call(self, node: ast.Call) -> Iterator[_Edit]:
        called, text = _name(node), self._text(node)
        if isinstance(node.func, ast.Attribute):
            yield called, node.func, "misspell-method", self._text(node.func).removesuffix(called) + misspell(called)
            yield from self._inside(node.func.value, called)
        opening = text[:-1].rstrip().removesuffix(",")
        yield called, node, "extra-keyword", opening + ", " * bool(node.args or node.keywords) + 'zzqx="zzqx")'
        for index, argument in enumerate(node.args):
            if not isinstance(argument, ast.Starred | ast.GeneratorExp):
                yield from self._item(argument, argument, f"{called}.{index}")
        for keyword in node.keywords:
            if keyword.arg:
                where = f"{called}.{keyword.arg}"
                yield where, keyword, "misspell", misspell(keyword.arg) + self._text(keyword).removeprefix(keyword.arg)
                yield from self._item(keyword, keyword.value, where)
