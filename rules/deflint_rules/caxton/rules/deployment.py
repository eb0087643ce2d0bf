"""Rules that compare the agents of a deployment."""

from __future__ import annotations

from collections.abc import Iterator

from deflint.api import ERROR, WARNING, Problem, rule
from deflint_rules.caxton.definitions import Agent
from deflint_rules.caxton.references import capabilities
from deflint_rules.caxton.rules.examples import agent
from deflint_rules.common.guesses import unknown_name
from deflint_rules.common.namespaces import Namespace, name_clash, namespace_of


@rule(
    "caxton/duplicate-name",
    ERROR,
    on=Agent,
    bad={**agent(file="east.toml"), **agent(file="west.toml")},
    good={**agent(name="east-desk", file="east.toml"), **agent(name="west-desk", file="west.toml")},
)
def duplicate_name(agent: Agent) -> Iterator[Problem]:
    """Two agents of one deployment have the same name.

    Caxton finds agents by name. The whole project counts as one deployment unless the `deployments` setting
    divides it. Each of the files gets the finding, so that it shows whichever one is checked.
    """
    return name_clash(agent, "the other agent")


@rule(
    "caxton/unmet-requirement",
    WARNING,
    on=Agent,
    bad={**agent(), **agent('requires = ["tide-time"]\n', name="ferry-desk", file="ferry.toml")},
    good={**agent(), **agent('requires = ["tide-times"]\n', name="ferry-desk", file="ferry.toml")},
    fixable=True,
)
def unmet_requirement(agent: Agent) -> Iterator[Problem]:
    """No agent of the deployment provides a capability that this one requires.

    Caxton checks this at run time. It is a warning because the provider may live in another repository.
    """
    required = {item.text: item for item in reversed(agent.node["requires"].items()) if item.text}
    for capability, item in required.items():
        provided, unreadable = namespace_of(agent).derive(_capabilities)
        if capability not in provided and not any(capability in text for text in unreadable):
            help = 'add it to the "capabilities" of the agent that provides it, or remove it'
            plain = Problem(item, f"no agent provides the capability {item.shown}", help)
            problem = unknown_name(plain, provided, is_legal=True)
            yield plain if problem.meant in required else problem


def _capabilities(agents: Namespace[Agent]) -> tuple[dict[str, None], list[str]]:
    """The capabilities provided, and the text of each unreadable agent, which may provide what it mentions."""
    lists = [agent.meant("capabilities") for agent in agents.members]
    return dict.fromkeys(sorted(filter(None, agents.derive(capabilities)))), [
        listed.file.text for listed in lists if not listed.is_list
    ]
