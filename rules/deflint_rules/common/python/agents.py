"""An agent that is one call in Python, from its parts to its entry in the inventory."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from deflint.api import AgentFacts, Fact, File, Model, Part, Tool
from deflint_rules.common.agents import AT_RUN_TIME, agent_facts, default_model, unknown_model
from deflint_rules.common.models import address_variables
from deflint_rules.common.python.calls import Call, call_of, calls_in
from deflint_rules.common.python.defined import class_called, function_of
from deflint_rules.common.python.framework import Made
from deflint_rules.common.python.importing import modules_behind
from deflint_rules.common.python.imports import is_test, with_importers
from deflint_rules.common.python.nodes import PythonNode, possible_items, possible_nodes
from deflint_rules.common.python.parts import environment_of
from deflint_rules.common.requirements import release_of

_OTHER_AGENTS = ("handoffs", "members", "nodes", "agent")


class PythonAgent(Made):
    """A subclass says where its framework keeps each kind of part."""

    kind = "agent"

    def models(self) -> Iterable[Part]:
        """With their addresses."""
        return ()

    def prompts(self) -> Iterable[Part]:
        return ()

    def servers(self) -> Iterable[Part]:
        return ()

    def tools(self) -> Iterable[Tool]:
        return ()

    def members(self) -> Iterable[PythonNode]:
        """The agents that it hands work to."""
        return ()

    def default(self, name: str = "", of: str = "", **fields: Any) -> Model:
        """The model that it gets for want of one, unless `**` may give it another."""
        return default_model(self.node, name, of, **fields) if self.node.is_complete else unknown_model(self.node)

    def default_of(self, package: str, version: str, name: str) -> Model:
        """As `default`, where it is known for only one release. An earlier one had another."""
        release = release_of(self.file, package, version)
        return self.default("" if release.is_before(version) else name, f"{package} {version}", because=release.files)

    def held(self) -> Iterator[Part]:
        for parts in (self.models(), self.prompts(), self.servers(), self.tools()):
            yield from parts

    def facts(self) -> Iterator[AgentFacts]:
        parts = self.held_parts
        models = (part for part in parts if isinstance(part, Model))
        members = map(self.listed_name, self.members())
        yield agent_facts(self.name, self.node, models, parts, members, written=self.call.nested(_OTHER_AGENTS))

    @property
    def name(self) -> Fact:
        """As it is written, or else that of its variable."""
        name, own = self.given("name"), class_called(self.call)
        return Fact(
            name.text or self.call.variable or (own.name if own else AT_RUN_TIME), name if name.text else self.node
        )

    def listed_name(self, agent: PythonNode) -> Fact:
        """The name under which the inventory has another agent."""
        call = call_of(agent)
        return type(self)(call.site).name if call and call.name else Fact(AT_RUN_TIME, agent)

    def given(self, key: str) -> PythonNode:
        """An argument, or else the default that an own subclass has for it."""
        own = None if key in self.node else class_called(self.call)
        field = own.fields.get(key) if own else None
        return field.default if field and field.default else self.node[key]

    def values(self, key: str) -> list[PythonNode]:
        """All that an attribute may be, from the call or from a later assignment. None is left out."""
        given = (self.given(key), *(use.node for use in self.call.uses if use[:2] == ("set", key)))
        return [one for each in given if each.exists for one in possible_nodes(each) if one.kind != "none"]

    def listed(self, key: str) -> list[PythonNode]:
        """All that a list may hold, with what is added later."""
        found = [item for each in self.values(key) for item in possible_items(each)]
        for use in self.call.uses:
            if use.call and use.name in (f"{key}.append", f"{key}.insert", f"{key}.extend"):
                added = use.call.node.entries()[-1:]
                read = possible_items if use.call.word == "extend" else possible_nodes
                found += (item for each in added for item in read(each))
        return found


def calls_around(file: File, word: str) -> list[Call]:
    """Those of the modules that hold a word and may be in one program with a file, for a setting that is global."""
    holders = [each for each in file.project.files_with_suffix(".py", holding=[word]) if not is_test(each)]
    program = file.derive(_program) if holders else ()
    return [call for each in holders if each in program for call in calls_in(each) if not call.is_off]


def is_redirected(file: File, provider: str) -> bool:
    """Whether the program itself sets a variable that sends a provider's calls to another address."""
    endings = address_variables(provider)
    holders = file.project.files_with_suffix(".py", holding=endings)
    setters = (each for each in holders if any(str(variable).endswith(endings) for variable in environment_of(each)))
    return any(each in file.derive(_program) for each in setters)


def _program(file: File) -> set[File]:
    return {each for user in with_importers(file) if not is_test(user) for each in modules_behind(user)}


def calls_by(tool: PythonNode) -> list[Call]:
    """Those in a tool's own function, below any decorators and wrappers."""
    if function := function_of(tool):
        return function.calls
    call = call_of(tool)
    return [each for inner in call.node.entries()[:1] for each in calls_by(inner)] if call else []
