"""Rules about how the methods of a crew class are called, and what they return."""

from __future__ import annotations

import re
from collections.abc import Iterator

from deflint.api import ERROR, WARNING, Edit, Fix, Place, Problem, near_miss, quote, rule
from deflint_rules.common.python.calls import Call, Use, calls_in
from deflint_rules.common.python.defined import class_called, class_of, function_around
from deflint_rules.common.python.imports import with_importers
from deflint_rules.common.python.running import Runs
from deflint_rules.common.standard import changed
from deflint_rules.crewai.analysis.braces import braces_in, filled_in
from deflint_rules.crewai.analysis.code.classes import CrewClass, Member
from deflint_rules.crewai.analysis.code.configs import ClassWithConfigs
from deflint_rules.crewai.analysis.code.crews import crews_of_class
from deflint_rules.crewai.analysis.code.kickoffs import KICKOFFS
from deflint_rules.crewai.analysis.framework import FRAMEWORK, crewai_name, kind_made_by, method_of
from deflint_rules.crewai.analysis.releases import is_before
from deflint_rules.crewai.data import CREW, KINDS, TASKS, history
from deflint_rules.crewai.definitions.base import CrewDefinition
from deflint_rules.crewai.definitions.python import ClassDefinition, CrewCall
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
    on=CrewDefinition,
    bad=changed(bakery(), '["bake"])', '["bake"], context=[self.plan])'),
    good=changed(bakery(), '["bake"])', '["bake"], context=[self.plan()])'),
    fixable=True,
)
def wrong_call(definition: CrewDefinition) -> Iterator[Problem]:
    """A method of a crew class is passed without being called, or a call in the class cannot work.

    `agent=`, `context=`, `agents=`, `tasks=` and `manager_agent=` need what a method returns: `self.baker()`.
    `self.agents` and `self.tasks` are lists. A crew starts with `Class().crew().kickoff()`, in any file.
    `Agent` and `Task` take keywords alone, and without `config=` they need every required one. `self.name` must exist.
    A class with a `@crew` method needs `@CrewBase`.
    Properties and callbacks are left alone, and in a method that may not run it is a warning.
    """
    yield from definition.tagged_problems.get("wrong-call", ())
    yield from _without_base(definition.call) if isinstance(definition, CrewCall) else ()
    if not isinstance(definition, ClassDefinition):
        return
    owner, code = definition.owner, definition.code
    for call in filter(None, (member.class_as_decorator for member in code.members.values())):
        made = crewai_name(call)
        yield Problem(
            call.given_at, f"{made} is a class, not a decorator", f"write @{made.lower()}, from crewai.project"
        )
    for name, uses in code.attributes.items():
        for use in (use for use in uses if use.how != "set"):
            yield from (*_uncalled(owner, name, use), *_called_data(owner, name, use), *_unknown(owner, name, use))
    for kind in KINDS if code.shows_all_members and not code.decorated("crew") else ():
        uses = [] if kind in code.members or code.sets(kind) else code.attributes.get(kind, [])
        for use in (use for use in uses[:1] if use.runs_with_its_function):
            problem = Problem(
                use.selectors[0].place, f"only a @crew method has self.{kind}", "put @crew above this method"
            )
            yield problem._replace(level=None if use.runs(FRAMEWORK.decorators) is Runs.ALWAYS else WARNING)
    calls = code.calls_of_users(r"kickoff|\.\w*crew\(") if code.shows_all_members else ()
    yield from filter(None, (_wrong_start(code, call) for call in calls))


def _without_base(call: Call) -> Iterator[Problem]:
    """For the crew of a `@crew` method in a class that the project makes, and that nothing makes a crew class."""
    method = function_around(call)
    own = method.owner if method and any(crewai_name(each) == "crew" for each in method.decorators) else None
    if not own or own.decorators or own.keywords or own.is_open or own.external_bases or len(own.lineage) > 1:
        return
    users = [file for file in with_importers(own.file) if own.name in file.text]
    if is_before(own.file, history.NEEDS_CREW_BASE) or any("CrewBase(" in file.text for file in users):
        return
    if any(class_called(each) == own and each.runs() for file in users for each in calls_in(file)):
        yield Problem(own.place, f"{quote(own.name)} has a @crew method, but no @CrewBase", "put @CrewBase above it")


def _given_as_object(use: Use) -> Iterator[tuple[Call, Use]]:
    """Each call that wants an agent or a task where it gets the value."""
    passed = (end for end in use.further if end.how == "passed" and end.name in _OBJECT_KEYWORDS)
    return ((end.call, end) for end in passed if end.call and kind_made_by(end.call) in (CREW, TASKS))


def _uncalled(owner: ClassWithConfigs, name: str, use: Use) -> Iterator[Problem]:
    member = owner.code.members.get(name)
    if not (member and member.function and member.is_method and (use.how, use.name) == ("get", name)):
        return
    for call, end in _given_as_object(use) if name not in KINDS and not owner.code.sets(name) else ():
        place = use.selectors[0].place
        needs_list = end.name in _LIST_KEYWORDS and not end.is_inside and member.decorators
        text = f"[{place.text}()]" if needs_list else f"{place.text}()"
        yield Problem(
            place,
            f"{quote(end.name)} is given the method {quote(name)}, not what it returns",
            f"call it: {text}",
            _replacement(place, text, safe=member.function.accepts()) if place.text.endswith(name) else None,
            level=owner.level_at(call),
        )


def _called_data(owner: ClassWithConfigs, name: str, use: Use) -> Iterator[Problem]:
    if name not in _GIVEN_BY_CREWAI or use.name != name or not use.call:
        return
    place, attribute, given = use.node.given_at, use.selectors[0].place.text, use.call.node
    own, around = owner.code.members.get(name), owner.code.member_around(use)
    # Before it runs a @crew method, CrewAI sets both attributes, which hides any method of the same name.
    if name in KINDS and (not own or (around and "crew" in around.decorators)):
        yield Problem(
            place,
            f"{quote(attribute)} is a list that CrewAI fills, so it cannot be called",
            f"rename your method {quote(name)}" if own else f"write {attribute}",
            Fix('Remove "()"', [Edit(place, attribute)], safe=True)
            if place.text == f"{attribute}()" and not own
            else None,
            level=owner.level_at(use),
        )
    elif name in _CONFIGS and 0 in given and 1 not in given and not (own and own.is_method):
        meant = f"{attribute}[{given[0].given_at.text}]"
        message = f"{quote(attribute)} is a mapping that CrewAI fills, so it cannot be called"
        fix = _replacement(place, meant, safe=len(given.entries()) == 1)
        yield Problem(place, message, f"write {meant}", fix, level=owner.level_at(use))


def _unknown(owner: ClassWithConfigs, name: str, use: Use) -> Iterator[Problem]:
    """CrewAI adds attributes of its own, so only a slip is reported, or a method that should make an agent or task."""
    code = owner.code
    if name in _GIVEN_BY_CREWAI or code.defined.defines(name) or _OF_THE_LOADER.fullmatch(name) or code.sets(name):
        return
    guess = near_miss(name, [*_GIVEN_BY_CREWAI, *code.members])
    is_builder = (use.how, use.name) == ("method", name) and any(_given_as_object(use))
    if not (guess or is_builder) or not code.shows_all_members or re.search(f"[\"']{name}[\"']", code.file.text):
        return
    if not any(each.how == "set" for each in code.attributes[name]) and not code.sets(name, *code.instantiators):
        place, message = use.selectors[0].place, f"{quote(code.name)} has no {quote(name)}"
        problem = Problem(place, message, "add that method, or call another", level=owner.level_at(use))
        if guess:
            meant = f"self.{guess.word}"
            fix = _replacement(place, meant, safe=guess.certain and guess.word in _GIVEN_BY_CREWAI)
            problem = problem._replace(help=f"did you mean {meant}?", fix=fix if "." in place.text else None)
        yield problem


def _replacement(at: Place, text: str, *, safe: bool) -> Fix:
    return Fix(f"Replace with {text}", [Edit(at, text)], safe)


def _wrong_start(code: CrewClass, call: Call) -> Problem | None:
    """For a call that leaves out a step of `Class().crew().kickoff()`."""
    name, is_kickoff = call.word, call.word in KICKOFFS
    if not (is_kickoff or (name.endswith("crew") and not call.node.value)) or not (receiver := call.receiver):
        return None
    member, method = code.members.get(name), method_of(receiver)
    if is_kickoff and method and (held := code.members.get(method.name)) and held.function == method and held.is_method:
        name, member, message = method.name, held, f"{quote(method.name)} is a method, and it is not called"
    elif class_of(receiver) != code.defined:
        return None
    elif is_kickoff and not member:
        message = f"{quote(code.name)} has no {quote(name)}; the crew that it builds does"
    elif not is_kickoff and receiver.kind == "class" and member and member.is_method and not member.is_static:
        message = f"{quote(name)} is called on the class {quote(code.name)}, not on an instance"
    else:
        return None
    is_probed = not call.runs_with_its_function and re.search("hasattr|AttributeError|TypeError", call.file.text)
    if is_probed or code.sets(name, call.file) or call.runs() is Runs.NEVER:
        return None
    builder = name if member else next((found.name for found in code.decorated("crew")), "crew")
    return Problem(call.given_at, message, f"start from {code.name}().{builder}()", because=code.files)


@rule(
    "crewai/missing-return",
    ERROR,
    on=ClassDefinition,
    bad=changed(bakery(), "return Task", "Task"),
    good=bakery(),
)
def missing_return(definition: ClassDefinition) -> Iterator[Problem]:
    """An `@agent`, `@task`, `@crew` or `@before_kickoff` method returns nothing, or a plain value.

    CrewAI crashes on the first three. What a `@before_kickoff` method returns replaces the inputs, so they are
    lost and no placeholder is filled: a warning.
    """
    owner = definition.owner
    for member in (member for member in definition.code.members.values() if member.is_method):
        made = next((name for decorator, name in _BUILDERS.items() if decorator in member.decorators), None)
        level = None if owner.is_certain and member in owner.running and not owner.is_taken_apart else WARNING
        returned = member.function.returns if member.function and made else []
        message = f"the method {quote(member.name)} returns nothing"
        if len(returned) == 1 and returned[0].is_set:
            message = f"the method {quote(member.name)} returns {returned[0].noun}"
            help = f"remove the comma after the {made}" if returned[0].kind == "tuple" else f"return the {made}"
            yield Problem(returned[0].given_at, message, help, level=level)
        elif not _returns_nothing(member):
            continue
        elif made:
            yield Problem(member.place, message, f"return the {made}", level=level)
        elif "before_kickoff" in member.decorators and member.is_own and _has_inputs(owner):
            message = f"{message}, so the inputs are lost and no placeholder is filled"
            yield Problem(member.place, message, "end it by returning the inputs", level=WARNING)


def _returns_nothing(member: Member) -> bool:
    method = member.function
    if not (method and member.decorators and member.is_method):
        return False
    return all(each.kind == "none" for each in method.returns) and bool(method.returns or method.may_fall_through)


def _has_inputs(owner: ClassWithConfigs) -> bool:
    crews = crews_of_class(owner)
    is_given = any(
        use.call and use.name in KICKOFFS and use.call.node.value for crew in crews for use in crew.call.uses
    )
    return is_given or any(brace.form == "plain" for crew in crews for brace in braces_in(filled_in(crew)))
