"""Rules about how the methods of a crew class are called, and what they return."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from deflint.api import ERROR, WARNING, Edit, Fix, Place, Problem, near_miss, quote, quote_all, rule
from deflint_rules.common.standard import changed
from deflint_rules.crewai.analysis.braces import braces_in
from deflint_rules.crewai.analysis.code.inputs import KICKOFFS
from deflint_rules.crewai.analysis.code.members import Member
from deflint_rules.crewai.analysis.code.modules import Function, is_none
from deflint_rules.crewai.analysis.code.starts import Shortcut
from deflint_rules.crewai.analysis.code.usage import CONSTRUCTORS
from deflint_rules.crewai.analysis.index import index_of
from deflint_rules.crewai.data import KINDS, REQUIRED, TASKS
from deflint_rules.crewai.definitions import Crew
from deflint_rules.crewai.rules.examples import bakery

_LIST_KEYWORDS = ("context", "agents", "tasks")
_OBJECT_KEYWORDS = ("agent", "manager_agent", *_LIST_KEYWORDS)
_CONFIGS = tuple(f"{kind}_config" for kind in KINDS)
_GIVEN_BY_CREWAI = (*KINDS, *_CONFIGS)
_OF_THE_LOADER = re.compile(r"_.*|.*mcp.*|(?:load|map_all|original)_.*|base_directory|is_crew_class")
_BUILDERS = {"agent": "Agent", "task": "Task", "crew": "Crew"}


@rule(
    "crewai/wrong-call",
    ERROR,
    on=Crew,
    bad=changed(bakery(), '["bake"])', '["bake"], context=[self.plan])'),
    good=changed(bakery(), '["bake"])', '["bake"], context=[self.plan()])'),
    fixable=True,
)
def wrong_call(crew: Crew) -> Iterator[Problem]:
    """A method is passed without being called, or a call in a crew class cannot work.

    `agent=`, `context=`, `agents=`, `tasks=` and `manager_agent=` need what a method returns: `self.baker()`.
    `self.agents` and `self.tasks` are lists. A crew starts with `Class().crew().kickoff()`, in any file.
    `Agent` and `Task` take keywords alone, and without `config=` they need every required one. `self.name` must exist.
    Properties and callbacks are left alone, and in a method that may not run it is a warning.
    """
    for member in crew.code.members.values():
        if mark := member.class_as_mark:
            made = member.module.from_crewai(mark)
            message, help = f"{made} is a class, not a decorator", f"write @{made.lower()}, from crewai.project"
            yield Problem(member.module.place(mark), message, help)
        yield from _uncalled(crew, member)
        yield from _called_data(crew, member)
        yield from _unknown_attributes(crew, member)
        for kind in KINDS:
            for call in member.calls_of(*CONSTRUCTORS[kind]):
                if problem := _wrong_build(member, call, kind):
                    yield problem._replace(level=crew.level_at(member, call))
    shortcuts = index_of(crew.file).users(crew.code).shortcuts.get(crew.code.node, ())
    if shortcuts and crew.code.shows_all_members:
        yield from filter(None, (_wrong_start(crew, shortcut) for shortcut in shortcuts))


def _objects_given(member: Member) -> Iterator[tuple[ast.Call, ast.keyword, ast.expr]]:
    """Each expression that must be an agent or a task, with the call and the keyword that take it."""
    for call in member.calls_of("Crew", *CONSTRUCTORS[TASKS]):
        assert member.scope
        for given in (given for given in call.keywords if given.arg in _OBJECT_KEYWORDS):
            for node in member.items_of(given.value) or [given.value]:
                yield call, given, member.scope.value(node)


def _uncalled(crew: Crew, member: Member) -> Iterator[Problem]:
    for call, given, node in _objects_given(member):
        name = member.attribute_of_self(node) or ""
        method = crew.code.members.get(name)
        if method and method.is_method and name not in KINDS and not crew.code.sets(name):
            place = member.module.place(node)
            needs_list = given.arg in _LIST_KEYWORDS and node is given.value and method.marks
            text = f"[{place.text}()]" if needs_list else f"{place.text}()"
            fix = Fix(f"Replace with {text}", [Edit(place, text)], _takes_nothing(method))
            yield Problem(
                place,
                f"{quote(given.arg)} is given the method {quote(name)}, not what it returns",
                f"call it: {text}",
                fix if node.lineno == node.end_lineno else None,
                level=crew.level_at(member, call),
                because=crew.code.files,
            )


def _unknown_attributes(crew: Crew, member: Member) -> Iterator[Problem]:
    """CrewAI adds attributes of its own, so only a slip is reported, or a method that should make an agent or task."""
    known = [*_GIVEN_BY_CREWAI, *crew.code.members]
    for node in member.attributes:
        name = member.attribute_of_self(node)
        if not name or name in known or _OF_THE_LOADER.fullmatch(name) or crew.code.sets(name):
            continue
        guess = near_miss(name, known)
        is_builder = any(isinstance(call, ast.Call) and call.func is node for *_, call in _objects_given(member))
        if (guess or is_builder) and not _may_be_set(crew, name):
            place, message = member.module.place(node), f"{quote(crew.code.name)} has no {quote(name)}"
            problem = Problem(place, message, "add that method, or call another", level=crew.level_at(member, node))
            if guess:
                meant = f"{ast.unparse(node.value)}.{guess.word}"
                fix = _replacement(place, meant, safe=guess.certain and guess.word in _GIVEN_BY_CREWAI)
                problem = problem._replace(help=f"did you mean {meant}?", fix=fix if "." in place.text else None)
            yield problem


def _may_be_set(crew: Crew, name: str) -> bool:
    code = crew.code
    if not code.shows_all_members or re.search(rf"""["']{name}["']|\n[ \t]+{name} *:""", crew.file.text):
        return True
    stores = (node for each in code.members.values() for node in each.attributes if isinstance(node.ctx, ast.Store))
    users = index_of(crew.file).users(code).instantiators.get(code.node, ())
    return any(node.attr == name for node in stores) or code.sets(name, *users)


def _wrong_build(member: Member, call: ast.Call, kind: str) -> Problem | None:
    made, place = CONSTRUCTORS[kind][0], member.module.place
    given = {word.arg: word for word in call.keywords}
    if call.args and not isinstance(call.args[0], ast.Starred):
        at = place(call.args[0])
        problem = Problem(at, f"{made} takes keywords alone", f"write {quote(REQUIRED[kind][0] + '=')} and so on")
        if "config" in at.text and "config" not in given:
            fix = _replacement(at, f"config={at.text}", safe=False) if len(call.args) == 1 else None
            return problem._replace(help='write "config=" before it', fix=fix)
        return problem
    missing = [key for key in REQUIRED[kind] if key not in given]
    if call.args or not missing or given.keys() & {None, "config", "from_repository"}:
        return None
    for name, word in given.items():
        if guess := near_miss(name, ["config", *missing]):
            line = place(word)
            at = line.document.place(line.start, line.start + len(str(name)))
            fix = _replacement(at, guess.word, safe=guess.certain)
            return Problem(at, f"{made} has no argument {quote(name)}", f"did you mean {quote(guess.word)}?", fix)
    message = f"{made} is given no {quote_all(missing)}"
    return Problem(
        place(call.func), message, f'add what is missing, or pass an entry: config=self.{kind}_config["..."]'
    )


def _replacement(at: Place, text: str, *, safe: bool) -> Fix:
    return Fix(f"Replace with {text}", [Edit(at, text)], safe)


def _takes_nothing(method: Member) -> bool:
    return isinstance(method.node, ast.FunctionDef) and len(method.node.args.args) - len(method.node.args.defaults) < 2


def _called_data(crew: Crew, member: Member) -> Iterator[Problem]:
    for call in member.calls:
        name = member.attribute_of_self(call.func) or ""
        # Before it runs a @crew method, CrewAI sets both attributes, which hides any method of the same name.
        if name in KINDS and ("crew" in member.marks or name not in crew.code.members):
            place, attribute = member.module.place(call), member.module.place(call.func)
            is_bare = place.text == f"{attribute.text}()" and name not in crew.code.members
            yield Problem(
                place,
                f"{quote(attribute.text)} is a list that CrewAI fills, so it cannot be called",
                f"rename your method {quote(name)}" if name in crew.code.members else f"write {attribute.text}",
                Fix('Remove "()"', [Edit(place, attribute.text)], safe=True) if is_bare else None,
                level=crew.level_at(member, call),
            )
        elif name in _CONFIGS and len(call.args) == 1 and not getattr(crew.code.members.get(name), "is_method", False):
            place, attribute = member.module.place(call), member.module.place(call.func)
            meant = f"{attribute.text}[{member.module.place(call.args[0]).text}]"
            message = f"{quote(attribute.text)} is a mapping that CrewAI fills, so it cannot be called"
            fix = _replacement(place, meant, safe=not call.keywords)
            yield Problem(place, message, f"write {meant}", fix, level=crew.level_at(member, call))


def _wrong_start(crew: Crew, shortcut: Shortcut) -> Problem | None:
    code, name = crew.code, shortcut.member
    member = code.members.get(name)
    if code.sets(name, shortcut.place.document.file):
        return None
    if name in KICKOFFS and not member:
        message = f"{quote(code.name)} has no {quote(name)}; the crew that it builds does"
    elif not member or not member.is_method or name in KICKOFFS:
        return None
    elif not shortcut.is_called:
        message = f"{quote(name)} is a method, and it is not called"
    elif not member.is_static:
        message = f"{quote(name)} is called on the class {quote(code.name)}, not on an instance"
    else:
        return None
    builder = name if member else next((found.name for found in code.marked("crew")), "crew")
    return Problem(shortcut.place, message, f"start from {code.name}().{builder}()", because=code.files)


@rule(
    "crewai/missing-return",
    ERROR,
    on=Crew,
    bad=changed(bakery(), "return Task", "Task"),
    good=bakery(),
)
def missing_return(crew: Crew) -> Iterator[Problem]:
    """An `@agent`, `@task`, `@crew` or `@before_kickoff` method returns nothing.

    CrewAI crashes on the first three. What a `@before_kickoff` method returns replaces the inputs, so they are
    lost and no placeholder is filled: a warning.
    """
    for member in crew.code.members.values():
        if not member.marks or not _returns_nothing(member):
            continue
        assert isinstance(member.node, Function)
        message = f"the method {quote(member.name)} returns nothing"
        if made := next((name for mark, name in _BUILDERS.items() if mark in member.marks), None):
            level = crew.level_at(member, member.node.body[0])
            yield Problem(member.place, message, f"return the {made}", level=level, because=crew.code.files)
        elif "before_kickoff" in member.marks and member.is_own and _has_inputs(crew):
            message = f"{message}, so the inputs are lost and no placeholder is filled"
            yield Problem(member.place, message, "end it by returning the inputs", level=WARNING)


def _returns_nothing(member: Member) -> bool:
    if not member.scope or not member.is_method:
        return False
    is_empty = all(node.value is None or is_none(node.value) for node in member.scope.returns)
    return is_empty and not any(isinstance(node, ast.Raise) for node in getattr(member.node, "body", ()))


def _has_inputs(crew: Crew) -> bool:
    kickoffs = index_of(crew.file).users(crew.code).kickoffs.get(crew.code.node, ())
    return any(kickoff.inputs for kickoff in kickoffs) or any(form == "plain" for *_, form in braces_in(crew.plan))
