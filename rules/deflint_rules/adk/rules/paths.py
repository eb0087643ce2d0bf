"""References to other agent files."""

from __future__ import annotations

from collections.abc import Iterator

from deflint.api import ERROR, WARNING, File, Level, Problem, join_words, quote, replace_value, rule
from deflint_rules.adk.analysis.outline import Link, outline_of
from deflint_rules.adk.analysis.releases import unless_older
from deflint_rules.adk.data import releases
from deflint_rules.adk.data import vocabulary as adk
from deflint_rules.adk.definitions import Agent
from deflint_rules.adk.rules.examples import REFUNDS, with_sub_agents
from deflint_rules.common.references import missing_file

_GOOD = with_sub_agents("refunds.yaml")
_MAX_SHOWN = 4


def _level(agent: Agent, link: Link) -> Level | None:
    """The level of a fault in a path. A class of the project's own may read its paths differently."""
    return None if agent.class_of(link.body) else WARNING


@rule(
    "adk/missing-file",
    ERROR,
    on=Agent,
    bad=with_sub_agents("refund.yaml"),
    good=_GOOD,
    error_type="file_not_found",
    fixable=True,
)
def missing_agent_file(agent: Agent) -> Iterator[Problem]:
    """A `config_path`, or a file in a workflow's edges, does not exist.

    A path starts from the folder of the file that holds it, and no extension is added. The `adk` command reports
    this mistake as "No root_agent found".
    """
    for link in agent.links:
        if link.fault == "missing":
            problem = missing_file(link.node, agent.source.parent, "agent file")
            if meant := _from_own_folder(agent.source.parent, link.node.text or ""):
                help = f"paths start from this file's folder; write {quote(meant)}"
                problem = problem._replace(help=help, fix=replace_value(link.node, meant, safe=True))
            yield problem._replace(level=problem.level or _level(agent, link), because=[link.target])


def _from_own_folder(folder: File, path: str) -> str | None:
    """The right spelling of a path that was written from a folder further up."""
    for base in folder.ancestors():
        target = base.join(path)
        if target.is_file and folder in target.ancestors():
            return target.project_path.removeprefix(f"{folder.project_path}/")
    return None


@rule(
    "adk/path-outside-folder",
    ERROR,
    on=Agent,
    bad=with_sub_agents("../shared/refunds.yaml", files={"shared/refunds.yaml": REFUNDS["shop/refunds.yaml"]}),
    good=_GOOD,
)
def path_outside_folder(agent: Agent) -> Iterator[Problem]:
    """A path to an agent file is absolute, or leaves the folder of the file that holds it.

    ADK refuses even `../other.yaml` within one agent, and it follows symlinks before it decides.
    """
    for link in agent.links:
        node, level = link.node, _level(agent, link)
        if link.fault == "absolute":
            message, help = f"the path {node.shown} is absolute", "write it from this file's folder"
        elif link.fault == "outside":
            help = 'move that file into this folder or below it, or define the agent in Python and use "code"'
            message = f"the path {node.shown} leads out of this file's folder"
        else:
            continue
        yield unless_older(Problem(node, message, help, level=level), agent.file, releases.PATHS_OUTSIDE)


@rule(
    "adk/reference-cycle",
    ERROR,
    on=Agent,
    bad=with_sub_agents(
        "refunds.yaml",
        files={"shop/refunds.yaml": f"{REFUNDS['shop/refunds.yaml']}sub_agents:\n  - config_path: root_agent.yaml\n"},
    ),
    good=_GOOD,
)
def reference_cycle(agent: Agent) -> Iterator[Problem]:
    """Agent files load each other in a circle.

    The loader recurses until Python stops it. A sub-agent needs no reference to hand back to its parent.
    """
    for *others, link in agent.trees[-1].cycles.get(agent.source, ()):
        files = [each.target for each in (link, *others)]
        message = f"{link.node.shown} is this very file"
        if len(files) > 1:
            between = [quote(file.name) for file in files[1:-1][:_MAX_SHOWN]]
            if len(files) - 2 > _MAX_SHOWN:
                between.append("more")
            through = f", through {join_words(between, 'and')}" if between else ""
            message = f"{link.node.shown} loads this file in turn{through}"
        yield Problem(link.node, message, "remove one of the references", because=files)


@rule(
    "adk/not-an-agent",
    ERROR,
    on=Agent,
    bad=with_sub_agents("refunds.yaml", files={"shop/refunds.yaml": "agent_class: Workflow\nname: refunds\n"}),
    good=_GOOD,
)
def not_an_agent(agent: Agent) -> Iterator[Problem]:
    """A sub-agent or an `AgentTool` refers to a workflow or one of its nodes.

    Only agents can stand there. A `Workflow` can be the root, or a node of another workflow.
    """
    for link in agent.links:
        if link.role != "node" and not link.fault:
            class_name = adk.CLASS_SPELLINGS.get(outline_of(link.target).root["agent_class"].text or "")
            if class_name in adk.NODE_CLASSES:
                message = f"{link.node.shown} is a {class_name}, which cannot be a {link.role}"
                help = "refer to an agent, or put both into the edges of a Workflow"
                yield Problem(link.node, message, help, level=_level(agent, link), because=[link.target])
