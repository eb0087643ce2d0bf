"""Rules that compare the agents of a deployment."""

from __future__ import annotations

from collections.abc import Iterator

from deflint.api import ERROR, WARNING, Problem, near_miss, quote, replace_value, rule
from deflint_rules.caxton.agents import Agent
from deflint_rules.caxton.roster import roster_of
from deflint_rules.caxton.rules.examples import agent

_MOST_COMPARED = 300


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
    name = agent.node["name"]
    namesakes = roster_of(agent).by_name.get(name.text, []) if name.text else []
    if other := next((other for other in namesakes if other is not agent), None):
        yield Problem(
            name,
            f"another agent is also named {name.shown}",
            'rename one of them; if they are deployed apart, list their folders under "deployments" in the settings',
            related=[(other.node["name"], "the other agent")],
        )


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
        roster = roster_of(agent)
        if capability in roster.capabilities or any(capability in text for text in roster.unreadable):
            continue
        message = f"no agent provides the capability {item.shown}"
        # Comparing every requirement with every capability would not scale.
        guess = (
            near_miss(capability, sorted(roster.capabilities)) if len(roster.capabilities) < _MOST_COMPARED else None
        )
        if guess and guess.word not in required:
            yield Problem(
                item, message, f"did you mean {quote(guess.word)}?", replace_value(item, guess.word, safe=False)
            )
        else:
            yield Problem(item, message, 'add it to the "capabilities" of the agent that provides it, or remove it')
