"""The agents, tasks and crews that Python makes: each call, on top of the entry that it is given."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from deflint.api import File, Node, Place, quote_all
from deflint_rules.common.agents import unknown_model
from deflint_rules.common.graphs import reachable
from deflint_rules.common.models import vendor_of
from deflint_rules.common.python.calls import Call, Use, call_of, calls_in
from deflint_rules.common.python.defined import Function, class_called, function_around
from deflint_rules.common.python.importing import modules_behind
from deflint_rules.common.python.imports import importers_of, is_test
from deflint_rules.common.python.leftovers import why_unused
from deflint_rules.common.python.nodes import PythonNode, possible_items, possible_nodes
from deflint_rules.common.python.parts import environment_of
from deflint_rules.crewai.analysis.code.classes import Member, crew_classes_in
from deflint_rules.crewai.analysis.code.configs import ClassWithConfigs, member_names, with_configs
from deflint_rules.crewai.analysis.code.index import index_of
from deflint_rules.crewai.analysis.code.kickoffs import kickoffs_of
from deflint_rules.crewai.analysis.crews import Crew, Kickoff, Link, Piece
from deflint_rules.crewai.analysis.framework import CLASSES, TABLE, crewai_name, kind_made_by, method_of, result_of
from deflint_rules.crewai.analysis.releases import unjudged_keys
from deflint_rules.crewai.analysis.structure import stray_for
from deflint_rules.crewai.data import AGENTS, CREW, REQUIRED, TASKS, history
from deflint_rules.crewai.shapes import MODEL_KEYS

_ANY_AGENT = r"_?(?:(?:create|build|make|get)_)?agent"
"""A name that tells less than the role."""
_VARIABLES = {
    "llm": history.MODEL_VARIABLES,
    "base_url": ("BASE_URL", "API_BASE", "OPENAI_BASE_URL", "OPENAI_API_BASE"),
}
"""Those from which CrewAI takes what an agent lacks."""


class PythonPiece(Piece):
    """What one call makes."""

    def __init__(self, kind: str, call: Call, owner: ClassWithConfigs | None, entry: Node | None = None) -> None:
        """`entry` is one that the project's own code passes on, in a way that cannot be followed."""
        self.call, self.owner = call, owner
        self.build = owner and (owner.builds.get(call) or owner.builds.get(call.site))
        if owner and self.build and not entry and kind in owner.roots:
            entry = found if (found := owner.roots[kind][self.build.entry]).is_mapping else None
        self.entry = entry
        self.is_straight = bool(entry and owner and self.build and not owner.usage[kind].is_editable(entry.key))
        """Whether the constructor gets the entry as it is written."""
        member = self.build.member if self.build else None
        key = member.name if member and kind == TASKS else entry.key if entry else call.variable
        if kind == AGENTS and not (entry or member) and call.node["role"].text and re.fullmatch(_ANY_AGENT, str(key)):
            key = ""
        key = (call.node["name"].text or owner.code.name) if owner and kind == CREW else key
        name = str(key or " ".join((call.node["role" if kind == AGENTS else "name"].text or "").split()))
        super().__init__(kind, name, entry or call.node, None if entry else call.given_at)

    def __getitem__(self, key: str) -> Node:
        if key in self.set_nearby and self._may_be_set_later(key):
            return self.unknown(key)
        if given := self._given.get(key):
            return given
        if self.entry and self.is_straight:
            return self.unknown(key) if key in self._unjudged else self.entry[key]
        return self.unknown(key) if self._is_open else self.call.node[key]

    @cached_property
    def _given(self) -> dict[object, PythonNode]:
        """A keyword wins over `config=`, unless it is None."""
        given = (*self.call.node["config"].entries(), *self.call.node.entries())
        return {each.key: each for each in given if each.value is not None}

    def is_redefined(self, key: str) -> bool:
        """Whether a subclass of the project's own may take other values for the key."""
        own = class_called(self.call)
        return bool(
            own
            and (
                own.is_open
                or own.defines(key)
                or any(each.decorators for base in own.lineage for each in base.methods.values())
            )
        )

    @cached_property
    def _unjudged(self) -> frozenset[str]:
        return unjudged_keys(self.node, self.kind)

    @cached_property
    def _is_open(self) -> bool:
        """Whether keys may come from something that cannot be seen."""
        given, config = self.call.node, self.call.node["config"]
        is_faulty = 0 in given or stray_for(given, "config")
        has_config = config.exists and config.value is not None and not config.is_complete
        is_own = class_called(self.call) or not kind_made_by(self.call)
        return bool(is_faulty or has_config or is_own or not given.is_complete or "from_repository" in given)

    @cached_property
    def set_nearby(self) -> set[str]:
        return self.call.file.derive(_attributes_set_near)

    def _set_later(self, key: str) -> list[Use]:
        return [use for use in self.call.uses if use.how == "set" and use.name == key] if key in self.set_nearby else []

    def _may_be_set_later(self, key: str) -> bool:
        escapes = any(
            (use.how == "escapes" and use.name != "return") or (use.call and use.call.name in ("zip", "enumerate"))
            for use in self.call.uses
        )
        return bool(self.owner or escapes or key in REQUIRED[self.kind] or self._set_later(key))

    def options(self, key: str) -> Sequence[Node]:
        if not (self.entry or key in self._given or key in self.set_nearby or key in _VARIABLES):
            return ()
        later, given = self._set_later(key), self._given.get(key)
        values = [use.node for use in later] + ([given] if given and not any(use.is_certain for use in later) else [])
        found: list[Node] = [*(one for each in values for one in possible_nodes(result_of(each)) if one.kind != "none")]
        written = entry_options(self.entry, key, self.owner) if self.entry else []
        if written and given and key in self.call.strings_behind(key):  # Such as `llm=entry["llm"]`.
            return [*(one for one in found if one.is_set or call_of(one)), *written]
        if values or (written and self._is_open):
            return found or written
        variables = environment_of(self.call.file) if key in _VARIABLES and self.kind == AGENTS else {}
        found = [variables[name] for name in _VARIABLES.get(key, ()) if name in variables]
        return found[:1] or ([self.unknown(key)] if key == "llm" and self._is_open and not self.entry else [])

    @property
    def added_tools(self) -> list[PythonNode]:
        """Those of `x.tools.append(...)` and `x.tools.extend(...)`."""
        calls = [(use.name, use.call) for use in self.call.uses if use.call] if "tools" in self.set_nearby else []
        added = [call.node[0] for name, call in calls if name == "tools.append"]
        return added + [one for name, call in calls if name == "tools.extend" for one in possible_items(call.node[0])]

    def place_of(self, key: str) -> Node | Place:
        return given.given_at if (given := self._given.get(key)) else super().place_of(key)

    def stray_for(self, key: str) -> Node | None:
        return stray_for(self.call.node, key) or super().stray_for(key)

    def how_to_set(self, *keys: str) -> str:
        return super().how_to_set(*keys) if self.entry else f"pass {quote_all(f'{key}=' for key in keys)}"

    @property
    def files(self) -> Sequence[File]:
        return [*(self.owner.code.files if self.owner else ()), self.node.file, *self.call.file.derive(modules_behind)]

    @property
    def written(self) -> Sequence[Node]:
        return self.call.nested()

    @cached_property
    def doubt(self) -> str | None:  # type: ignore[override]
        if self.owner and not self.owner.is_certain:
            return why_unused(self.owner.file) or "the class may be changed by code that cannot be seen"
        if self.owner and self.kind == CREW and self.owner.is_taken_apart:
            return "the project only takes single tasks from the class"
        is_unsure = self.owner and self.build and not self.owner.is_straight(self.kind, self.build)
        return "this code may not run" if is_unsure else None

    @property
    def may_get_a_manager(self) -> bool:  # type: ignore[override]
        return not self.owner and any(
            crew.process == "hierarchical" and self in crew.tasks for crew in crews_near(self.call.file)
        )

    @property
    def is_conditional(self) -> bool:  # type: ignore[override]
        return TABLE.derives(self.call.name, "crewai.tasks.conditional_task.ConditionalTask")

    @cached_property
    def context(self) -> Sequence[Link]:
        given = self["context"]
        if isinstance(given, PythonNode):
            items = (item for item in given.items() if item.is_certain)
            pairs = [(piece_in(item, TASKS, self.owner), item.given_at) for item in items]
            return [Link(self, target, at) for target, at in pairs if target]
        names = member_names(self.node, TASKS) if given.is_set else ()
        named = ((self._named(found.name, TASKS), found.at) for found in names if found.decorator == "task")
        return [Link(self, target, at) for target, at in named if target]

    @cached_property
    def agent(self) -> Piece | None:
        given = self["agent"]
        return piece_in(given, AGENTS, self.owner) if isinstance(given, PythonNode) else self._named(given.text, AGENTS)

    def _named(self, name: str | None, kind: str) -> Piece | None:
        owner = self.owner
        return (
            piece_from(owner.code.members[name], kind, owner)
            if owner and name and owner.code.has(name, kind[:-1])
            else None
        )


def entry_options(entry: Node, key: str, owner: ClassWithConfigs | None) -> list[Node]:
    """A bare name as a model may stand for an `@llm` method, or mean something to the project's own loader."""
    value, name = entry[key], entry[key].text or ""
    if key in MODEL_KEYS and owner and owner.code.has(name, "llm"):
        method = owner.code.members[name].function
        return [one for each in (method.returns if method else ()) for one in possible_nodes(each)] or [
            unknown_model(value).node
        ]
    if key in MODEL_KEYS and name and not owner and "/" not in name and not vendor_of(name):
        return [unknown_model(value).node]
    return [value] if key in entry and value.value is not None else []


def _attributes_set_near(file: File) -> set[str]:
    """The attributes that a module, or one that imports it, assigns to on anything but `self`."""
    texts = (each.text for each in (file, *importers_of(file)))
    stores = (
        r"""(?<!\bself)\.(\w++)(?:[ \t]*+\+?=(?!=)|(?<=tools)\.(?:append|extend)\()|\bsetattr\([^,]++,\s*+["'](\w++)"""
    )
    return {name for text in texts for pair in re.findall(stores, text) for name in pair if name}


def owners_of(call: Call) -> Sequence[ClassWithConfigs | None]:
    """The `@CrewBase` classes that a call is made for, or else None."""
    classes = dict.fromkeys(each for file in (call.file, *call.callers) for each in file.derive(_classes_behind))
    holder = classes and (function := function_around(call)) and function.owner
    return [each for each in classes if call in each.builds or holder in each.code.lineage] or [None]


def _classes_behind(file: File) -> list[ClassWithConfigs]:
    """A module's crew classes, and those that have a base in it."""
    may_be_base = "_config" in file.text or "crewai.project" in file.text
    files = (file, *(index_of(file).heirs.get(file, ()) if may_be_base else ()))
    return [with_configs(code) for each in files for code in crew_classes_in(each)]


def piece_of(call: Call, kind: str, owner: ClassWithConfigs | None) -> PythonPiece:
    """There is one object for each, so that `is` compares agents and tasks."""
    owners = owners_of(call)
    key = call, owner if owner in owners else owners[0]
    known = call.file.derive(_pieces)
    return known.get(key) or known.setdefault(key, PythonPiece(kind, *key))


def _pieces(file: File) -> dict[object, PythonPiece]:
    return {}


def piece_in(value: PythonNode, kind: str, owner: ClassWithConfigs | None) -> PythonPiece | None:
    call = call_of(result_of(value))
    return piece_of(call, kind, owner) if call and kind_made_by(call) == kind else None


def piece_from(member: Member, kind: str, owner: ClassWithConfigs) -> PythonPiece | None:
    """The agent or task that a method returns."""
    returned = member.function.returns if member.function and member.is_method else []
    return piece_in(returned[0], kind, owner) if len(returned) == 1 else None


def pieces_from(owner: ClassWithConfigs, kind: str) -> list[PythonPiece | None]:
    """What the class's own `@agent` or `@task` methods return, in order."""
    return [piece_from(member, kind, owner) for member in owner.code.decorated(kind[:-1]) if member.is_own]


class PythonCrew(Crew):
    settings: PythonPiece

    def __init__(self, call: Call, owner: ClassWithConfigs | None) -> None:
        self.call, self.owner = call, owner
        self.settings = piece_of(call, CREW, owner)
        self.computed: set[str] = set()
        self.tasks = self._listed(TASKS)
        agents = self._listed(AGENTS)
        self.agents = [*dict.fromkeys(filter(None, agents))]
        self.has_all_agents = all(agents)
        manager = self.settings["manager_agent"]
        self.manager = piece_in(manager, AGENTS, owner) if isinstance(manager, PythonNode) else None
        process = self.settings["process"]
        named = process.name.rpartition(".Process.")[2] if isinstance(process, PythonNode) else ""
        is_named = isinstance(process, PythonNode) and process.kind == "external" and named.isidentifier()
        self.process = "sequential" if not process.exists else named if is_named else process.text

    def _listed(self, kind: str) -> Sequence[Piece | None]:
        given, owner = self.settings[kind], self.owner
        if isinstance(given, PythonNode) and given.is_list:
            return [piece_in(item, kind, owner) if item.is_certain else None for item in given.items()]
        if not owner or not given.is_unknown:
            return [None] if given.exists else []
        if not self.has_every(kind):
            self.computed.add(kind)
        of_tasks = [task and task.agent for task in pieces_from(owner, TASKS) if not (task and task.lacks("agent"))]
        return [*pieces_from(owner, kind), *(of_tasks if kind == AGENTS else ())]

    @property
    def optional_tasks(self) -> Sequence[Piece | None]:
        given = self.settings[TASKS]
        items = (each for each in given.items() if not each.is_certain) if isinstance(given, PythonNode) else ()
        return [piece_in(one, TASKS, self.owner) for each in items for one in possible_nodes(each)]

    def has_every(self, kind: str) -> bool:
        """Whether it is given `self.agents` or `self.tasks`, just as CrewAI has filled it."""
        code = self.owner and self.owner.code
        uses = [use for use in code.attributes.get(kind, ()) if not code.is_in_init(use)] if code else []
        member = code and len(uses) == 1 and uses[0].name == kind and code.member_around(uses[0])
        ends = uses[0].further if member and "crew" in member.decorators else []
        return [(end.how, end.name, end.call, end.is_inside) for end in ends] == [
            ("passed", kind, self.call.site, False)
        ]

    @cached_property
    def kickoffs(self) -> Sequence[Kickoff]:
        listed = self.settings["before_kickoff_callbacks"]
        hooks: list[Function | None] = [None] if listed.is_unknown else []
        hooks += (method_of(item) for item in possible_items(listed)) if isinstance(listed, PythonNode) else ()
        if self.owner:
            hooks += (each.function if each.is_method else None for each in self.owner.code.decorated("before_kickoff"))
        return kickoffs_of(self.call, hooks)


def crews_of(call: Call) -> list[PythonCrew]:
    known = call.file.derive(_crews)
    return known.get(call) or known.setdefault(call, [PythonCrew(call, owner) for owner in owners_of(call)])


def _crews(file: File) -> dict[Call, list[PythonCrew]]:
    return {}


def calls_making(kind: str, file: File) -> Iterator[Call]:
    word = CLASSES[kind].rpartition(".")[2]
    calls = calls_in(file) if word in file.text and not is_test(file) else ()
    return (call for call in calls if crewai_name(call) and kind_made_by(call) == kind and not call.is_off)


def crews_of_class(owner: ClassWithConfigs) -> list[PythonCrew]:
    calls = (call for file in owner.code.files for call in calls_making(CREW, file))
    return [crew for call in calls for crew in crews_of(call) if crew.owner is owner]


def crews_near(file: File) -> list[PythonCrew]:
    """Those that may have an agent or a task of a module: its own, and those of the modules that import it."""
    return file.derive(_crews_near)


def _crews_near(file: File) -> list[PythonCrew]:
    files = reachable([file], lambda each: importers_of(each) if each is file or "Crew(" not in each.text else ())
    return [crew for each in files for call in calls_making(CREW, each) for crew in crews_of(call)]
