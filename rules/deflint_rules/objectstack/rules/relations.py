"""How the agents, skills and tools of one package fit together."""

from __future__ import annotations

from collections.abc import Iterator

from deflint.api import WARNING, Node, Problem, quote, replace_value, rule
from deflint_rules.common.guesses import unknown_name
from deflint_rules.objectstack.analysis.packages import ACTION, Package
from deflint_rules.objectstack.data.eras import LATER_PLATFORM_TOOLS, Era
from deflint_rules.objectstack.data.vendor import PLATFORM_TOOLS
from deflint_rules.objectstack.definitions import Agent, Record, Skill, package_around
from deflint_rules.objectstack.references import actions_named
from deflint_rules.objectstack.rules.examples import agent, skill

_USING = agent("skills: ['order_lookup'],")


@rule(
    "objectstack/duplicate-name",
    WARNING,
    on=Record,
    bad={**agent(), **agent(file="sales.agent.ts")},
    good={**agent(), **agent(name="sales_desk", file="sales.agent.ts")},
)
def duplicate_name(record: Record) -> Iterator[Problem]:
    """Two agents, two skills or two tools of one package have the same name.

    `defineStack` accepts both, but only one can be registered. A package is the folder of the nearest
    `package.json` or `objectstack.config.*`. Definitions inside functions and tests do not count.
    """
    name = record.node["name"]
    if record.is_conditional or not record.name or not record.is_sound(name):
        return
    namesakes = package_around(record).records.get((record.kind, record.name), ())
    others = (
        other for other in namesakes if other.node.document is not record.node.document and not other.is_conditional
    )
    # A copy made by a spread shares the very same name, and is a variant rather than a rival.
    rival = next(
        (
            other.node["name"]
            for other in others
            if (other.file, other.node["name"].place.start) != (record.file, name.place.start)
        ),
        None,
    )
    if rival:
        message = f"another {record.kind} of this package is also named {name.shown}"
        yield Problem(name, message, "rename one of them", related=[(rival, "the other one")])


def _surface(record: Record) -> str | None:
    surface = record.node["surface"]
    return "ask" if record.lacks(record.node, "surface") else surface.text if record.is_sound(surface) else None


@rule(
    "objectstack/skill-surface",
    WARNING,
    on=Agent,
    bad={**_USING, **skill("surface: 'build',")},
    good={**_USING, **skill("surface: 'both',")},
)
def skill_surface(agent: Agent) -> Iterator[Problem]:
    """An agent lists a skill that is meant for the other surface.

    A skill fits when its `surface` is the agent's, or `both`. The default of each is `ask`. A mismatch loads,
    and fails when someone chats. A skill that is not in the package is not judged.
    """
    own = _surface(agent)
    for item in agent.node["skills"].items() if own else ():
        skills = package_around(agent).records.get(("skill", item.text or ""), ())
        if skills and all(_surface(found) not in (own, "both", None) for found in skills):
            found, theirs = skills[0].node, quote(_surface(skills[0]))
            message = f"the skill {item.shown} is for the {theirs} surface, but this agent is for {quote(own)}"
            help = 'set the skill\'s "surface" to "both", or take the skill out'
            yield Problem(
                item, message, help, related=[(found["surface" if "surface" in found else "name"], "the skill")]
            )


@rule("objectstack/unknown-tool", WARNING, on=Skill, bad=skill(tools="'query_recrods'"), good=skill(), fixable=True)
def unknown_tool(skill: Skill) -> Iterator[Problem]:
    """A skill lists a tool that does not exist, so the name is dropped without a word.

    A name must be a platform tool, a tool of the package, or `action_<name>` for an action that is exposed to
    AI. Where the package has no ObjectStack config, its actions and tools may be elsewhere, so only a
    misspelling of a known tool is reported. The same goes for versions after 17.4, which add platform tools.
    """
    is_newer = skill.version.era > Era.BASELINE
    # The platform's version need not be that of the package's schemas.
    platform = (*PLATFORM_TOOLS, *LATER_PLATFORM_TOOLS)
    for item in skill.node["tools"].items():
        name = item.text or ""
        if not skill.is_sound(item) or name in platform or name == f"{ACTION}*":
            continue
        if name.endswith("*") and any(tool.startswith(name[:-1]) for tool in (*platform, ACTION)):
            continue
        package = package_around(skill)
        if name.startswith(ACTION) and ("tool", name) not in package.records:
            yield from _action_problems(item, package) if package.has_stack else ()
        elif not _is_named(name, package):
            help = f"remove it, or write an action that is exposed to AI and list {quote(ACTION + name)}"
            unknown = Problem(item, f"{item.shown} matches no tool of the platform or of this package", help)
            unknown = unknown_name(unknown, (*platform, *package.tools), is_legal=True)
            if unknown.meant or (package.has_stack and not is_newer):
                yield unknown
        elif problem := _bare_action(item, package):
            yield problem


def _is_named(name: str, package: Package[Record]) -> bool:
    return ("tool", name) in package.records or bool(package.files_naming(name))


def _bare_action(item: Node, package: Package[Record]) -> Problem | None:
    name = item.text or ""
    if ("tool", name) in package.records or not actions_named(name, package):
        return None
    meant = ACTION + name
    return Problem(
        item, f"{item.shown} is an action, not a tool", f"write {quote(meant)}", replace_value(item, meant, safe=False)
    )


def _action_problems(item: Node, package: Package[Record]) -> Iterator[Problem]:
    from deflint_rules.objectstack.analysis.actions import what_it_lacks

    name = (item.text or "").removeprefix(ACTION)
    if not _is_named(name, package) and not _is_named(ACTION + name, package):
        message = f"this package has no action {'that matches' if '*' in name else 'named'} {quote(name)}"
        yield Problem(item, message, "correct the name, or define the action and expose it to AI")
    elif (actions := actions_named(name, package)) and all(map(what_it_lacks, actions)):
        message = f"the action {quote(name)} is not available to agents"
        yield Problem(item, message, what_it_lacks(actions[0]) or "", related=[(actions[0]["name"], "the action")])
