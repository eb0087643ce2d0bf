"""Rules about the names in entries, which resolve against the class's decorated members."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

from deflint.api import ERROR, WARNING, Fix, Node, Problem, near_miss, quote, quote_all, replace_value, rule, suggest
from deflint_rules.common.guesses import did_you_mean, unknown_name
from deflint_rules.common.naming import repeats
from deflint_rules.common.standard import changed
from deflint_rules.crewai.analysis.code.members import Member
from deflint_rules.crewai.analysis.crews import Reference, references
from deflint_rules.crewai.analysis.declared.names import unknown_names
from deflint_rules.crewai.analysis.declared.tools import name_problem
from deflint_rules.crewai.analysis.index import index_of
from deflint_rules.crewai.analysis.releases import is_before
from deflint_rules.crewai.analysis.structure import is_group, marked
from deflint_rules.crewai.data import AGENTS, SYNTAX, TASKS, history
from deflint_rules.crewai.definitions import Crew, TasksFile
from deflint_rules.crewai.definitions.base import Subject
from deflint_rules.crewai.recognition import agents_beside
from deflint_rules.crewai.rules.examples import BAKER, bakery
from deflint_rules.crewai.shapes import MODEL_KEYS

_MAX_LISTED = 8
_KIND_OF_MARK = {"agent": AGENTS, "task": TASKS}


@rule(
    "crewai/unknown-name",
    ERROR,
    on=Subject,
    bad=bakery(bake="  context: [plans]\n"),
    good=bakery(bake="  context: [plan]\n"),
    fixable=True,
)
def unknown_member(subject: Subject) -> Iterator[Problem]:
    """An agent, context task, tool, output class or callback is not one that the crew has.

    In a YAML crew, CrewAI matches these names to decorated members of the class, never to YAML keys, and it does so
    in unused entries too. It is a warning if the class may have members that cannot be seen, and for an `llm` that
    nearly names an `@llm` method or names a variable or a method without that mark.

    In a JSON crew, `agent` is an item of `agents` and `context` lists the `name`s of tasks. A tool is `custom:x` for
    `tools/x.py`, or a class of `crewai_tools`. That package grows, so a name that may be new there is a warning.
    """
    yield from _unknown_members(subject) if isinstance(subject, Crew) else ()
    for team in subject.teams:
        yield from map(team.blame, unknown_names(team))
    for entry in subject.declared:
        problems = (name_problem(item, entry.root) for item in entry.node["tools"].items())
        yield from map(entry.blame, filter(None, problems))


def _unknown_members(crew: Crew) -> Iterator[Problem]:
    is_sure = crew.is_certain and crew.code.shows_all_members
    for reference in crew.references:
        member = crew.code.members.get(reference.name)
        if not member or not (reference.mark in member.marks or (member.is_opaque and not member.marks)):
            problem = _unresolved(crew, reference, member)._replace(because=crew.code.files)
            doubt = f"{problem.message}, as far as can be seen"
            yield problem if is_sure else problem._replace(message=doubt, level=WARNING)
    yield from _unknown_models(crew)


def _unknown_models(crew: Crew) -> Iterator[Problem]:
    code = crew.code
    models = [member.name for member in code.marked("llm")]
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
        elif (member and not member.scope) or code.sets(name) or code.module.binds(name):
            yield problem._replace(help=f'return it from an @llm method of that name, or pass "{key}=" to Agent')


def _unresolved(crew: Crew, reference: Reference, member: Member | None) -> Problem:
    name, mark = reference.name, reference.mark
    noun = "class" if mark.startswith("output") else "method"
    message = f"{quote(name)} is not {marked(mark)} {noun} of the crew class"
    related = [(member.place, "defined here") if member else (crew.code.place, "this class loads the file")]
    holder = reference.node.path[0] if mark == "task" else None
    known = [other.name for other in crew.code.marked(mark) if other.name != holder]
    help, fix = f"add {marked(mark)} {noun} of that name to {crew.code.name}", None
    if member and member.has_other_tool_mark:
        help = 'its decorator is another "tool"; use the one from crewai.project, on a method that returns the tool'
    elif member and not member.marks:
        help = f"mark it with @{mark}, from crewai.project"
    elif member:
        help = f"it is marked @{min(member.marks)}, and this key needs {marked(mark)} {noun}"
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
    elif mark == "tool":
        help = f'{help}, or remove "tools" here and pass the tools in Python'
    return Problem(reference.at, message, help, fix, related)


def _is_entry(crew: Crew, reference: Reference) -> bool:
    root = crew.roots.get(_KIND_OF_MARK.get(reference.mark, ""))
    return root is not None and reference.name in root


def _builder_of(crew: Crew, reference: Reference) -> str | None:
    usage = crew.usage.get(_KIND_OF_MARK.get(reference.mark, ""))
    builds = usage.builds.get(reference.name, []) if usage else []
    return builds[0].member.name if len(builds) == 1 and reference.mark in builds[0].member.marks else None


def _replace(reference: Reference, name: str, *, safe: bool = True) -> Fix | None:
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
    if config.crews:
        return
    roots = {"task": config.node}
    if agents := agents_beside(config.file):
        roots["agent"] = agents.read(SYNTAX).root
    known = {mark: _names_in(root) for mark, root in roots.items()}
    for reference in (found for entry in config.entries for found in references(entry, TASKS)):
        name, names = reference.name.strip(), known.get(reference.mark)
        if names and name not in names and not reference.is_key and not index_of(config.file).quotes(name):
            root = roots[reference.mark]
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
    on=Subject,
    bad=changed(bakery(baker=BAKER.replace("baker", "buyer")), "    @task", _SECOND_AGENT),
    good=changed(bakery(baker=BAKER.replace("aker", "uyer")), "    @task", _SECOND_AGENT),
)
def duplicate_role(subject: Subject) -> Iterator[Problem]:
    """Two agents of a crew have the same role.

    CrewAI tells agents apart by role: only the first enters `self.agents`, and delegation cannot reach the other.
    Agents that no list in `agents=` holds together are left alone.
    """
    yield from _shared_roles(subject) if isinstance(subject, Crew) else ()
    for team in subject.teams:
        roles = {agent.node["role"]: name for name, agent in team.agents.items() if name != team.manager.text}
        yield from (
            team.blame(_same_role(role, roles[role], first, roles[first])._replace(level=WARNING))
            for role, first in repeats(roles)
        )


def _same_role(role: Node, agent: object, first: Node, first_agent: object) -> Problem:
    message = f"the agent {quote(agent)} has the same role as {quote(first_agent)}"
    return Problem(role, message, "give each agent a role of its own", related=[(first, "first used here")])


def _shared_roles(crew: Crew) -> Iterator[Problem]:
    earlier: dict[str, list[tuple[Node, str]]] = {}
    for entry, build in crew.built(AGENTS):
        role, method = entry["role"], build.member.name
        is_agent = "agent" in build.member.marks and build.member in crew.running
        if not role.text or "role" in build.keywords or not is_agent:
            continue
        alike = earlier.setdefault(role.text, [])
        if other := next((one for one, its in alike if one.key != entry.key and _may_meet(crew, its, method)), None):
            yield _same_role(role, entry.key, other["role"], other.key)._replace(because=crew.code.files)
        alike.append((entry, method))


def _may_meet(crew: Crew, *methods: str) -> bool:
    if crew.code.mentions("agents") or not crew.plan.runs:
        return True
    return any({*methods} <= {*map(run.member.method_called, run.listed("agents"))} for run in crew.plan.runs)
