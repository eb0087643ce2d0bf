"""Rules about the names in entries, which resolve against the class's decorated members."""

from __future__ import annotations

from collections.abc import Iterator

from deflint.api import ERROR, WARNING, Fix, Node, Problem, quote, quote_all, replace_value, rule
from deflint_rules.common.guesses import did_you_mean, unknown_name
from deflint_rules.common.standard import changed
from deflint_rules.crewai.analysis.code.members import Member
from deflint_rules.crewai.analysis.crews import Reference, references
from deflint_rules.crewai.analysis.index import index_of
from deflint_rules.crewai.analysis.structure import marked, suggest_name
from deflint_rules.crewai.data import AGENTS, SYNTAX, TASKS
from deflint_rules.crewai.definitions import Crew, TasksFile
from deflint_rules.crewai.recognition import agents_beside
from deflint_rules.crewai.rules.examples import BAKER, bakery
from deflint_rules.crewai.shapes import MODEL_KEYS

_MOST_LISTED = 8
_KIND_OF_MARK = {"agent": AGENTS, "task": TASKS}


@rule(
    "crewai/unknown-name",
    ERROR,
    on=Crew,
    bad=bakery(bake="  context: [plans]\n"),
    good=bakery(bake="  context: [plan]\n"),
    fixable=True,
)
def unknown_member(crew: Crew) -> Iterator[Problem]:
    """An agent, context task, tool, output class or callback is not a decorated member of the crew class.

    CrewAI matches these names to members, never to YAML keys, and it does so in unused entries too. It is a
    warning if the class may have members that cannot be seen, and for an `llm` that nearly names an `@llm` method.
    """
    is_sure = crew.is_certain and crew.code.shows_all_members
    for reference in crew.references:
        member = crew.code.members.get(reference.name)
        if not member or not (reference.mark in member.marks or (member.is_opaque and not member.marks)):
            problem = _unresolved(crew, reference, member)._replace(because=crew.code.files)
            doubt = f"{problem.message}, as far as can be seen"
            yield problem if is_sure else problem._replace(message=doubt, level=WARNING)
    models = [member.name for member in crew.code.marked("llm")]
    for node in (entry[key] for entry in crew.entries(AGENTS) for key in MODEL_KEYS if models):
        if node.text and node.text not in models and node.text.isidentifier():
            message = f"{node.shown} is not an @llm method, so it is taken for the name of a model"
            problem = unknown_name(
                Problem(node, message, level=WARNING, because=crew.code.files), models, is_legal=True
            )
            yield from [problem] if problem.meant else ()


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
        fix = _replace(reference, builder)
    elif not _is_entry(crew, reference) and (guess := suggest_name(name, known)):
        problem = did_you_mean(Problem(reference.at, message, related=related), guess.word, safe=guess.certain)
        return problem._replace(fix=None) if reference.is_key else problem
    elif 0 < len(known) <= _MOST_LISTED:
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


def _replace(reference: Reference, name: str) -> Fix | None:
    return None if reference.is_key else replace_value(reference.node, name, safe=True)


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
        if names and name not in names and name not in index_of(config.file).quoted_words and not reference.is_key:
            root = roots[reference.mark]
            message = f"{quote(root.file.name)} has no entry {quote(name)}"
            problem = Problem(reference.at, message, "add it to that file", because=[root.file])
            yield unknown_name(problem, [entry.key for entry in root.entries()], name=name)


def _names_in(root: Node) -> set[object]:
    """Whatever a loader may know the entries by. Empty if the file is laid out in some other way."""
    entries = [entry for entry in root.entries() if "role" in entry or "description" in entry]
    labels = {(entry[key].text or "").strip() for entry in entries for key in ("role", "name", "id")}
    return {*labels, *(entry.key for entry in root.entries())} if entries else set()


_SECOND_AGENT = (
    '    @agent\n    def buyer(self):\n        return Agent(config=self.agents_config["buyer"])\n\n    @task'
)


@rule(
    "crewai/duplicate-role",
    WARNING,
    on=Crew,
    bad=changed(bakery(baker=BAKER.replace("baker", "buyer")), "    @task", _SECOND_AGENT),
    good=changed(bakery(baker=BAKER.replace("aker", "uyer")), "    @task", _SECOND_AGENT),
)
def duplicate_role(crew: Crew) -> Iterator[Problem]:
    """Two agents of a crew have the same role.

    CrewAI tells agents apart by role: only the first enters `self.agents`, and delegation cannot reach the other.
    """
    first: dict[str, Node] = {}
    for entry, build in crew.built(AGENTS):
        role = entry["role"]
        is_agent = "agent" in build.member.marks and build.member in crew.running
        if not role.text or "role" in build.keywords or not is_agent:
            continue
        if (other := first.setdefault(role.text, entry)).key != entry.key:
            message = f"the agent {entry.label} has the same role as {other.label}"
            related = [(other["role"], "first used here")]
            yield Problem(role, message, "give each agent a role of its own", related=related, because=crew.code.files)
