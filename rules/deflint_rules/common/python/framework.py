"""What a dialect tells the Python reader about its framework, and the definitions that it gets in return."""

# ruff: noqa: B019 - a framework lasts as long as the process, so a cache keeps nothing alive.

from __future__ import annotations

import ast
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from typing import ClassVar

from deflint.api import ERROR, PYTHON, WARNING, AgentFacts, Definition, File, Node, Part, Problem, Rule, Validation
from deflint_rules.common.code import PythonCode
from deflint_rules.common.doubt import as_warning
from deflint_rules.common.python.calls import Call, Use, call_of, calls_in
from deflint_rules.common.python.defined import class_called, class_of, classes_in
from deflint_rules.common.python.importing import modules_behind, scripts_at_odds
from deflint_rules.common.python.imports import is_test
from deflint_rules.common.python.leftovers import is_named, why_unused
from deflint_rules.common.python.mentions import modules_using
from deflint_rules.common.python.nodes import PythonNode
from deflint_rules.common.python.offered import unoffered
from deflint_rules.common.python.parts import credentials_of
from deflint_rules.common.python.recognition import imported_from, is_below
from deflint_rules.common.python.releases import Table
from deflint_rules.common.python.resolve import path_of
from deflint_rules.common.python.running import Runs
from deflint_rules.common.python.scopes import module_of
from deflint_rules.common.python.undefined import argument_problems, file_problems


@dataclass(frozen=True, eq=False)
class Framework:
    title: str
    modules: tuple[str, ...]
    """Its import paths."""
    tables: Sequence[Table] = ()
    decorators: Sequence[str] = ()
    """The dotted names, in each spelling, of the decorators whose functions it is certain to run."""
    results: Mapping[str, str] = field(default_factory=dict)
    """For its functions and methods that make one of its objects, the class of that object. All names are canonical."""
    replaced: Mapping[str, str] = field(default_factory=dict)
    """For a module or a name that is gone, as it was imported, the dotted name to use or a help text."""

    @cache
    def table_of(self, name: str) -> Table | None:
        return next((table for table in self.tables if table.covers(name)), None)

    @cache
    def canonical(self, name: str) -> str:
        """One name for all the aliases of a class, a function or a method."""
        return table.canonical(name) if (table := self.table_of(name)) else name

    @cache
    def called(self, name: str) -> str:
        """As `canonical`, and for the method at the end of a chain, by the class that `results` gives it."""
        owner, _, word = name.rpartition(".")
        made = self.results.get(self.called(owner)) if "." in owner else None
        return self.canonical(f"{made}.{word}" if made else name)

    def classes_of(self, value: Node) -> frozenset[str] | None:
        """The canonical names of a class, or an instance's class, and its ancestors. None if they are unknown."""
        if not isinstance(value, PythonNode):
            return None
        if own := class_of(value):
            bases = [self._ancestors(name) for name in own.external_bases]
            return None if own.is_open or None in bases else frozenset().union(*filter(None, bases))
        name = self.called(value.name)
        return self._ancestors(self.results.get(name, name) if value.kind == "instance" else name)

    @cache
    def _ancestors(self, name: str) -> frozenset[str] | None:
        # Not an enum, whose members may be text, nor what makes a type when it is called.
        if name in ("object", "abc.ABC", "typing.Generic", "typing.Protocol", "pydantic.BaseModel"):
            return frozenset([name])
        word = name.rpartition(".")[2]
        if not (word[:1].isupper() and is_below(name, self.modules)):
            return None
        table = self.table_of(name)
        if table is None:
            return None if self.tables else frozenset([name])
        found = table.ancestors(name)
        others = (
            each.ancestors(one) for one in found for each in self.tables if each is not table and each.covers(one)
        )
        return found.union(*others) if table.is_class(name) else None

    def is_a(self, value: Node, *classes: str) -> bool | None:
        """Whether a value is an instance of one of some classes, by canonical name. None if that is not known."""
        if not isinstance(value, PythonNode) or value.kind not in ("instance", "external", "unknown"):
            return False
        own = class_of(value)
        if own and any(self._derives(name, classes) for name in own.external_bases):
            return True
        found = self.classes_of(value)
        return None if found is None else value.kind == "instance" and not found.isdisjoint(classes)

    def _derives(self, name: str, classes: Iterable[str]) -> bool:
        return not (self._ancestors(name) or frozenset()).isdisjoint(classes)

    def made(self, value: Node, *classes: str) -> Call | None:
        """The call that makes a value, if that is certainly an instance of one of the classes."""
        return call_of(value) if self.is_a(value, *classes) else None

    def calls_in(self, file: File) -> list[Call]:
        """Those of its classes, functions and methods, and of the project's subclasses."""
        return file.derive(self._calls_in)

    def _calls_in(self, file: File) -> list[Call]:
        return [call for call in calls_in(file) if is_below(call.name, self.modules)]

    def judged(self, problem: Problem, cause: Call | Use, *, is_error: bool = True) -> Problem | None:
        """A problem that some code causes: as a warning if that code may not run, and None if it does not."""
        state = cause.runs(self.decorators)
        file = cause.file if isinstance(cause, Call) else cause.found.step.frame.module.file
        # In a module of factories, a caller may lie outside the project. Beside code that runs, it is left over.
        if state is Runs.NEVER or (state is Runs.UNUSED and self._has_running_code(file)):
            return None
        if not is_error or (problem.level or ERROR) != ERROR:
            return problem
        if state is Runs.ALWAYS:
            return _unless_unused(problem, [file, *cause.callers][-1] if isinstance(cause, Call) else file)
        return as_warning(problem, "nothing is seen to call this" if state is Runs.UNUSED else "this code may not run")

    def unoffered(self, file: File) -> list[Problem]:
        return list(unoffered(file, self))

    def _has_running_code(self, file: File) -> bool:
        kept = module_of(file).kept
        if self not in kept:
            calls = (call for call in self.calls_in(file) if isinstance(call.at, ast.Call))
            kept[self] = any(call.runs(self.decorators) >= Runs.MAYBE for call in calls)
        return bool(kept[self])


def _unless_unused(error: Problem, file: File) -> Problem:
    return as_warning(error, reason) if (reason := why_unused(file)) else error


class PythonDefinition(Definition):
    framework: ClassVar[Framework]

    @cached_property
    def tagged_problems(self) -> Mapping[str, Sequence[Problem]]:
        """Without the reader's, which `common/invalid-python` reports for all dialects."""
        grouped: dict[str, list[Problem]] = {}
        for problem in map(self.refine, self.validation.problems):
            grouped.setdefault(problem.tag, []).append(problem)
        return grouped

    @cached_property
    def is_test(self) -> bool:
        return is_test(self.file)

    def as_run(self, problem: Problem, rule: Rule) -> Problem | None:
        """What a rule finds, dropped or lowered unless that code is certain to run."""
        return self._as_run(rule, problem._replace(because=problem.because or modules_behind(self.file)))

    def _as_run(self, rule: Rule, problem: Problem) -> Problem | None:
        return _unless_unused(problem, self.file) if (problem.level or rule.level) == ERROR else problem


class PythonFile(PythonDefinition):
    """A module that imports the framework."""

    kind = "module"

    def __init__(self, file: File) -> None:
        super().__init__(file.read(PYTHON).root)
        self.made_elsewhere: list[Made] = []
        """The calls of its subclasses, and of the classes that it passes on, in modules that import only it."""

    def loads(self) -> Iterable[Definition]:
        return self.made_elsewhere

    @property
    def calls(self) -> list[Call]:
        return self.framework.calls_in(self.file)

    def parts(self) -> Iterable[Part]:
        """A test has none: its keys are made up, and a vendor's token is found in the text of any file."""
        if not self.is_test:
            yield from credentials_of(self.file)
            yield PythonCode(
                self.node,
                module=self.file,
                imported=imported_from(self.file, self.framework.modules),
                undefined=partial(self._in_calls, argument_problems),
                unreadable=partial(self._in_calls, file_problems),
                unoffered=self._unoffered,
                judged=self._if_needed,
            )
            for script in (each for each in scripts_at_odds(self.file) if not each.project.dialect_of(each)):
                yield PythonCode(self.node, module=script, judged=partial(self._asked_by, script))

    def _asked_by(self, script: File, problems: Iterable[Problem]) -> Iterator[Problem]:
        """Of a script that starts its agents, only what that imports from this module. A definition reports its own."""
        own = (each for each in problems if each.at.document.file is script.real and self.file.real in each.because)
        return (_unless_unused(problem, script) for problem in own if not is_named(script))

    def _unoffered(self) -> Iterator[Problem]:
        return (problem for each in modules_behind(self.file) for problem in each.derive(self.framework.unoffered))

    def _if_needed(self, problems: Iterable[Problem]) -> Iterator[Problem]:
        """An unused module does not answer for one that a program needs."""
        for problem in problems:
            if not why_unused(self.file) or why_unused(problem.at.document.file):
                yield problem if problem.level == WARNING else _unless_unused(problem, self.file)

    def _in_calls(self, find: Callable[[Call], Iterable[Problem]]) -> Iterator[Problem]:
        for call in self.calls:
            yield from filter(None, (self.framework.judged(problem, call) for problem in find(call)))


class Made(PythonDefinition):
    """One call of a framework's class or function. Its node holds the arguments.

    A call is judged as it is written, and again with each caller's arguments, or else for each item of its loop.
    Only the first is listed in the inventory.
    """

    positional: ClassVar[Sequence[str]] = ()
    node: PythonNode

    def __init__(self, call: Call) -> None:
        super().__init__(call.bind(*self.positional))
        self.call = call

    def held(self) -> Iterable[Part]:
        """Its prompts, models, tools, endpoints and commands."""
        return ()

    def facts(self) -> Iterable[AgentFacts]:
        return ()

    @cached_property
    def is_live(self) -> bool:
        return not (self.is_test or self.call.is_off)

    @cached_property
    def held_parts(self) -> list[Part]:
        return list(self.held()) if self.is_live else []

    def parts(self) -> Iterable[Part]:
        return self.held_parts

    def parts_in_force(self) -> Iterable[Part]:
        return self.held_parts if self.call.site is self.call else ()

    def agents(self) -> Iterable[AgentFacts]:
        return self.facts() if self.is_live and self.call.site is self.call else ()

    def loads(self) -> Iterable[Definition]:
        return self.variants

    @cached_property
    def variants(self) -> list[Made]:
        if not (self.is_live and self.call.site is self.call):
            return []
        return [type(self)(call) for call in self.call.variants or self.call.sure_turns]

    def validate(self) -> Validation:
        validation = Validation()
        for problem in self.shape_problems() if self.is_live else ():
            at = problem.at if isinstance(problem.at, Node) else self.node[problem.subject]
            validation.add(problem, at, problem.meant if problem.tag == "unknown-key" else None)
        return validation

    def shape_problems(self) -> Iterable[Problem]:
        """Tagged problems, such as those of `checks`."""
        return ()

    def _as_run(self, rule: Rule, problem: Problem) -> Problem | None:
        call = self.call
        if call.site is not call and _identity(problem) in map(_identity, rule.check(type(self)(call.site))):
            return None
        problem = problem._replace(because=(*problem.because, *call.callers))
        return self.framework.judged(problem, call, is_error=(problem.level or rule.level) == ERROR)


def definitions_in(
    file: File, whole: type[PythonFile], kinds: Mapping[str, type[Made]], otherwise: type[Made] | None = None
) -> list[Definition]:
    """The file, then one for each call whose canonical name, or the nearest ancestor's, is among `kinds`."""
    framework, module = whole.framework, whole(file)

    def kind_of(name: str) -> type[Made] | None:
        ancestors = table.ancestors(name) if (table := framework.table_of(name)) else frozenset()
        return kinds.get(name) or kinds.get(next(filter(ancestors.__contains__, kinds), ""))

    def made_in(each: File) -> Iterator[Made]:
        for call in framework.calls_in(each):
            name = framework.called(call.name)
            table = framework.table_of(name) if otherwise else None
            kind = kind_of(name) or (otherwise if table and table.is_callable(name) else None)
            # A class with its own `__init__` makes the call there.
            if kind and not ((own := class_called(call)) and call.word != "__init__" and own.defines("__init__")):
                yield kind(call)

    if is_test(file):
        return [module]
    for name, origin in _offered_by(file, framework):
        if kind_of(framework.canonical(origin)):
            users = (each.file for each in modules_using(module_of(file), name))
            others = (each for each in users if not imported_from(each, framework.modules))
            module.made_elsewhere += (made for each in others for made in made_in(each))
    return [module, *made_in(file)]


def _offered_by(file: File, framework: Framework) -> Iterator[tuple[str, str]]:
    """A module's subclasses, and the names that it imports but does not use, each with the external class."""
    module = module_of(file)
    yield from ((own.name, own.base) for own in classes_in(file) if is_below(own.base, framework.modules))
    for alias in module.nodes[ast.alias]:
        name, path = alias.asname or alias.name, path_of(module, alias)
        if name not in module.reads and is_below(path, framework.modules):
            yield name, f"{path}.{alias.name}"


def _identity(problem: Problem) -> tuple[object, ...]:
    place = problem.at.place if isinstance(problem.at, Node) else problem.at
    return place.document.file, place.start, problem.message
