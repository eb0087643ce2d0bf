"""An agent file."""

from __future__ import annotations

import datetime
from collections.abc import Hashable, Iterator
from functools import cached_property

from deflint.api import (
    TOML,
    AgentFacts,
    Command,
    Definition,
    Endpoint,
    File,
    Model,
    Node,
    Part,
    Problem,
    Prompt,
    Safeguard,
    Tool,
    Validation,
    replace_value,
)
from deflint_rules.caxton.analysis.moving import add_root_line
from deflint_rules.caxton.analysis.slips import MisplacedKey, find_misplaced_keys
from deflint_rules.caxton.shapes import BUILT_IN_VARIABLES, COUNTS, DATES, REQUIRED, agent_schema
from deflint_rules.common.credentials import credentials_among, credentials_in

_ADDRESS_KEYS = ("url", "base_url", "endpoint")
_TO_ADD = {
    "name": 'name = "my-agent"',
    "version": 'version = "1.0.0"',
    "capabilities": 'capabilities = ["what-it-offers"]',
    "tools": "tools = []",
    "system_prompt": 'system_prompt = "You are ..."',
}


class Agent(Definition):
    dialect = "caxton"
    kind = "agent"

    def __init__(self, file: File) -> None:
        super().__init__(file.read(TOML).root)

    @cached_property
    def slips(self) -> dict[str, MisplacedKey]:
        """The root keys that a table header has captured."""
        return find_misplaced_keys(self.node)

    def meant(self, key: str) -> Node:
        """A root key's value, wherever it has slipped to."""
        return self.slips[key].node if key in self.slips else self.node[key]

    def validate(self) -> Validation:
        validation = agent_schema(frozenset(self.slips).intersection(REQUIRED)).check(self._with_dates_as_text())
        for table, key in COUNTS:
            count = self.node[table][key]
            # To JSON Schema, 5.0 is an integer. To TOML it is not.
            if isinstance(count.value, float) and not validation.is_faulty(count):
                whole = int(count.value)
                message = f"{count.label} must be a whole number, not the float {count.shown}"
                fix = replace_value(count, whole, safe=True)
                validation.add(Problem(count, message, f"write it as {whole}", fix, tag="wrong-type"), count)
        return validation

    def _with_dates_as_text(self) -> Node:
        dates: dict[Hashable, Node] = {
            key: Node(self.node.document, (key,), value.isoformat())
            for key in DATES
            if isinstance(value := self.node[key].value, datetime.date)
        }
        return self.node.overlay(dates) if dates else self.node

    @property
    def _model(self) -> Model:
        llm = self.node["llm"]
        return Model(
            llm["model"],
            provider=llm["provider"],
            is_rerouted=any(key in llm for key in ("url", "base_url", "endpoint")),
            providers={"openai": "openai", "anthropic": "anthropic"},
            settings=[llm],
        )

    def parts(self) -> Iterator[Part]:
        root = self.node
        variables = frozenset((*BUILT_IN_VARIABLES, *(entry.key for entry in root["parameters"].entries())))
        prompts = [self.meant("system_prompt"), self.meant("user_prompt_template")]
        prompts += root["prompt_templates"].find(lambda key, _: key != "documentation")
        prompts += root.find(lambda key, _: key == "query_template")
        for node in prompts:
            yield Prompt(node, placeholders="{{x}}", variables=variables, exempt_from=["common/template-balance"])
        yield self._model
        yield from map(Tool, self.meant("tools").items())
        yield from credentials_in(root["llm"], root["tool_config"])
        yield from credentials_in(root["parameters"], may_be_ordinary=True)
        for switch in root["tool_config"].find(
            lambda key, value: value is False and key in ("verify_ssl", "verify_tls")
        ):
            yield Safeguard(switch, effect="certificates are not checked")
        for table in (root["llm"], *root["tool_config"].entries()):
            yield from (Endpoint(table[key]) for key in _ADDRESS_KEYS)
        for table in root["tool_config"].entries():
            yield Command(table["command"], args=table["args"].items())
            yield from credentials_among(table["args"].items())

    def parts_in_force(self) -> Iterator[Part]:
        from deflint_rules.common.agents import default_model

        llm = self.node["llm"]
        if self.node.is_mapping:
            yield self._model if "model" in llm else default_model(llm if llm.exists else self.meant("name"))
        yield from (Endpoint(llm[key]) for key in _ADDRESS_KEYS)
        for table in self.node["tool_config"].entries():
            yield from (Endpoint(table[key], serves="server") for key in _ADDRESS_KEYS)
            yield Command(table["command"], args=table["args"].items())

    def agents(self) -> Iterator[AgentFacts]:
        from deflint_rules.common.agents import agent_facts, name_of

        if self.node.is_mapping:
            name, own = self.meant("name"), (part for part in self.parts() if isinstance(part, Prompt | Tool))
            yield agent_facts(name_of(name), name, self.models_in_force, [*self.parts_in_force(), *own])

    def refine(self, problem: Problem) -> Problem:
        """Spell out the line that a missing root key needs."""
        key = str(problem.subject)
        if problem.tag != "missing-key" or problem.at.path or problem.meant or key not in _TO_ADD:
            return problem
        help = f"add {_TO_ADD[key]} above the first table"
        if key != "tools":
            return problem._replace(help=help)
        # An agent that has settings for tools does use some.
        fix = None if self.node["tool_config"].exists else add_root_line(self.node["capabilities"], _TO_ADD[key])
        return problem._replace(help=f"{help}, and list in it the tools that the agent may use", fix=fix)
