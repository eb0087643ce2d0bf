"""The prompts, models, endpoints, credentials and tools of an app."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from deflint.api import Code, Credential, Endpoint, Model, Node, Part, Prompt, Tool, is_secret_key
from deflint_rules.common.leaks import is_credential
from deflint_rules.dify.analysis.sites import each, is_jinja, messages
from deflint_rules.dify.analysis.steps import Step

_FROM_ENVIRONMENT = "{{#env.NAME#}}"
_LEAVE_EMPTY = "leave it empty, and fill it in after the import"
_MODELS = ("model", "single_retrieval_config.model", "metadata_model_config")
_PROMPTS = (
    "instruction",
    "memory.query_prompt_template",
    "agent_parameters.instruction.value",
    "agent_parameters.query.value",
)
_SETTINGS = ("tool_configurations", "tool_parameters", "agent_parameters")


def _is_secret(name: str, text: str | None) -> bool:
    """Whether a credential is written out. Under a weak name, such as `hook_key`, it must look like one."""
    return bool(text and text.strip() and "{{#" not in text and (is_secret_key(name) or is_credential(name, text)))


def variable_parts(owner: str, variables: Node, requests: Sequence[Step]) -> Iterator[Part]:
    hosts = {(request.data["url"].text or "").partition("#}}")[0] for request in requests}
    for variable in variables.items():
        name = variable["name"].text or ""
        if "{{#" + f"{owner}.{name}" in hosts:
            yield Endpoint(variable["value"])
        is_named = _is_secret(name, variable["value"].text) or is_secret_key(name)
        if is_named or variable["value_type"].text == "secret":
            yield Credential(variable["value"], name=name if is_named else "secret", advice=_LEAVE_EMPTY)


def config_parts(config: Node) -> Iterator[Part]:
    """Of an app without a graph."""
    variables = [name.text for name in each(config, "user_input_form.*.*.variable")]
    yield Prompt(config["pre_prompt"], placeholders="{{x}}", variables=variables)
    yield from map(
        Prompt, each(config, "chat_prompt_config.prompt.*.text") + each(config, "completion_prompt_config.prompt.text")
    )
    yield Model(config["model"]["name"], provider=config["model"]["provider"])
    for tool in each(config, "agent_mode.tools.*"):
        yield Tool(tool["tool_name"])
        yield from _secret_settings(tool["tool_parameters"])


def step_parts(step: Step) -> Iterator[Part]:
    data = step.data
    if step.kind == "llm":
        texts = (message["jinja2_text" if is_jinja(message) else "text"] for message in messages(data))
        yield from (Prompt(text, placeholders="other") for text in texts)
    yield from (Prompt(node, placeholders="other") for path in _PROMPTS for node in each(data, path) if node.text)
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
