"""What kind of thing a name in the project's code stands for, where its making shows that."""

from __future__ import annotations

import ast
import re

from deflint_rules.common.python.symbols import Symbol, attribute_path
from deflint_rules.common.python.targets import Finder, Target
from deflint_rules.langgraph.analysis.slots import Kind, Slot

_CLASSES: dict[str, Kind] = {
    "StateGraph": "graph",
    "Auth": "auth",
    "FastAPI": "app",
    "Starlette": "app",
    "Hono": "app",
    "Encryption": "encryption",
    "Priority": "priority",
}
_MAKES_A_GRAPH = r"compile|create_?(\w*_)?([Rr]eact|[Dd]eep)?([Aa]gent|[Ss]upervisor|[Ss]warm)"
_KEEP_THE_SIGNATURE = ("asynccontextmanager", "contextmanager", "cache", "lru_cache")


def making_call(symbol: Symbol) -> ast.Call | None:
    """The call that makes an instance, less any `.with_config(...)` after it."""
    call = symbol.definition if symbol.kind == "instance" else None
    while isinstance(call, ast.Call) and isinstance(call.func, ast.Attribute) and call.func.attr == "with_config":
        call = call.func.value
    return call if isinstance(call, ast.Call) else None


def makes_a_graph(call: ast.Call) -> bool:
    path = attribute_path(call.func)
    return path != ["re", "compile"] and bool(re.fullmatch(_MAKES_A_GRAPH, path[-1]))


def class_of(call: ast.Call, within: Symbol, finder: Finder) -> str | None:
    """The name under which an installed package has what is called."""
    head, *rest = attribute_path(call.func)
    origin = finder.find(within.files[-1], head).symbol
    return [*origin.name.split("."), *rest][-1] if origin.kind == "external" else None


def python_kind(symbol: Symbol, finder: Finder) -> Kind | None:
    """A likely kind, good enough for a guess."""
    call = making_call(symbol)
    if call is None:
        return None
    return "graph" if makes_a_graph(call) else _CLASSES.get(class_of(call, symbol, finder) or "")


def js_kind(value: str) -> Kind | None:
    """A likely kind, from the source text of a value."""
    made = re.match(r"new (\w+)", value)
    if made and made[1] in _CLASSES:
        return _CLASSES[made[1]]
    return "graph" if re.match(rf"(await )?(\w+\s*\.)?({_MAKES_A_GRAPH})\b", value) else None


def function_of(symbol: Symbol) -> ast.FunctionDef | ast.AsyncFunctionDef | None:
    """The definition of a function, unless a decorator may have changed its parameters."""
    function = symbol.definition
    if not isinstance(function, ast.FunctionDef | ast.AsyncFunctionDef):
        return None
    return function if all(_decorator(each)[-1] in _KEEP_THE_SIGNATURE for each in function.decorator_list) else None


def _decorator(decorator: ast.expr) -> list[str]:
    return attribute_path(decorator.func if isinstance(decorator, ast.Call) else decorator)


def misfit(target: Target, slot: Slot, finder: Finder) -> str | None:
    """What the target is, if it is certainly not what the slot wants."""
    symbol, call = target.symbol, making_call(target.symbol)
    if symbol.kind == "module" or (symbol.kind == "external" and isinstance(target.statement, ast.Import)):
        return "a module"
    if symbol.kind == "data":
        return "None" if getattr(symbol.definition, "value", "") is None else "plain data"
    made = (call and class_of(call, symbol, finder)) or ""
    if _CLASSES.get(made, slot.kind) != slot.kind or (made == "APIRouter" and slot.kind == "app"):
        return f"an instance of {made}"
    if slot.is_called:
        return None
    if symbol.kind == "class":
        return "a class"
    return "a function" if function_of(symbol) or _is_handler(symbol, slot, finder) else None


def _is_handler(symbol: Symbol, slot: Slot, finder: Finder) -> bool:
    """Whether it is a function that is registered with the wanted object, as by `@auth.authenticate`."""
    function = symbol.definition
    if not isinstance(function, ast.FunctionDef | ast.AsyncFunctionDef):
        return False
    owner = finder.find(symbol.files[-1], _decorator(function.decorator_list[0])[0])
    return python_kind(owner.symbol, finder) == slot.kind
