"""An agent, as the framework sees it once its configs and the files that it names are merged in."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from functools import cached_property

from deflint.api import Definition, File, Json, Node, Problem, Syntax, Validation
from deflint_rules.holodeck import configs
from deflint_rules.holodeck.definitions import Config, Layer, NamedFile
from deflint_rules.holodeck.editions import CONTRACT, RUNTIME, SYNTAX, chosen_edition
from deflint_rules.holodeck.layers import Inherited, deep_merge

_JSON = Json(allow_nan=True)
_INHERITING = (("model",), ("evaluations", "model"), ("deployment",), ("tools",))


class Agent(Layer):
    kind = "agent"

    def __init__(self, file: File, edition: str) -> None:
        super().__init__(file.read(SYNTAX[edition]).root, edition)
        self.folder = file.parent
        allowed = file.options("holodeck").get("allow-keywords")
        self.allowed_keywords: list[str] = allowed if isinstance(allowed, list) else []
        self.is_edition_guessed = chosen_edition(file) is None
        self._project_config = configs.project_config_file(self.folder) if self.inherits else None
        self._user_config = configs.user_config_file(file) if self.inherits else None

    @property
    def inherits(self) -> bool:
        return True

    @cached_property
    def configs(self) -> list[Config]:
        """From the lowest layer to the highest."""
        found = [configs.config_as(self._user_config, self.edition)] if self._user_config else []
        if (file := self._project_config) and file.is_file and file.real is not self._user_config:
            is_settled = self.edition == RUNTIME and not chosen_edition(file)
            found.append(configs.config_as(file, RUNTIME if is_settled else configs.config_edition(file)))
        return found

    @property
    def config_files(self) -> list[File]:
        return [config.file for config in self.configs]

    @cached_property
    def inherited(self) -> Inherited:
        is_hidden = self._project_config is not None and self._project_config.is_outside
        return Inherited(self.node, self.configs, self.edition, is_hidden=is_hidden)

    def loads(self) -> Iterable[Definition]:
        shadowed = configs.shadowed_config(self.folder) if self._project_config else None
        return [found for found in (*self.configs, shadowed, self.schema_file) if found]

    @cached_property
    def _own_tools(self) -> list[tuple[str | None, Node]]:
        return [(tool["type"].text, tool) for tool in self.node["tools"].items()]

    def tools(self, *types: str) -> list[Node]:
        return [tool for kind, tool in self._own_tools if not types or kind in types]

    def models(self) -> list[Node]:
        return [self.merged["model"]]

    @cached_property
    def provider(self) -> str | None:
        return self.node.get("model", "provider").text

    @property
    def schema_folders(self) -> list[File]:
        """Where the path of a response schema may start from."""
        return [self.folder, self.folder.project.file(self.folder.project.root)]

    def schema_syntax(self, file: File) -> Syntax:
        return _JSON

    @cached_property
    def schema_file(self) -> NamedFile | None:
        path = self.node["response_format"].text
        for file in [folder.join(path) for folder in self.schema_folders] if path else ():
            if file.is_file:
                return NamedFile(file.read(self.schema_syntax(file)).root, self.edition, "response-format")
        return None

    @cached_property
    def response_schema(self) -> Node | None:
        """The schema, inline or from its file."""
        if self.schema_file:
            return self.schema_file.node
        return self.node["response_format"] if self.node["response_format"].is_mapping else None

    def _with(self, parts: dict[Hashable, Node]) -> Node:
        present = {key: part for key, part in parts.items() if part.exists}
        return self.node.overlay(present) if self.node.is_mapping else self.node


class ContractAgent(Agent):
    def __init__(self, file: File) -> None:
        super().__init__(file, CONTRACT)

    @property
    def inherits(self) -> bool:
        return self.node["inherit_global"].value is not False

    def schema_syntax(self, file: File) -> Syntax:
        return SYNTAX[CONTRACT] if file.suffix in (".yaml", ".yml") else _JSON

    @cached_property
    def merged(self) -> Node:
        sections = self.inherited.sections
        parts: dict[Hashable, Node] = {
            key: deep_merge(sections[key], self.node[key]) for key in ("providers", "vectorstores", "deployment")
        }
        parts |= {"model": self.inherited.model(self.node["model"]), "tools": self.inherited.tools(self.node["tools"])}
        return self._with(parts)

    def validate(self) -> Validation:
        from deflint_rules.holodeck.shapes import contract

        # Nothing that is inherited is required of an agent, and the configs answer for their own values.
        return contract.AGENT.check(self.node)


class RuntimeAgent(Agent):
    def __init__(self, file: File) -> None:
        super().__init__(file, RUNTIME)

    @property
    def uses_claude_backend(self) -> bool:
        return self.provider in ("anthropic", "ollama")

    @property
    def uses_openai_backend(self) -> bool:
        return self.provider in ("openai", "azure_openai")

    @property
    def working_folders(self) -> list[File]:
        """The folders from which this agent may plausibly be started."""
        return [self.folder, *self.folder.ancestors()]

    @property
    def schema_folders(self) -> list[File]:
        return [self.folder] if self.uses_openai_backend else self.working_folders

    @cached_property
    def test_case_file(self) -> NamedFile | None:
        path = self.node["test_cases_file"].text
        if not path or not (file := self.folder.join(path)).is_file:
            return None
        return NamedFile(file.read(SYNTAX[RUNTIME]).root, RUNTIME, "test-cases")

    def loads(self) -> Iterable[Definition]:
        return [*super().loads(), *filter(None, [self.test_case_file])]

    @cached_property
    def merged(self) -> Node:
        node, inherited = self.node, self.inherited
        parts: dict[Hashable, Node] = {"model": inherited.model(node["model"]), "tools": inherited.tools(node["tools"])}
        if "model" in node["evaluations"]:
            parts["evaluations"] = node["evaluations"].overlay({"model": inherited.model(node["evaluations"]["model"])})
        if inherited.sections["deployment"].value is not None:
            parts["deployment"] = deep_merge(inherited.sections["deployment"], node["deployment"])
        if self.test_case_file and (listed := self.test_case_file.node).value and not node["test_cases"].is_set:
            parts["test_cases"] = listed["test_cases"] if "test_cases" in listed else listed
        return self._with(parts)

    def validate(self) -> Validation:
        from deflint_rules.holodeck.shapes import runtime

        return runtime.AGENT.check(self.merged)

    def refine(self, problem: Problem) -> Problem:
        problem = super().refine(problem)
        path = problem.at.path
        is_inheriting = any(
            path[: len(part)] == part and (part != ("tools",) or len(path) == 1) for part in _INHERITING
        )
        if is_inheriting and (problem.tag == "missing-key" or path == ("tools",)):
            problem = problem._replace(because=self.config_files)
            if path[-1] == "model" and problem.help in ('add "name"', 'add "endpoint"'):
                return problem._replace(help=f"{problem.help}, here or in a provider of the config beside this file")
        return problem

    @cached_property
    def exchanges(self) -> list[Node]:
        """Every test case and every turn."""
        cases = self.merged["test_cases"].items()
        return [*cases, *(turn for case in cases if "turns" in case for turn in case["turns"].items())]

    @cached_property
    def matchers(self) -> list[Node]:
        """The arguments that tests expect tools to be called with."""
        expected = (entry for case in self.exchanges for entry in case["expected_tools"].items() if entry.is_mapping)
        return [argument for entry in expected for argument in entry["args"].entries()]

    @cached_property
    def metrics(self) -> list[Node]:
        own = [metric for case in self.exchanges if "evaluations" in case for metric in case["evaluations"].items()]
        return [*self.node.get("evaluations", "metrics").items(), *own]

    def models(self) -> list[Node]:
        return [model for model in self._model_places() if model.is_mapping]

    def _model_places(self) -> Iterator[Node]:
        yield from (self.merged["model"], self.node["embedding_provider"], self.merged.get("evaluations", "model"))
        yield from (metric["model"] for metric in self.metrics if "model" in metric)
        for tool in self.tools("hierarchical_document"):
            yield from (tool["reranker_model"], tool["context_model"])
