"""What a framework's package tells the engine: which files are its own, and what they define."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, TypeVar

from deflint.model.parts import Model
from deflint.model.validation import JsonSchema, Validation

if TYPE_CHECKING:
    from deflint.model.agents import AgentFacts
    from deflint.model.files import File
    from deflint.model.nodes import Node
    from deflint.model.parts import Part
    from deflint.model.problems import Problem
    from deflint.model.references import Reference
    from deflint.model.rules import Rule

P = TypeVar("P")


class Definition:
    """One thing that rules judge: an agent, a config, a skill. A dialect subclasses it for each kind."""

    dialect: ClassVar[str]
    kind: str

    def __init__(self, node: Node) -> None:
        self.node = node
        self.file = node.file

    def loads(self) -> Iterable[Definition]:
        """The definitions in other files that this one pulls in. They are checked along with it.

        Give the same object for the same thing (see `File.derive`), so that it is checked only once.
        """
        return ()

    def validate(self) -> Validation:
        """Check the shape, usually with `Schema.check`. Rules made by `tagged_rule` report the outcome."""
        return Validation()

    def refine(self, problem: Problem) -> Problem:
        """Reword a reader's or a schema's problem. Go by its `tag`, `subject` and `meant`, never by its words."""
        return problem

    def parts(self) -> Iterable[Part]:
        """Its prompts, models, endpoints, commands, credentials and tools. Absent ones may be given too."""
        return ()

    def parts_in_force(self) -> Iterable[Part]:
        """The models, and the endpoints and commands of models and MCP servers, as agents will get them.

        A policy judges these. They include what is inherited or unknown, and leave out what is overridden.
        """
        return self.parts()

    def agents(self) -> Iterable[AgentFacts]:
        """The agents that it defines, for the inventory."""
        return ()

    @cached_property
    def sound_parts(self) -> Sequence[Part]:
        """The parts that rules see: not the absent, the unknown, or those that the schema has faulted."""
        validation = self.validation
        return [part for part in self.parts() if part.is_sound(validation)]

    @cached_property
    def models_in_force(self) -> Sequence[Model]:
        """The models among the parts in force, for the several rules that judge them."""
        return [part for part in self.parts_in_force() if isinstance(part, Model)]

    def parts_of(self, kind: type[P]) -> Sequence[P]:
        """The sound parts of one class."""
        return self._parts_by_class.get(kind, ())

    @cached_property
    def _parts_by_class(self) -> Mapping[type, Sequence[Any]]:
        grouped: dict[type, list[Part]] = {}
        for part in self.sound_parts:
            for kind in type(part).__mro__[:-1]:
                grouped.setdefault(kind, []).append(part)
        return grouped

    @cached_property
    def validation(self) -> Validation:
        """The outcome of `validate`."""
        return self.validate()

    @cached_property
    def tagged_problems(self) -> Mapping[str, Sequence[Problem]]:
        """What the reader and `validate` found, by tag."""
        grouped: dict[str, list[Problem]] = {}
        for problem in map(self.refine, (*self.node.document.problems, *self.validation.problems)):
            grouped.setdefault(problem.tag, []).append(problem)
        return grouped

    def lacks(self, mapping: Node, key: Hashable) -> bool:
        """Whether a key is certainly absent or null, and not just misspelt."""
        entry = mapping[key]
        if not mapping.is_mapping or not mapping.is_complete or entry.is_set or entry.is_unknown:
            return False
        return not self.validation.is_misspelt(mapping, key) and not self.validation.is_faulty(entry)


class Flag(NamedTuple):
    """A command-line option of a dialect's own. Its value reaches the dialect's options under `name`."""

    name: str
    metavar: str
    help: str
    bare_value: str | None = None
    """The value when the option is given without one."""


class Dialect:
    """Every run imports every dialect, so a subclass imports its rules and schemas inside its methods."""

    name: ClassVar[str]
    """The first part of its rule ids, and the name of its table in the settings."""
    title: ClassVar[str]
    suffixes: ClassVar[tuple[str, ...]]
    """The extensions of the files to offer to `recognise`, in lower case."""
    kinds: ClassVar[tuple[str, ...]] = ("agent",)
    """The kinds of its definitions, the main one first."""
    options: ClassVar[Mapping[str, JsonSchema]] = MappingProxyType({})
    """The schema of each key of its settings table. `--target` sets the key `target`."""
    flags: ClassVar[Sequence[Flag]] = ()
    commands: ClassVar[Mapping[str, str]] = MappingProxyType({})
    """Extra subcommands, each as `module:attribute` of a click command."""

    def may_recognise(self, file: File) -> bool:
        """A first look, by the file's own path and text alone, that spares searches most files.

        It must be true of every file that `recognise` is true of.
        """
        return True

    def recognise(self, file: File) -> bool:
        """Whether the file is this dialect's. Most files are not: look at the text before parsing it."""
        raise NotImplementedError

    def load(self, file: File) -> Iterable[Definition]:
        """The definitions in a file that was recognised, or that the user assigned to this dialect."""
        raise NotImplementedError

    def dependents(self, file: File) -> Iterable[File]:
        """The recognised files that may load a named file, which can be of any type.

        From those, only problems that lie in the named file or list it under `because` are reported.
        """
        return ()

    def references(self, definition: Definition) -> Iterable[Reference]:
        """The names in a definition that stand for something else, for an editor to follow and complete."""
        return ()

    def rules(self) -> Sequence[Rule]:
        return ()

    def schemas(self) -> Mapping[str, Mapping[str, Any]]:
        """JSON Schemas for editors, by the name that `deflint schema` knows them under."""
        return {}
