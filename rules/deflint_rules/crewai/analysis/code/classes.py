"""A `@CrewBase` class: its members, inherited ones included, and the files that it loads."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from deflint.api import File, Place
from deflint_rules.common.python.calls import Call, Use, call_of, calls_in
from deflint_rules.common.python.defined import Class, Field, Function, class_called, classes_in, function_around
from deflint_rules.common.python.imports import is_test, with_importers
from deflint_rules.common.python.resolve import LIKELY
from deflint_rules.crewai.analysis.framework import crewai_name
from deflint_rules.crewai.data import KINDS
from deflint_rules.crewai.data.vendor import MARKS

_EMPTY_BASES = ("object", "abc.ABC", "typing.Generic")
_OTHER_TOOL_DECORATORS = ("crewai.tools", "crewai_tools", "langchain")
_INERT_DECORATORS = ("staticmethod", "classmethod", "property", "cached_property", "abstractmethod")
_LOADER_INTERNALS = (
    r"original_(?:agents|tasks)_config_path|\.base_directory\s*=|\.(?:load_yaml|load_configurations|_load_config)\s*="
)
_ADDS_MEMBERS = r"\bsetattr\(|\b__getattr__\b|\b__dict__\b|\b(?:locals|vars)\(\)"


class Member:
    """A method, a nested class or an attribute."""

    def __init__(self, name: str, defined: Function | Class | Field, *, is_own: bool) -> None:
        self.name = name
        self.is_own = is_own
        """False if it is inherited."""
        self.function = defined if isinstance(defined, Function) else None
        self.value = defined.default if isinstance(defined, Field) else None
        self.place = defined.place if isinstance(defined, Field) else defined.heading
        self.decorators: set[str] = set()
        """Those of `crewai.project`."""
        self.has_other_tool_decorator = False
        self.class_as_decorator: Call | None = None
        """The slip `@Task` for `@task`. It counts as that decorator, so that nothing else is blamed."""
        self.is_opaque = False
        """Whether unseen code makes or wraps it, so that it may have any decorator."""
        applied = [] if isinstance(defined, Field) else defined.decorators
        self.is_static = any(call.word in ("staticmethod", "classmethod") for call in applied)
        self._is_property = any(call.word.endswith("property") for call in applied)
        if made := self.value and call_of(self.value):
            self._note(made)
        elif self.value:
            self.is_opaque = self.value.kind in ("unknown", "external", "function", "class")
        for call in applied:
            if crewai_name(call) in ("Agent", "Task", "Crew"):
                self.class_as_decorator = call
                self.decorators.add(crewai_name(call).lower())
            self._note(call)

    def _note(self, call: Call) -> None:
        word = call.name.rpartition(".")[2] or call.word
        if word == "tool" and call.name.startswith(_OTHER_TOOL_DECORATORS):
            self.has_other_tool_decorator = True
        elif word in MARKS:
            self.decorators.add(word)
        elif word not in _INERT_DECORATORS and not call.name.startswith(("crewai.", "crewai_tools.")):
            self.is_opaque = True

    @property
    def is_method(self) -> bool:
        """Whether `self.name` is certainly a function, and not what one returns."""
        return bool(self.function) and not self.is_opaque and not self._is_property


class ConfigPath(NamedTuple):
    """What `agents_config` or `tasks_config` comes to."""

    file: File | None
    """None if it is unknown, or no path at all."""
    attribute: Member | None = None
    """None for the default path."""
    is_string: bool = True
    """False only if it is certainly something else, which CrewAI answers with an empty config."""


class CrewClass:
    def __init__(self, defined: Class, decorator: Call) -> None:
        self.defined = defined
        self.name, self.file, self.place = defined.name, defined.file, defined.heading
        self.lineage = defined.lineage
        self.files = list(dict.fromkeys(each.file for each in self.lineage))
        self.members: dict[str, Member] = {}
        for each in self.lineage:
            named: dict[str, Function | Class | Field] = {
                name: field for name, field in each.own_fields() if field.default
            }
            named |= {**each.classes, **each.methods}
            found = (Member(*pair, is_own=each == defined) for pair in named.items())
            for member in sorted(found, key=lambda member: member.place.start):
                self.members.setdefault(member.name, member)
        self.loads_as_usual = (
            bool(crewai_name(decorator))
            and len(defined.decorators) == 1
            and not defined.is_open
            and all(base in _EMPTY_BASES for base in defined.external_bases)
            and all(each.is_plain for each in self.lineage)
            and not any(re.search(_LOADER_INTERNALS, file.text) for file in self.files)
            and not is_test(self.file)
        )
        """Whether nothing unseen can change which files it loads, or how."""
        self.paths = {kind: self._path(kind) for kind in KINDS}

    def _path(self, kind: str) -> ConfigPath:
        folder, attribute = self.file.parent, self.members.get(f"{kind}_config")
        if attribute is None:
            return ConfigPath(folder.join(f"config/{kind}.yaml"))
        value = attribute.value
        if value and (text := value.path_text) is not None:
            # A backslash separates folders on Windows, where such a crew works.
            return ConfigPath(folder.join(text.replace("\\", "/")), attribute, value.kind == "text")
        return ConfigPath(None, attribute, not value or value.is_unknown)

    def annotated_path(self, kind: str) -> tuple[Place, Place] | None:
        """The name and the path in `agents_config: "team.yaml"`, unless that is the file in use anyway."""
        field = dict(self.defined.own_fields()).get(f"{kind}_config")
        if field and field.annotation and not field.default:
            path = field.annotation.given_at
            text = path.text.strip("\"'")
            if text != path.text and text.endswith((".yaml", ".yml")):
                return (field.place, path) if self.file.parent.join(text) != self.paths[kind].file else None
        return None

    @cached_property
    def shows_all_members(self) -> bool:
        is_patched = re.search(rf"{_ADDS_MEMBERS}|(?m:^)[ \t]*+{self.name}\.\w++[ \t]*=(?!=)", self.file.text)
        setup = (member := self.members.get("__init__")) and member.function
        decorates = setup and any(crewai_name(call) in MARKS for call in setup.calls)
        return self.loads_as_usual and len(self.files) == 1 and not is_patched and not decorates

    def decorated(self, decorator: str) -> list[Member]:
        return [member for member in self.members.values() if decorator in member.decorators]

    def has(self, name: object, decorator: str) -> bool:
        return isinstance(name, str) and name in self.members and decorator in self.members[name].decorators

    def member_around(self, code: Call | Use) -> Member | None:
        function = function_around(code)
        member = self.members.get(function.name) if function else None
        return member if member and member.function == function else None

    @cached_property
    def attributes(self) -> dict[str, list[Use]]:
        """Each `self.name` in its methods, by that name."""
        found: dict[str, list[Use]] = {}
        for use in (use for each in self.lineage for use in each.uses_of_self):
            if use.selectors and use.is_certain and use.selectors[0].place.text.startswith("self"):
                found.setdefault(use.selectors[0].text or "", []).append(use)
        return found

    def is_in_init(self, use: Use) -> bool:
        """CrewAI sets its own attributes once `__init__` has run."""
        return bool((function := function_around(use)) and function.name == "__init__")

    def module_binds(self, name: str) -> bool:
        return name in LIKELY.names(self.file)

    def sets(self, attribute: str, *others: File) -> bool:
        """Whether its files, or these others, assign to an attribute of this name."""
        return any(attribute in file.derive(_set_attributes) for file in (*self.files, *others))

    @cached_property
    def users(self) -> list[File]:
        """The files that may use it, its own first."""
        return [file for file in with_importers(self.file) if self.name in file.text]

    def calls_of_users(self, pattern: str) -> Iterator[Call]:
        """Only the files whose text has the pattern are parsed."""
        return (call for file in self.users if re.search(pattern, file.text) for call in calls_in(file))

    @cached_property
    def is_subclassed(self) -> bool:
        """Then it may never be instantiated itself, and its subclasses can add members and change paths."""
        pattern = rf"class\s++\w++\s*+\([^()]*{self.name}|{self.name}\s++as\b"
        classes = (each for file in self.users if re.search(pattern, file.text) for each in classes_in(file))
        return any(self.defined in each.lineage[1:] for each in classes)

    @cached_property
    def instantiators(self) -> list[File]:
        calls = self.calls_of_users(rf"{self.name}\(")
        return [*dict.fromkeys(call.file for call in calls if class_called(call) == self.defined)]


def _set_attributes(file: File) -> set[str]:
    return set(re.findall(r"\.(\w++)[ \t]*+(?::[\w.\[\], |]++)?=(?!=)", file.text))


def crew_classes_in(file: File) -> list[CrewClass]:
    return file.real.derive(_crew_classes) if "CrewBase" in file.text else []


def _crew_classes(file: File) -> list[CrewClass]:
    pairs = ((each, decorator) for each in classes_in(file) for decorator in each.decorators)
    return [CrewClass(each, call) for each, call in pairs if "CrewBase" in (call.word, crewai_name(call))]
