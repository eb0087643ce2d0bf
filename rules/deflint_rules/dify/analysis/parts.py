"""The prompts, models, endpoints, credentials and tools of an app."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from deflint.api import Code, Credential, Endpoint, Model, Node, Part, Prompt, Tool
from deflint_rules.common.leaks import is_credential, is_credential_name
from deflint_rules.dify.analysis.sites import each, message_text, messages
from deflint_rules.dify.analysis.steps import Step
from deflint_rules.dify.data import PROVIDERS

_FROM_ENVIRONMENT = "{{#env.NAME#}}"
_LEAVE_EMPTY = "leave it empty, and fill it in after the import"
_MODEL_KEYS = (
    ("provider", "model"),
    ("provider", "name"),
    ("model_provider", "model"),
    ("reranking_provider_name", "reranking_model_name"),
    ("embedding_provider_name", "embedding_model_name"),
)
_NAME_KEYS = ("name", "key", "env_name", "variable", "tool_name", "label")
_MODELS = ("model", "single_retrieval_config.model", "metadata_model_config")
_PROMPTS = (
    "instruction",
    "memory.query_prompt_template",
    "agent_parameters.instruction.value",
    "agent_parameters.query.value",
    "agent_job.workflow_prompt",
)
_SETTINGS = ("tool_configurations", "tool_parameters", "agent_parameters")


def _is_secret(name: str, text: str | None) -> bool:
    """Whether a credential is written out. Under a weak name, such as `hook_key`, it must look like one."""
    return bool(text and text.strip() and "{{#" not in text and (is_credential_name(name) or is_credential(name, text)))


def model_in(holder: Node, node_model: Node | None = None) -> list[Model]:
    """The model that a mapping names, if any. A variable without settings takes those of the node's own model."""
    settings = [holder["completion_params"], holder["model_settings"], (node_model or holder)["completion_params"]]
    settings = [one for one in settings if one.is_mapping][:1]
    pairs = ((holder[name], holder[key]) for key, name in _MODEL_KEYS if holder[key].text and name in holder)
    # A package names the plug-in a second time, which a change of provider would leave behind.
    providers = None if "plugin_id" in holder else PROVIDERS
    return [Model(name, provider=provider, providers=providers, settings=settings) for name, provider in pairs][:1]


def name_in(entry: Node) -> Node:
    """The name of a package's variable or command-line tool, which Dify takes from any of several keys."""
    return next((entry[key] for key in _NAME_KEYS if entry[key].text), entry["name"])


def variable_parts(owner: str, variables: Node, requests: Sequence[Step]) -> Iterator[Part]:
    hosts = {(request.data["url"].text or "").partition("#}}")[0] for request in requests}
    for variable in variables.items():
        name = variable["name"].text or ""
        if "{{#" + f"{owner}.{name}" in hosts:
            yield Endpoint(variable["value"])
        if variable["value_type"].text == "llm":
            yield from model_in(variable["value"])
        is_marked = variable["value_type"].text == "secret"
        if is_marked or _is_secret(name, variable["value"].text) or is_credential_name(name):
            yield Credential(variable["value"], name=name, is_marked=is_marked, advice=_LEAVE_EMPTY)


def soul_prompt(soul: Node) -> Prompt:
    return Prompt(soul["prompt"]["system_prompt"], placeholders="other")


def soul_parts(soul: Node) -> Iterator[Part]:
    """The parts of an agent package."""
    yield soul_prompt(soul)
    yield from model_in(soul["model"])
    for tool in each(soul, "tools.dify_tools.*"):
        yield Tool(tool["tool_name"])
        yield from (*_secret_settings(tool["runtime_parameters"]), *_secret_settings(tool["tool_parameters"]))
    for path in ("env.*.*", "tools.cli_tools.*.env.*.*", "sandbox.config.env.*"):
        for variable in each(soul, path):
            name, is_marked = name_in(variable).text or "", variable.parent.key == "secret_refs"
            for value in (variable["value"], variable["default"]):
                if is_marked or _is_secret(name, value.text):
                    yield Credential(value, name=name, is_marked=is_marked, advice=_LEAVE_EMPTY)


def config_prompts(config: Node) -> Iterator[Prompt]:
    variables = [name.text for name in each(config, "user_input_form.*.*.variable")]
    yield Prompt(config["pre_prompt"], placeholders="{{x}}", variables=variables)
    yield from map(
        Prompt, each(config, "chat_prompt_config.prompt.*.text") + each(config, "completion_prompt_config.prompt.text")
    )


def config_parts(config: Node) -> Iterator[Part]:
    """The parts of an app's `model_config`."""
    yield from config_prompts(config)
    yield Model(config["model"]["name"], provider=config["model"]["provider"])
    for tool in each(config, "agent_mode.tools.*"):
        yield Tool(tool["tool_name"])
        yield from _secret_settings(tool["tool_parameters"])


def step_prompts(step: Step) -> Iterator[Prompt]:
    data = step.data
    if step.kind == "llm":
        yield from (Prompt(message_text(message), placeholders="other") for message in messages(data))
    yield from (Prompt(node, placeholders="other") for path in _PROMPTS for node in each(data, path) if node.text)


def step_parts(step: Step) -> Iterator[Part]:
    data = step.data
    yield from step_prompts(step)
    yield from (Model(model["name"], provider=model["provider"]) for path in _MODELS for model in each(data, path))
    yield from (
        Model(model["model"], provider=model["provider"]) for model in each(data, "agent_parameters.model.value")
    )
    yield from map(Endpoint, each(data, "agent_parameters.mcp_server.value"))
    if step.kind == "code":
        yield Code(data["code"])
    if step.kind == "tool":
        yield Tool(data["tool_name"])
    yield from map(Tool, each(data, "agent_parameters.tools.value.*.tool_name"))
    yield from (part for key in _SETTINGS if key in data for part in _secret_settings(data[key], _FROM_ENVIRONMENT))
    for condition in each(data, "cases.*.conditions.*") + each(data, "conditions.*"):
        names = [str(name.value) for name in condition["variable_selector"].items()[-1:]]
        yield from (
            Credential(condition["value"], name=name, instead=_FROM_ENVIRONMENT, may_be_ordinary=True)
            for name in names
            if _is_secret(name, condition["value"].text)
        )
    if step.kind == "http-request":
        yield from _request_parts(data)


def _secret_settings(settings: Node, instead: str = "") -> Iterator[Credential]:
    for setting in settings.entries():
        value = setting["value"] if setting.is_mapping else setting
        if _is_secret(str(setting.key), value.text):
            yield Credential(value, name=str(setting.key), instead=instead, advice=_LEAVE_EMPTY)


def _request_parts(data: Node) -> Iterator[Part]:
    yield Endpoint(data["url"])
    # A key that `no-auth` leaves unused is in the file all the same.
    if _is_secret("api_key", (key := data["authorization"]["config"]["api_key"]).text):
        yield Credential(key, name="api_key", instead=_FROM_ENVIRONMENT)
    for lines in (data["headers"], data["params"]):
        pairs = (line.partition(":")[::2] for line in (lines.text or "").splitlines())
        if names := [name.strip() for name, value in pairs if _is_secret(name.strip(), value)]:
            yield Credential(lines, name=names[0], instead=_FROM_ENVIRONMENT)
    yield Credential(data["params"], is_only_masked=True)  # As headers are: an API may call its key anything.
