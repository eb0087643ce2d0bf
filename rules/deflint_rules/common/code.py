"""The parts by which a dialect says what has to be imported or installed before an agent can start."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from deflint.api import File, Part, Problem, Validation


@dataclass(eq=False, repr=False, kw_only=True)
class PythonCode(Part):
    """A module of the project that the framework imports. The node is the value that names it, or the module itself."""

    module: File
    name: str = ""
    """What the definition takes from it. The dialect's own rules report that name's absence."""
    imported: Sequence[str] = ()
    """What it imports from the framework, by dotted name."""
    undefined: Callable[[], Iterable[Problem]] = tuple
    """Finds the names that nothing binds in its calls of the framework."""
    unreadable: Callable[[], Iterable[Problem]] = tuple
    """Finds the files that those calls read, and that do not exist."""
    unoffered: Callable[[], Iterable[Problem]] = tuple
    """Finds what it, and the modules that it imports, ask of the framework that the project's release lacks."""
    judged: Callable[[Iterable[Problem]], Iterable[Problem]] = iter
    """Lowers or drops its problems if no agent may need it."""

    def is_sound(self, validation: Validation) -> bool:
        return self.module.is_file and self.module.suffix == ".py"


@dataclass(eq=False, repr=False, kw_only=True)
class Package(Part):
    """A value, such as a model's name, that works only with a package which the framework does not bring."""

    framework: str
    """The framework's own package, whose requirement marks the project."""
    any_of: Sequence[str]
    """The packages or extras that would do, the one to advise first: `crewai[anthropic]`, `anthropic`."""
    user: File
    """The file of the agent, from which its project is found."""
    judged: Callable[[Problem], Problem | None] | None = None
    """Lowers or drops the problem if the value may never be used."""

    def is_sound(self, validation: Validation) -> bool:
        return self.node.exists and not validation.is_faulty(self.node)
