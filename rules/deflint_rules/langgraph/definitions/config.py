"""A config, and the TypeScript graphs that it loads."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace
from functools import cached_property

from deflint.api import AgentFacts, Definition, Endpoint, File, Model, Node, Part, Problem, Prompt, Validation
from deflint_rules.common.code import PythonCode
from deflint_rules.common.credentials import credentials_in
from deflint_rules.langgraph import advice
from deflint_rules.langgraph.analysis.application import application_in
from deflint_rules.langgraph.analysis.graphs.model import Graph
from deflint_rules.langgraph.analysis.validation import validate
from deflint_rules.langgraph.definitions import LangGraphDefinition, Wired


class TypeScriptGraph(Wired):
    kind = "graph"

    def __init__(self, graph: Graph) -> None:
        super().__init__(graph.at)
        self._graph = graph

    @property
    def graph(self) -> Graph:
        return self._graph


def _loaded(_: File) -> dict[Graph, TypeScriptGraph]:
    return {}


class Config(LangGraphDefinition):
    kind = "config"

    def __init__(self, file: File) -> None:
        self.app = application_in(file)
        super().__init__(self.app.root)

    def loads(self) -> Iterable[Definition]:
        graphs = (graph for each in self.app.references if each.typescript for graph in each.typescript.graphs)
        return (graph.at.file.derive(_loaded).setdefault(graph, TypeScriptGraph(graph)) for graph in graphs)

    def validate(self) -> Validation:
        return validate(self.app)

    def refine(self, problem: Problem) -> Problem:
        return advice.refine(problem, self.app)

    def parts(self) -> Iterator[Part]:
        root = self.node
        yield from (PythonCode(one.node, module=one.file, name=one.name) for one in self.app.references if one.file)
        # The server offers each graph to other agents as a tool with this description.
        yield from (Prompt(graph["description"]) for graph in root["graphs"].entries())
        if ".py:" not in ((embed := root.get("store", "index", "embed")).text or ""):
            yield Model(embed)
        yield Endpoint(root.get("checkpointer", "uri"))
        for variable in root["env"].entries():
            if str(variable.key).upper().endswith(("_URL", "_URI", "_ENDPOINT", "_API_BASE")):
                yield Endpoint(variable, settings=self._variables_by_service[_service(variable)])
        yield from credentials_in(
            root["env"], root["checkpointer"], advice='move it to an ignored file, and name that in "env"'
        )
        # The CLI refuses a git address with a credential, which has a rule of its own.
        for part in credentials_in(root["dependencies"]):
            yield replace(part, exempt_from=["common/credential"] if part.text.startswith("git+") else ())
        yield from credentials_in(root.get("webhooks", "headers"), instead="${{ env.LG_WEBHOOK_NAME }}")

    def parts_in_force(self) -> Iterable[Part]:
        from deflint_rules.langgraph.analysis import agents

        return agents.parts_in_force(self.app)

    def agents(self) -> Iterable[AgentFacts]:
        from deflint_rules.langgraph.analysis import agents

        return agents.facts_of(self.app)

    @cached_property
    def _variables_by_service(self) -> dict[str, Node]:
        """`OPENAI_API_KEY` goes to `OPENAI_BASE_URL`, and to no other address."""
        env, grouped = self.node["env"], dict[str, dict[Hashable, object]]()
        for variable in env.entries():
            grouped.setdefault(_service(variable), {})[variable.key] = variable.value
        return {service: Node(env.document, env.path, variables) for service, variables in grouped.items()}


def _service(variable: Node) -> str:
    return str(variable.key).upper().partition("_")[0]
