"""An agent, as the framework sees it once its configs and the files that it names are merged in."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple

from deflint.api import (
    PLAIN_TEXT,
    AgentFacts,
    Definition,
    Endpoint,
    File,
    Json,
    Node,
    Part,
    Problem,
    Prompt,
    Safeguard,
    Syntax,
    Tool,
    Validation,
    replace_value,
)
from deflint_rules.common.code import PythonCode
from deflint_rules.common.json_schema import subschemas
from deflint_rules.common.lax import as_bool, as_int
from deflint_rules.common.references import resolve
from deflint_rules.holodeck import advice
from deflint_rules.holodeck.analysis import agents, configs
from deflint_rules.holodeck.analysis.editions import chosen_edition, config_edition
from deflint_rules.holodeck.analysis.layers import Inherited, deep_merge
from deflint_rules.holodeck.data.editions import CONTRACT, RUNTIME, SCHEMA_KEYWORDS, SYNTAX
from deflint_rules.holodeck.definitions.files import (
    Config,
    Instructions,
    Layer,
    NamedFile,
    PromptFile,
    config_as,
    shadowed_config,
)

_JSON, _RUNTIME_JSON = Json(allow_nan=True), Json(allow_nan=True, allow_bom=False)
_SWITCHES = {
    ("bash", "allow_unsafe"): "the shell may run dangerous commands",
    ("disable_default_hooks",): "credentials are not removed from what tools return",
    ("disable_subprocess_env_scrub",): "the programs that it starts can read its credentials",
}


class Function(NamedTuple):
    node: Node
    module: File | None
    name: str
    prefix: str = ""
    """For a grader, its module and the colon."""


class Agent(Layer):
    kind = "agent"

    def __init__(self, file: File, edition: str) -> None:
        super().__init__(file.read(SYNTAX[edition]).root, edition)
        self.folder = file.parent
        allowed = file.options("holodeck").get("allow-keywords")
        self.keywords: list[str] = [*SCHEMA_KEYWORDS[edition], *(allowed if isinstance(allowed, list) else ())]
        """Those that its response schema may use."""
        self._project_config = configs.project_config_file(self.folder) if self.inherits else None
        self._user_config = configs.user_config_file(file) if self.inherits else None

    @property
    def inherits(self) -> bool:
        return True

    @cached_property
    def configs(self) -> list[Config]:
        """The configs in force, from the lowest layer to the highest."""
        found = [config_as(self._user_config, self.edition)] if self._user_config else []
        if (file := self._project_config) and file.is_file and file.real is not self._user_config:
            is_settled = self.edition == RUNTIME and not chosen_edition(file)
            found.append(config_as(file, RUNTIME if is_settled else config_edition(file)))
        return found

    @cached_property
    def inherited(self) -> Inherited:
        is_hidden = self._project_config is not None and self._project_config.is_outside
        return Inherited(self.node, self.configs, self.edition, is_hidden=is_hidden)

    def loads(self) -> Iterable[Definition]:
        shadowed = shadowed_config(self.folder) if self._project_config else None
        return [found for found in (*self.configs, shadowed, self.schema_file) if found]

    @cached_property
    def _own_tools(self) -> list[tuple[str | None, Node]]:
        return [(tool["type"].text, tool) for tool in self.node["tools"].items()]

    def tools(self, *types: str) -> list[Node]:
        return [tool for kind, tool in self._own_tools if not types or kind in types]

    @cached_property
    def models(self) -> list[Node]:
        return [self.merged["model"]]

    @cached_property
    def all_tools(self) -> list[Node]:
        """The agent's own tools, and the servers that it inherits."""
        return self.merged["tools"].items()

    @cached_property
    def provider(self) -> str | None:
        return self.node.get("model", "provider").text

    @property
    def schema_folders(self) -> list[File]:
        """Where the path of a response schema may start from."""
        return [self.folder, self.folder.project.file(self.folder.project.root)]

    def schema_syntax(self, file: File) -> Syntax:
        return _RUNTIME_JSON

    @cached_property
    def schema_file(self) -> NamedFile | None:
        file = resolve(self.node["response_format"], self.schema_folders).found
        return NamedFile(file.read(self.schema_syntax(file)).root, self.edition, "response-format") if file else None

    @cached_property
    def response_schema(self) -> Node | None:
        """The schema, inline or from its file."""
        if self.schema_file:
            return self.schema_file.node
        return self.node["response_format"] if self.node["response_format"].is_mapping else None

    @cached_property
    def subschemas(self) -> list[tuple[Node, str]]:
        """What lies below a keyword that is not allowed is left alone until that is settled."""
        return list(subschemas(self.response_schema, self.keywords.__contains__)) if self.response_schema else []

    def parts(self) -> Iterator[Part]:
        yield from super().parts()
        yield from (Tool(tool["name"]) for tool in self.all_tools)
        yield Prompt(self.node["description"], is_pasted=True)
        for tool in self.tools("prompt"):
            variables = [entry.key for entry in tool["parameters"].entries()]
            fields = {"placeholders": "{{x}}", "variables": variables}
            yield from _prompt(tool["template"], tool["file"], [self.folder], **fields)

    @property
    def main_models(self) -> list[Node]:
        return [self.merged["model"]]

    def parts_in_force(self) -> Iterable[Part]:
        models = [*self.main_models, *(model for model in self.models if model.path != ("model",))]
        return agents.parts_in_force(self.merged, models) if self.node.is_mapping else ()

    def agents(self) -> Iterable[AgentFacts]:
        if not self.node.is_mapping:
            return ()
        prompts = [part for part in self.parts() if isinstance(part, Prompt)]
        return agents.facts_of(self.merged, self.main_models, [*self.parts_in_force()], prompts)

    def _with(self, parts: dict[Hashable, Node]) -> Node:
        present = {key: part for key, part in parts.items() if part.exists}
        return self.node.overlay(present) if self.node.is_mapping else self.node


def _prompt(inline: Node, path: Node, folders: list[File], **fields: Any) -> Iterator[Prompt]:
    """A prompt that is written in place, or in a file."""
    yield Prompt(inline, is_pasted=True, **fields)
    if file := resolve(path, folders).found:
        yield Prompt(file.read(PLAIN_TEXT).root, named_by=path, **fields)


def _safeguards(agent: Node) -> Iterator[Safeguard]:
    if (mode := agent["claude"]["permission_mode"]).text == "acceptAll":
        yield Safeguard(mode, effect="every tool runs without asking")
    for backend, (path, effect) in product(("claude", "openai"), _SWITCHES.items()):
        if as_bool((switch := agent.get(backend, *path)).value) is True:
            yield Safeguard(switch, effect=effect)


class ContractAgent(Agent):
    def __init__(self, file: File) -> None:
        super().__init__(file, CONTRACT)

    @property
    def inherits(self) -> bool:
        return self.node["inherit_global"].value is not False

    @property
    def main_models(self) -> list[Node]:
        """An agent that names no model may use any of its providers. One that does gets that provider's keys."""
        model, providers = self.node["model"], self.merged["providers"].entries()
        if not model.exists:
            return providers or [model]
        named = (
            one for one in providers if model["provider"].is_set and model["provider"].value == one["provider"].value
        )
        return [deep_merge(next(named, self.merged["model"]), model)]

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
        models = self.node["model"], *self.node["providers"].entries()
        return contract.without_nan(contract.AGENT.check(self.node), models)


class RuntimeAgent(Agent):
    def __init__(self, file: File) -> None:
        super().__init__(file, RUNTIME)

    @property
    def uses_claude_backend(self) -> bool:
        return self.provider in ("anthropic", "ollama")

    @property
    def uses_openai_backend(self) -> bool:
        return self.provider in ("openai", "azure_openai")

    @cached_property
    def working_folders(self) -> list[File]:
        """The folders from which this agent may plausibly be started."""
        return [self.folder, *self.folder.ancestors()]

    @property
    def schema_folders(self) -> list[File]:
        return [self.folder] if self.uses_openai_backend else self.working_folders

    @cached_property
    def test_case_file(self) -> NamedFile | None:
        file = resolve(self.node["test_cases_file"], [self.folder]).found
        return NamedFile(file.read(SYNTAX[RUNTIME]).root, RUNTIME, "test-cases") if file else None

    def loads(self) -> Iterable[Definition]:
        return [*super().loads(), *filter(None, [self.test_case_file]), *self._garbled_prompts()]

    def _garbled_prompts(self) -> Iterator[Definition]:
        if (file := resolve(self.node["instructions"]["file"], [self.folder]).found) and file.defect:
            yield file.derive(Instructions)
        for subagent in self.node["claude"]["agents"].entries():
            if (file := resolve(subagent["prompt_file"], self.working_folders).found) and file.defect:
                yield file.derive(PromptFile)

    @cached_property
    def merged(self) -> Node:
        node, inherited = self.node, self.inherited
        parts: dict[Hashable, Node] = {"model": inherited.model(node["model"]), "tools": inherited.tools(node["tools"])}
        if "model" in node["evaluations"]:
            parts["evaluations"] = node["evaluations"].overlay({"model": inherited.model(node["evaluations"]["model"])})
        if inherited.sections["deployment"].value is not None:
            parts["deployment"] = deep_merge(inherited.sections["deployment"], node["deployment"])
        if self.test_case_file and (listed := self.test_case_file.node).value and not node["test_cases"].is_set:
            parts["test_cases"] = listed["test_cases"] if listed.is_mapping else listed
        return self._with(parts)

    def validate(self) -> Validation:
        from deflint_rules.holodeck.shapes import runtime

        validation = runtime.AGENT.check(self.merged)
        if self.test_case_file and (listed := self.test_case_file.node).value and listed.is_mapping:
            validation.extend(runtime.TEST_CASE_MAPPING.check(listed))
        for entry in self.expected_tools:
            # To JSON Schema 2.0 is an integer, but this is the one count that the loader does not convert.
            if type((count := entry["count"]).value) is float and not validation.is_faulty(count):
                message = f'"count" must be a whole number without a decimal point, not {count.shown}'
                fix = replace_value(count, as_int(count.value), safe=True)
                validation.add(Problem(count, message, f"write {as_int(count.value)}", fix, tag="wrong-type"), count)
        return validation

    def parts(self) -> Iterator[Part]:
        yield from super().parts()
        yield from _prompt(self.node["instructions"]["inline"], self.node["instructions"]["file"], [self.folder])
        yield Endpoint(self.node.get("observability", "exporters", "otlp", "endpoint"), is_pasted=True)
        yield from _safeguards(self.node) if "claude" in self.node or "openai" in self.node else ()
        for subagent in self.node["claude"]["agents"].entries():
            yield Prompt(subagent["description"], is_pasted=True)
            inline, path = subagent["prompt"], subagent["prompt_file"]
            yield from _prompt(inline, path, self.working_folders, exempt_from=["common/empty-prompt-file"])
        for metric in self.metrics:
            written = (metric[key] for key in ("criteria", "custom_prompt", "evaluation_steps") if key in metric)
            yield from (Prompt(node, is_pasted=True) for entry in written for node in entry.items() or [entry])
        yield from (PythonCode(node, module=module, name=name) for node, module, name, _ in self.functions if module)

    @cached_property
    def functions(self) -> list[Function]:
        """Those of its tools and its graders."""
        tools = (tool for tool in self.tools("function") if tool["function"].text)
        found = [
            Function(t["function"], resolve(t["file"], [self.folder]).found, t["function"].text or "") for t in tools
        ]
        for grader in (metric["grader"] for metric in self.metrics if "grader" in metric and metric["grader"].text):
            from deflint_rules.common.python.imports import module_below

            dotted, _, name = (grader.text or "").partition(":")
            module = module_below(self.folder, dotted)
            found.append(Function(grader, module if module and module.is_file else None, name, f"{dotted}:"))
        return found

    def refine(self, problem: Problem) -> Problem:
        return advice.for_agent(super().refine(problem), self.node, self.merged, self.inherited)

    @cached_property
    def exchanges(self) -> list[Node]:
        """Every test case and every turn."""
        cases = self.merged["test_cases"].items()
        return [*cases, *(turn for case in cases if "turns" in case for turn in case["turns"].items())]

    @cached_property
    def expected_tools(self) -> list[Node]:
        """The expected tools that are written as mappings."""
        listed = (case["expected_tools"] for case in self.exchanges if "expected_tools" in case)
        return [entry for entries in listed for entry in entries.items() if entry.is_mapping]

    @cached_property
    def matchers(self) -> list[Node]:
        """The arguments that tests expect tools to be called with."""
        return [argument for entry in self.expected_tools for argument in entry["args"].entries()]

    @cached_property
    def metrics(self) -> list[Node]:
        own = [metric for case in self.exchanges if "evaluations" in case for metric in case["evaluations"].items()]
        return [*self.node.get("evaluations", "metrics").items(), *own]

    @cached_property
    def models(self) -> list[Node]:
        return [model for model in self._model_places() if model.is_mapping]

    def _model_places(self) -> Iterator[Node]:
        yield from (self.merged["model"], self.node["embedding_provider"], self.merged.get("evaluations", "model"))
        yield from (metric["model"] for metric in self.metrics if "model" in metric)
        for tool in self.tools("hierarchical_document"):
            yield from (tool["reranker_model"], tool["context_model"])
