"""Work out the path that a class attribute holds, for the usual ways of spelling one."""

from __future__ import annotations

import ast
import os
from typing import NamedTuple

from deflint_rules.crewai.analysis.code.modules import Module, last_name

_MAX_STEPS = 200


class PathValue(NamedTuple):
    text: str
    is_string: bool = True
    """False for a `pathlib.Path`."""


def evaluate_path(module: Module, node: ast.expr) -> PathValue | None:
    """None if it is settled only at run time."""
    try:
        return _Evaluator(module).value(node)
    except _UnknownError:
        return None


class _UnknownError(Exception):
    pass


class _Evaluator:
    def __init__(self, module: Module) -> None:
        self._module = module
        self._steps = 0

    def value(self, node: ast.expr) -> PathValue:
        self._steps += 1
        match node if self._steps < _MAX_STEPS else None:
            case ast.Constant(value=str(text)):
                return PathValue(text)
            case ast.Name(id="__file__"):
                return PathValue(self._module.file.path)
            case ast.Name(id=name) if name in self._module.scope.values:
                return self.value(self._module.scope.values[name])
            case ast.JoinedStr(values=parts):
                return PathValue("".join(self.value(part).text for part in parts))
            case ast.FormattedValue(value=inner, conversion=-1, format_spec=None):
                return self.value(inner)
            case ast.BinOp(left=left, op=ast.Add(), right=right):
                return PathValue(self.value(left).text + self.value(right).text)
            case ast.BinOp(left=left, op=ast.Div(), right=right):
                return PathValue(self._joined([left, right]), is_string=False)
            case ast.Attribute(value=inner, attr="parent"):
                return PathValue(os.path.dirname(self.value(inner).text), is_string=False)
            case ast.Call(func=function, args=arguments, keywords=[]):
                return self._call(function, arguments)
        raise _UnknownError

    def _call(self, function: ast.expr, arguments: list[ast.expr]) -> PathValue:
        origin = self._module.origin(function)
        if origin in ("str", "os.fspath", "os.path.join", "os.path.normpath", "pathlib.Path"):
            return PathValue(self._joined(arguments), is_string=origin != "pathlib.Path")
        if origin == "os.path.dirname":
            return PathValue(os.path.dirname(self._joined(arguments)))
        if origin in ("os.path.abspath", "os.path.realpath"):
            return PathValue(self._absolute(arguments))
        if isinstance(function, ast.Attribute) and last_name(function) in ("resolve", "absolute"):
            return PathValue(self._absolute([function.value]), is_string=False)
        if isinstance(function, ast.Attribute) and last_name(function) in ("joinpath", "as_posix"):
            return PathValue(self._joined([function.value, *arguments]), is_string=function.attr == "as_posix")
        raise _UnknownError

    def _joined(self, parts: list[ast.expr]) -> str:
        return os.path.join("", *(self.value(part).text for part in parts))

    def _absolute(self, parts: list[ast.expr]) -> str:
        if not os.path.isabs(text := self._joined(parts)):
            raise _UnknownError  # It depends on the working directory.
        return os.path.normpath(text)
