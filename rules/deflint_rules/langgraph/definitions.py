"""The definition that LangGraph's rules judge: one config."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from deflint.api import AgentFacts, Definition, Endpoint, File, Model, Part, Problem, Prompt, Validation
from deflint_rules.common.credentials import credentials_in
from deflint_rules.langgraph import advice
from deflint_rules.langgraph.analysis.application import application_in
from deflint_rules.langgraph.analysis.validation import validate


class Config(Definition):
    dialect = "langgraph"
    kind = "config"

    def __init__(self, file: File) -> None:
        self.app = application_in(file)
        super().__init__(self.app.root)

    def validate(self) -> Validation:
        return validate(self.app)

    def refine(self, problem: Problem) -> Problem:
        return advice.refine(problem, self.app)

    def parts(self) -> Iterator[Part]:
        root = self.node
        # The server offers each graph to other agents as a tool with this description.
        yield from (Prompt(graph["description"]) for graph in root["graphs"].entries())
        if ".py:" not in ((embed := root.get("store", "index", "embed")).text or ""):
            yield Model(embed)
        yield Endpoint(root.get("checkpointer", "uri"))
        for variable in root["env"].entries():
            if str(variable.key).upper().endswith(("_URL", "_URI", "_ENDPOINT", "_API_BASE")):
                yield Endpoint(variable)
        yield from credentials_in(root["env"], root["dependencies"], root["checkpointer"])
        yield from credentials_in(root.get("webhooks", "headers"), instead="${{ env.LG_WEBHOOK_NAME }}")

    def parts_in_force(self) -> Iterable[Part]:
        from deflint_rules.langgraph.analysis import agents

        return agents.parts_in_force(self.app)

    def agents(self) -> Iterable[AgentFacts]:
        from deflint_rules.langgraph.analysis import agents

        return agents.facts_of(self.app)
