"""What kind of thing a name in the project's code stands for, where its making shows that."""

from __future__ import annotations

import re

from deflint_rules.common.python.calls import Call, call_of
from deflint_rules.common.python.defined import decorated_by
from deflint_rules.common.python.nodes import PythonNode, exported_value
from deflint_rules.common.python.resolve import Symbol
from deflint_rules.langgraph.analysis.graphs.framework import CHAINING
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


def making_call(value: PythonNode | None) -> Call | None:
    """The call that makes a value, less any `.with_config(...)` after it."""
    call = call_of(value) if value else None
    while call and call.word == "with_config" and call.receiver:
        call = call_of(call.receiver)
    return call


def makes_a_graph(call: Call) -> bool:
    return call.name != "re.compile" and bool(re.fullmatch(_MAKES_A_GRAPH, call.word))


def python_kind(call: Call) -> Kind | None:
    """The likely kind of a call's result, good enough for a guess."""
    return "graph" if makes_a_graph(call) or call.word in CHAINING else _CLASSES.get(call.name.rpartition(".")[2])


def js_kind(value: str) -> Kind | None:
    """A likely kind, from the source text of a value."""
    made = re.match(r"new (\w+)", value)
    if made and made[1] in _CLASSES:
        return _CLASSES[made[1]]
    return "graph" if re.match(rf"(await )?(\w+\s*\.)?({_MAKES_A_GRAPH})\b", value) else None


def misfit(symbol: Symbol, slot: Slot) -> str | None:
    """What a symbol is, if it is certainly not what the slot wants."""
    if symbol.kind in ("module", "external"):
        is_module = symbol.kind == "module" or (symbol.place and symbol.place.text.startswith("import "))
        return "a module" if is_module else None
    value = exported_value(symbol.files[-1], symbol.name)
    if value and symbol.kind == "data":
        return "None" if value.kind == "none" else "plain data"
    call = making_call(value) if symbol.definition else None
    made = call.name.rpartition(".")[2] if call and call.callee.kind == "external" else ""
    if _CLASSES.get(made, slot.kind) != slot.kind or (made == "APIRouter" and slot.kind == "app"):
        return f"an instance of {made}"
    if slot.is_called:
        return None
    if symbol.kind in ("class", "function"):
        return f"a {symbol.kind}"
    # A function that is registered with the wanted object, as by `@auth.authenticate`.
    is_handler = value and call and decorated_by(call) and f".{slot.kind}." in value.name.lower()
    return "a function" if is_handler else None
