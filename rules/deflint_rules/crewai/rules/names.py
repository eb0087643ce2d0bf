"""Rules about the names in entries, which resolve against the class's decorated members."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

from deflint.api import ERROR, WARNING, Fix, Node, Problem, near_miss, quote, quote_all, replace_value, rule, suggest
from deflint_rules.common.guesses import did_you_mean, unknown_name
from deflint_rules.common.naming import repeats
from deflint_rules.common.standard import changed
from deflint_rules.crewai.analysis.code.classes import Member
from deflint_rules.crewai.analysis.code.configs import ClassWithConfigs, MemberName, member_names
from deflint_rules.crewai.analysis.code.index import index_of
from deflint_rules.crewai.analysis.declared.names import unknown_names
from deflint_rules.crewai.analysis.declared.tools import name_problem
from deflint_rules.crewai.analysis.releases import is_before
from deflint_rules.crewai.analysis.structure import is_group, with_article
from deflint_rules.crewai.data import AGENTS, SYNTAX, TASKS, history
from deflint_rules.crewai.definitions.base import CrewDefinition
from deflint_rules.crewai.definitions.configs import TasksFile
from deflint_rules.crewai.definitions.python import ClassDefinition
from deflint_rules.crewai.recognition import agents_beside
from deflint_rules.crewai.rules.examples import BAKER, bakery
from deflint_rules.crewai.shapes import MODEL_KEYS

_MAX_LISTED = 8
_KIND_OF = {"agent": AGENTS, "task": TASKS}


@rule(
    "crewai/unknown-name",
    ERROR,
    on=CrewDefinition,
    bad=bakery(bake="  context: [plans]\n"),
    good=bakery(bake="  context: [plan]\n"),
    fixable=True,
)
def unknown_member(definition: CrewDefinition) -> Iterator[Problem]:
    """An agent, context task, tool, output class or callback is not one that the crew has.

    In a YAML crew, CrewAI matches these names to decorated members of the class, never to YAML keys, and it does so
    in unused entries too. It is a warning if the class may have members that cannot be seen, and for an `llm` that
    nearly names an `@llm` method or names a variable or a method without that decorator.

    In a JSON crew, `agent` is an item of `agents` and `context` lists the `name`s of tasks. A tool is `custom:x` for
    `tools/x.py`, or a class of `crewai_tools`. That package grows, so a name that may be new there is a warning.
    """
    yield from _unknown_members(definition.owner) if isinstance(definition, ClassDefinition) else ()
    for crew in definition.declared_crews:
        yield from (crew.blame(problem, *crew.by_name.values()) for problem in unknown_names(crew))
    for entry in definition.declared:
        problems = (name_problem(item, entry.root) for item in entry.node["tools"].items())
        yield from map(entry.blame, filter(None, problems))


def _unknown_members(crew: ClassWithConfigs) -> Iterator[Problem]:
    is_sure = crew.is_certain and crew.code.shows_all_members
    for reference in crew.names:
        member = crew.code.members.get(reference.name)
        if not member or not (reference.decorator in member.decorators or (member.is_opaque and not member.decorators)):
            problem = _unresolved(crew, reference, member)._replace(because=crew.code.files)
            doubt = f"{problem.message}, as far as can be seen"
            yield problem if is_sure else problem._replace(message=doubt, level=WARNING)
    yield from _unknown_models(crew)


def _unknown_models(crew: ClassWithConfigs) -> Iterator[Problem]:
    code = crew.code
    models = [member.name for member in code.decorated("llm")]
    for entry, key in product(crew.entries(AGENTS), MODEL_KEYS):
        node, name = entry[key], entry[key].text or ""
        if name in models or not name.isidentifier() or is_before(crew.file, history.TAKES_MODEL_NAMES[key]):
            continue
        message = f"{node.shown} is not an @llm method, so it is taken for the name of a model"
        problem = unknown_name(Problem(node, message, level=WARNING, because=code.files), models, is_legal=True)
        member = code.members.get(name)
        if problem.meant:
            yield problem
        elif all(key in build.keywords for build in crew.usage[AGENTS].builds.get(str(entry.key), ())):
            continue
        elif member and member.is_method:
            help = "mark that method with @llm, from crewai.project"
            yield problem._replace(help=help, related=[(member.place, "defined here")])
        elif (member and not member.function) or code.sets(name) or code.module_binds(name):
            yield problem._replace(help=f'return it from an @llm method of that name, or pass "{key}=" to Agent')


def _unresolved(crew: ClassWithConfigs, reference: MemberName, member: Member | None) -> Problem:
    name, decorator = reference.name, reference.decorator
    noun = "class" if decorator.startswith("output") else "method"
    message = f"{quote(name)} is not {with_article(decorator)} {noun} of the crew class"
    related = [(member.place, "defined here") if member else (crew.code.place, "this class loads the file")]
    holder = reference.node.path[0] if decorator == "task" else None
    known = [other.name for other in crew.code.decorated(decorator) if other.name != holder]
    help, fix = f"add {with_article(decorator)} {noun} of that name to {crew.code.name}", None
    if member and member.has_other_tool_decorator:
        help = 'its decorator is another "tool"; use the one from crewai.project, on a method that returns the tool'
    elif member and not member.decorators:
        help = f"mark it with @{decorator}, from crewai.project"
    elif member:
        help = f"it is marked @{min(member.decorators)}, and this key needs {with_article(decorator)} {noun}"
    elif name.strip() in known:
        help = f"write it on the line of its key, without the line break or spaces: {name.strip()}"
        fix = _replace(reference, name.strip())
    elif builder := _builder_of(crew, reference):
        help = f"that is the entry's key; name the method that builds it: {quote(builder)}"
        if is_slip := bool(near_miss(builder, [name])):
            help = f"the method that builds this entry is spelt {quote(builder)}; make the two agree"
        fix = _replace(reference, builder, safe=not is_slip)
    elif not _is_entry(crew, reference) and (guess := suggest(name, known)):
        problem = did_you_mean(Problem(reference.at, message, related=related), guess)
        return problem._replace(fix=None) if reference.is_key else problem
    elif 0 < len(known) <= _MAX_LISTED:
        help = f"use {quote_all(known)}, or {help}"
    elif decorator == "tool":
        help = f'{help}, or remove "tools" here and pass the tools in Python'
    return Problem(reference.at, message, help, fix, related)


def _is_entry(crew: ClassWithConfigs, reference: MemberName) -> bool:
    root = crew.roots.get(_KIND_OF.get(reference.decorator, ""))
    return root is not None and reference.name in root


def _builder_of(crew: ClassWithConfigs, reference: MemberName) -> str | None:
    usage = crew.usage.get(_KIND_OF.get(reference.decorator, ""))
    builds = usage.builds.get(reference.name, []) if usage else []
    return (
        member.name
        if len(builds) == 1 and (member := builds[0].member) and reference.decorator in member.decorators
        else None
    )


def _replace(reference: MemberName, name: str, *, safe: bool = True) -> Fix | None:
    return None if reference.is_key else replace_value(reference.node, name, safe=safe)


def _without_class(extra: str) -> dict[str, str]:
    return {name: text for name, text in bakery(bake=extra).items() if name != "crew.py"}


@rule(
    "crewai/unknown-entry",
    WARNING,
    on=TasksFile,
    bad=_without_class("  context: [plans]\n"),
    good=_without_class("  context: [plan]\n"),
    fixable=True,
)
def unknown_entry(config: TasksFile) -> Iterator[Problem]:
    """In a tasks file that no `@CrewBase` class loads, an agent or a context task is not an entry.

    The project's own code decides what these names mean, and that is nearly always a key of this file or of
    the agents file beside it. A name that the project's Python spells out is accepted.
    """
    if config.classes:
        return
    roots = {"task": config.node}
    if agents := agents_beside(config.file):
        roots["agent"] = agents.read(SYNTAX).root
    known = {decorator: _names_in(root) for decorator, root in roots.items()}
    for reference in (found for entry in config.entries for found in member_names(entry, TASKS)):
        name, names = reference.name.strip(), known.get(reference.decorator)
        if names and name not in names and not reference.is_key and not index_of(config.file).quotes(name):
            root = roots[reference.decorator]
            message = f"{quote(root.file.name)} has no entry {quote(name)}"
            problem = Problem(reference.at, message, "add it to that file", because=[root.file])
            yield unknown_name(problem, [entry.key for entry in root.entries()], name=name)


def _names_in(root: Node) -> set[object]:
    """Whatever a loader may know the entries by. Empty if the file is laid out in some other way."""
    grouped = (member for entry in root.entries() if is_group(entry) for member in entry.entries() or entry.items())
    named = [*root.entries(), *grouped]
    entries = [entry for entry in named if "role" in entry or "description" in entry]
    labels = {(entry[key].text or "").strip() for entry in entries for key in ("role", "name", "id")}
    return {*labels, *(entry.key for entry in named)} if entries else set()


_SECOND_AGENT = (
    '    @agent\n    def buyer(self):\n        return Agent(config=self.agents_config["buyer"])\n\n    @task'
)


@rule(
    "crewai/duplicate-role",
    WARNING,
    on=CrewDefinition,
    bad=changed(bakery(baker=BAKER.replace("baker", "buyer")), "    @task", _SECOND_AGENT),
    good=changed(bakery(baker=BAKER.replace("aker", "uyer")), "    @task", _SECOND_AGENT),
)
def duplicate_role(definition: CrewDefinition) -> Iterator[Problem]:
    """Two agents of a crew have the same role.

    CrewAI tells agents apart by role: only the first enters `self.agents`, and delegation cannot reach the other.
    Agents that no list in `agents=` holds together are left alone.
    """
    for crew in definition.crews:
        is_one_file = len({agent["role"].file for agent in crew.agents}) == 1
        agents = sorted(crew.agents, key=lambda agent: agent["role"].place.start) if is_one_file else crew.agents
        roles = {agent["role"]: agent for agent in agents}
        for role, first in repeats(roles):
            if (role.file, role.place.start) == (first.file, first.place.start):
                continue
            message = f"the agent {quote(roles[role].name)} has the same role as {quote(roles[first].name)}"
            related = [(first, "first used here")]
            problem = Problem(role, message, "give each agent a role of its own", related=related, level=WARNING)
            yield crew.blame(problem, roles[role], roles[first])
