"""One node of a graph, and the names that it declares. A declaration with a mistake in it may declare anything."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cached_property

from deflint.api import Node, near_miss, quote
from deflint_rules.common.lax import as_bool
from deflint_rules.dify.data import ERROR_OUTPUTS, OLD_NODE_NAMES, OUTPUTS, PACKAGED_AGENT_KEYS
from deflint_rules.dify.shapes.nodes import NODE_TYPES

Declared = dict[str, Node]
"""Names, each with the place that declares it."""


def as_string(node: Node) -> str | None:
    """A string, or the string that a number or boolean would be with its quotes."""
    return str(node.value).lower() if isinstance(node.value, int | float) else node.text


def misspelt(word: str, known: Sequence[str]) -> str | None:
    """The word of a growing list that this is a slip for. A successor, such as `llm-v2`, is no slip."""
    if word in known or re.search(r"-v\d+$", word):
        return None
    slip = near_miss(word, known)
    # A word of three letters has no near misses.
    return slip.word if slip else next((one for one in known if sorted(one) == sorted(word)), None)


def _declared(holder: Node, key: str) -> Declared | None:
    names = [item[key] for item in holder.items()]
    is_sound = holder.is_list and all(name.text is not None for name in names)
    return {str(name.text): name for name in names} if is_sound else None


class Step:
    """A node of the graph, so called to keep it apart from a `Node` of the file."""

    def __init__(self, node: Node, number: int) -> None:
        self.node = node
        self.number = number
        self.data = node["data"]
        self.id = as_string(node["id"]) or None
        self.kind = self._kind()
        """The type that was meant. Empty if there is no telling."""
        self.container: Step | None = None

    def _kind(self) -> str:
        written = self.data["type"].text or ""
        if not written.strip():
            return str(self.node["type"].text) if self.node["type"].text in NODE_TYPES else ""
        kind = misspelt(written, NODE_TYPES) or written
        return OLD_NODE_NAMES.get(kind, kind)

    @property
    def title(self) -> str:
        return self.data["title"].text or ""

    def __str__(self) -> str:
        """The node in a message, by title and id: ids are mostly long numbers, and titles need not be unique."""
        if self.title and self.id and self.title.casefold() != self.id.casefold():
            return f"node {quote(self.title)} ({quote(self.id)[1:-1]})"
        return f"node {quote(self.id or self.title)}" if self.id or self.title else "a node"

    @property
    def is_entry(self) -> bool:
        return self.kind in ("start", "datasource") or self.is_trigger

    @property
    def is_trigger(self) -> bool:
        return self.kind.startswith("trigger-")

    @property
    def has_fail_branch(self) -> bool:
        return self.data["error_strategy"].text == "fail-branch"

    @property
    def is_grouped(self) -> bool:
        return bool(as_bool(self.data["advanced_settings"]["group_enabled"].value))

    @property
    def is_packaged(self) -> bool:
        """Whether it is an `agent` node that runs a package, and not a plug-in's strategy."""
        return self.data["type"].text == "agent" and any(key in self.data for key in PACKAGED_AGENT_KEYS)

    @property
    def has_routes(self) -> bool:
        """Whether it is an agent that chooses among its edges."""
        switches = (self.data["agent_output_routes"], self.data["agent_job"]["output_routes"])
        return self.kind == "agent" and any(as_bool(switch["enabled"].value) for switch in switches)

    @property
    def has_choice(self) -> bool:
        """Whether a run takes only the edges of one handle. Otherwise it takes them all."""
        return (
            self.kind in ("if-else", "question-classifier")
            or self.kind not in (*OUTPUTS, "tool", "agent")
            or self.has_fail_branch
            or self.has_routes
        )

    @cached_property
    def handles(self) -> Declared | None:
        """The handles that can be taken. None if any may be."""
        kind, cases = self.data["type"], self.data["cases"]
        if self.kind == "if-else":
            own = {"true": self.data["conditions"]} if self.data["conditions"].is_list and not cases.is_set else None
            own = own or _declared(cases, "case_id")
            own = None if own is None else own | {"false": kind}
        elif self.kind == "question-classifier":
            own = _declared(self.data["classes"], "id")
        else:
            has_own = self.kind == "human-input" or self.has_routes
            own = {"source": kind} if self.has_fail_branch and not has_own else None
        return own | {"fail-branch": self.data["error_strategy"]} if own and self.has_fail_branch else own

    @cached_property
    def outputs(self) -> Declared | None:
        """The variables that it sets. None if it may set any."""
        own = self._own_outputs() if self.kind in OUTPUTS else None
        if own is None:
            return None
        fixed: Sequence[str] = () if self.is_grouped else OUTPUTS[self.kind]
        outputs = own | {name: self.data["type"] for name in fixed if name not in own}
        if (strategy := self.data["error_strategy"]).is_set:
            defaults = _declared(self.data["default_value"], "key") or {}
            outputs |= {name: key for name, key in defaults.items() if name not in outputs}
            outputs |= dict.fromkeys(ERROR_OUTPUTS, strategy)
        return outputs

    def _own_outputs(self) -> Declared | None:
        data = self.data
        if self.kind == "code":
            return (
                {str(entry.key): entry for entry in data["outputs"].entries()} if data["outputs"].is_mapping else None
            )
        if self.kind == "variable-aggregator" and self.is_grouped:
            return _declared(data["advanced_settings"]["groups"], "group_name")
        if self.kind == "start" and data.is_mapping and "variables" not in data:
            return {}
        if self.kind == "loop" and not data["loop_variables"].is_set:
            return {}
        holder, key = _DECLARATIONS.get(self.kind, ("", ""))
        return _declared(data[holder], key) if holder else {}


_DECLARATIONS = {
    "start": ("variables", "variable"),
    "end": ("outputs", "variable"),
    "parameter-extractor": ("parameters", "name"),
    "loop": ("loop_variables", "label"),
}
