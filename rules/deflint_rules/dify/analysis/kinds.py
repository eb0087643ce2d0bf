"""What kind of value a variable holds, where its declaration tells."""

from __future__ import annotations

from deflint.api import Node
from deflint_rules.dify.analysis.references import VariableUse
from deflint_rules.dify.data import FIXED_KINDS, TYPE_KINDS


def declared_type(use: VariableUse) -> Node | None:
    """The value that gives the type, unless that is Dify's own choice."""
    declaration, source = (use.name and use.name.target) or (None, None)
    if declaration is None or declaration.key == "type":
        return None
    if source is None:
        return declaration.parent["value_type"]
    return declaration["type"] if source.kind == "code" else declaration.parent["type"]


def kind_of(use: VariableUse) -> str | None:
    """A variable's kind, from `TYPE_KINDS`. None if there is no telling, as where a selector goes into an object."""
    if use.fault or not (use.owner and use.name and use.name.target) or len(use.site.node.items()) > 2:
        return None
    if (declared := declared_type(use)) is not None:
        return TYPE_KINDS.get(declared.text or "")
    source = use.name.target.step
    return FIXED_KINDS.get(f"{source.kind if source else use.owner.written}.{use.name.written}")
