"""A subclass of `Flow`: which of its methods are steps, what each waits for, and the labels that routers give."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from deflint_rules.common.python.calls import Call, call_of
from deflint_rules.common.python.defined import Class, Function, decorated_by, function_of
from deflint_rules.common.python.nodes import PythonNode, possible_items, possible_nodes
from deflint_rules.crewai.analysis.framework import TABLE, crewai_name

_TRIGGERS = ("start", "listen", "router")


def is_flow(defined: Class) -> bool:
    return any(base.startswith("crewai.") and TABLE.derives(base, "crewai.Flow") for base in defined.external_bases)


def triggers_of(defined: Class) -> list[tuple[Function, Call]]:
    """Each of a class's own methods with each decorator that makes it a step."""
    return [
        (each, call) for each in defined.methods.values() for call in each.decorators if crewai_name(call) in _TRIGGERS
    ]


def has_parentheses(decorator: Call) -> bool:
    place = decorator.given_at
    return place.document.text[place.end : place.end + 80].lstrip().startswith("(")


def conditions_of(decorator: Call) -> list[PythonNode]:
    """What a step waits for, with `or_` and `and_` taken apart."""
    given = decorator.bind("method", "condition")
    found = [given["condition"]] if "condition" in given else []
    for value in found:  # The list grows as it is walked.
        if (call := call_of(value)) and crewai_name(call) in ("or_", "and_"):
            found += (each for each in call.node.entries() if not isinstance(each.key, str))
    return found


def events_of(decorator: Call) -> Iterator[tuple[PythonNode, str]]:
    """Those of its conditions that are known: a label, or the name of a method."""
    for value in conditions_of(decorator):
        call = call_of(value)
        if method := function_of(value) or (call and decorated_by(call)):
            yield value, method.name
        elif value.text is not None:
            yield value, value.text


class PythonFlow:
    def __init__(self, defined: Class) -> None:
        self.defined = defined
        self.triggers = triggers_of(defined)

    @cached_property
    def events(self) -> dict[str, None] | None:
        """The names of its steps, and the labels that they can give. None if there may be others."""
        labels: list[PythonNode] = []
        for method in self.defined.methods.values():
            for call in method.decorators:
                labels += possible_items(call.node["emit"]) if "emit" in call.node else ()
                if crewai_name(call) == "router":
                    labels += (one for each in method.returns for one in possible_nodes(each) if one.kind != "none")
                elif not crewai_name(call) and call.callee.kind != "external":
                    return None  # A decorator of the project's own may make a step.
        is_open = self.defined.is_open or not self.defined.is_plain or self.defined.defines("conversational")
        if is_open or self.defined.decorators[1:] or any(label.text is None for label in labels):
            return None
        return dict.fromkeys([*(method.name for method, _ in self.triggers), *(label.text or "" for label in labels)])
