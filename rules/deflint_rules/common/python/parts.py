"""The parts that Python values give: prompts, models, tools and credentials."""

from __future__ import annotations

import ast
import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from deflint.api import (
    PLAIN_TEXT,
    Command,
    Credential,
    Endpoint,
    File,
    Model,
    Node,
    Part,
    Prompt,
    Tool,
    Unknown,
    secret_name,
)
from deflint_rules.common.agents import default_model
from deflint_rules.common.credentials import credentials_in
from deflint_rules.common.data import CLIENT_DEFAULTS
from deflint_rules.common.leaks import leaked_forms
from deflint_rules.common.python.calls import call_of
from deflint_rules.common.python.defined import class_of, function_of
from deflint_rules.common.python.evaluate import frame_at
from deflint_rules.common.python.nodes import PythonNode, node_of, possible_items, possible_nodes, possible_values
from deflint_rules.common.python.scopes import Module, dotted, module_of

_PROVIDER_OF = {
    "": "LLM LiteLlm LiteLLM ChatLiteLLM init_chat_model",
    "anthropic": "ChatAnthropic AnthropicLlm Claude AnthropicCompletion",
    "azure": "AzureChatOpenAI AzureOpenAI AzureCompletion",
    "bedrock": "ChatBedrock ChatBedrockConverse BedrockChat Bedrock BedrockLLM BedrockCompletion",
    "cohere": "ChatCohere",
    "deepseek": "ChatDeepSeek",
    "fireworks_ai": "ChatFireworks",
    "google": "ChatGoogleGenerativeAI GoogleGenerativeAI Gemini Gemma GeminiCompletion",
    "groq": "ChatGroq",
    "mistral": "ChatMistralAI",
    "nvidia_nim": "ChatNVIDIA",
    "ollama": "ChatOllama Ollama OllamaLLM",
    "openai": "ChatOpenAI OpenAI OpenAILlm OpenAICompletion",
    "together_ai": "ChatTogether",
    "vertex_ai": "ChatVertexAI VertexAI",
    "xai": "ChatXAI",
}
CLIENTS = {name: provider for provider, names in _PROVIDER_OF.items() for name in names.split()}
"""Each external class with the provider that it calls, which is empty if the model's name decides."""
_NAME_KEYS = ("model", "model_name", "model_id", "id", "deployment_name", "azure_deployment", 0)
_ADDRESS_KEYS = ("base_url", "api_base", "endpoint", "azure_endpoint", "openai_api_base", "endpoint_url", "host")
_SERVER_KEYS = ("url", "urls", "server_url", "params", "server_params", "client", "commands", "script_path", 0)
_ADVICE = 'read it from the environment, as in os.environ["NAME"]'


def prompt_parts(value: Node, **fields: Any) -> Iterator[Prompt]:
    """For a text, each text that it may be, each in a list, or the file that it is read from."""
    for each in possible_values(value):
        if not isinstance(each, PythonNode):
            yield Prompt(each, **fields)
        elif each.is_list:
            yield from (part for item in each.items() for part in prompt_parts(item, **fields))
        elif file := text_file(each):
            yield Prompt(file.read(PLAIN_TEXT).root, named_by=each, **fields)
        elif each.kind == "text":
            yield Prompt(each, is_pasted=True, **fields)


def text_file(value: PythonNode) -> File | None:
    """The project's file whose text a value is, where the path does not depend on the working folder."""
    path = value.read_from
    file = value.file.join(path) if path and os.path.isabs(path) else None
    return file if file and file.is_file else None


def model_parts(
    value: Node, provider: str | None = None, *, takes_prefix: bool = False, clients: Iterable[Node] = (), **fields: Any
) -> Iterator[Part]:
    """For each name, mapping or client that a value may be, its model and then its addresses.

    `provider` is that of a client which is not among `CLIENTS`. With `takes_prefix`, a prefix in the name wins over the
    class, as when only the name is used. `clients` make its calls, and hold further addresses and keys. `fields` go to
    each `Model`.
    """
    holders = [holder for client in clients for holder in _client_settings(client)]
    beyond = [one for holder in holders for one in _addresses(holder)]
    fields["settings"] = [*holders, *fields.get("settings", ())]
    if any(one.value is not None for one in beyond) or not all(each.is_complete for each in holders):
        fields["is_rerouted"] = True
    for each in possible_values(value):
        call = call_of(each)
        if not (call or each.is_mapping):
            yield Model(each, **fields)
            continue
        given, missing = call.node if call else each, Node(each.document, each.path, Unknown())
        implied = provider if provider is not None or not call else CLIENTS.get(call.name.rpartition(".")[2])
        is_readable = not call or (implied is not None and not class_of(each))
        name = next((given[key] for key in _NAME_KEYS if key in given and given[key].value is not None), missing)
        addresses = _addresses(given)
        is_rerouted = any(one.value is not None for one in addresses) or not given.is_complete
        own = {
            "is_rerouted": is_rerouted or fields.get("is_rerouted", False),
            "settings": [given, *fields.get("settings", ())],
        }
        if call and name is missing and is_readable and given.is_complete and call.name in CLIENT_DEFAULTS:
            yield replace(default_model(each, CLIENT_DEFAULTS[call.name], call.word), **{**fields, **own})
            yield from map(Endpoint, addresses)
            continue
        for one in possible_values(name if is_readable else missing):
            is_implied = implied and not (takes_prefix and "/" in (one.text or ""))
            named = Node(given.document, given.path, implied) if is_implied else _written_provider(given)
            model = Model(one, **{**fields, **own, "provider": named})
            if call and one is not name and not call.runs_with_its_function:  # The name may choose the client.
                model.exempt_from = [*model.exempt_from, "common/model-provider"]
            yield model
        yield from map(Endpoint, addresses)
    yield from map(Endpoint, beyond)


def _addresses(given: Node) -> list[Node]:
    """A client that is not known stands for its address."""
    written = (one for key in _ADDRESS_KEYS if key in given for one in possible_values(given[key]))
    first = [given[0]] if given.is_mapping and "://" in (given[0].text or "") else []
    return [given] if given.is_unknown else [*written, *first]


def _client_settings(client: Node, depth: int = 3) -> Iterator[Node]:
    """The arguments of a client, and of those inside it. An own class may send its calls anywhere."""
    for each in possible_values(client) if client.exists else ():
        call = call_of(each)
        given = call.node if call and call.name and not class_of(each) else each
        if given.is_mapping or given.is_unknown:
            yield given
            inner = (one for one in given.entries() if str(one.key).endswith("_client") and one.key != "http_client")
            yield from (holder for one in inner if depth for holder in _client_settings(one, depth - 1))


def mcp_parts(server: PythonNode, depth: int = 4) -> Iterator[Part]:
    """The command or the address of an MCP server, through any transport, parameters or function around it."""
    for each in possible_nodes(server):
        call, function = call_of(each), function_of(each)
        given = call.node if call else each
        inner = [given[key] for key in _SERVER_KEYS if key in given and given[key].value is not None]
        first = given["command"] if given["command"].is_set or given["command"].is_unknown else None
        if first is None and call and "stdio" in call.word.lower() and ("args" in given or 1 in given):
            first = given[0]
        if first and given.is_mapping:
            arguments = given["args" if "args" in given else 1]
            for one in possible_nodes(first):
                yield Command(one, args=[arguments] if arguments.is_unknown else arguments.items())
        elif depth and (inner := function.returns if function else each.items() or inner):
            yield from (part for one in inner for part in mcp_parts(one, depth - 1))
        elif each.text and "://" not in each.text:
            yield Command(each)
        elif each.kind in ("text", "unknown"):
            yield Endpoint(each, serves="server")


def _written_provider(given: Node) -> Node | None:
    if given["llm_type"].text not in (None, "base", "litellm"):  # CrewAI's name for a provider's own class.
        return given["llm_type"]
    return next((given[key] for key in ("provider", "model_provider", "custom_llm_provider") if key in given), None)


def tool_name(tool: PythonNode, *keywords: str) -> str | None:
    """By one of the `keywords` of the call that makes it, else by its function, else by its class."""
    if call := call_of(tool):
        given = next(
            (call.node[key] for key in keywords if call.node[key].value is not None and key in call.node), None
        )
        if given:
            return given.text
        inner = next((each for each in call.node.entries()[:1] if function_of(each) or call_of(each)), None)
        if inner and (name := tool_name(inner, *keywords)):
            return name
        return call.word if call.word[:1].isupper() else None
    if tool.kind in ("function", "class", "external"):
        return name if (name := tool.meaning.name.rpartition(".")[2]).isidentifier() else None
    return tool.text


def tool_parts(listed: PythonNode, *keywords: str) -> Iterator[Tool]:
    """One for each that a list may hold, where it is listed. See `tool_name`."""
    return (tool_part(each, *keywords) for each in possible_items(listed))


def tool_part(tool: PythonNode, *keywords: str) -> Tool:
    return Tool(Node(tool.document, tool.path, tool_name(tool, *keywords) or tool.word or Unknown()))


def credentials_of(file: File) -> Iterator[Credential]:
    """The values that a module gives for a secret's name, as a keyword, a key or a variable of the environment."""
    module = module_of(file)
    for name, at in _named_values(module):
        for value in possible_nodes(node_of(frame_at(module, at).value(at), at, module, name)):
            # The text of a checked file is searched for vendors' tokens in any case.
            if value.text and not (leaked_forms(value.text) and file.project.dialect_of(value.file)):
                yield from credentials_in(value.document.root, advice=_ADVICE, may_be_ordinary=True)


def _named_values(module: Module) -> Iterator[tuple[str, ast.expr]]:
    pairs: list[tuple[object, ast.expr]] = [(each.arg, each.value) for each in module.nodes[ast.keyword]]
    for each in module.nodes[ast.Dict]:
        pairs += ((getattr(key, "value", None), value) for key, value in zip(each.keys, each.values, strict=True))
    pairs += _set_in_environment(module)
    return ((name, at) for name, at in pairs if isinstance(name, str) and secret_name(name))


def _set_in_environment(module: Module) -> Iterator[tuple[object, ast.expr]]:
    for each in module.nodes[ast.Subscript]:
        if isinstance(parent := module.parents[each], ast.Assign) and dotted(each.value) == "os.environ":
            yield getattr(each.slice, "value", None), parent.value
    for call in module.nodes[ast.Call]:
        if dotted(call.func) == "os.environ.setdefault" and len(call.args) == 2:
            yield getattr(call.args[0], "value", None), call.args[1]


def environment_of(file: File) -> dict[object, PythonNode]:
    """What a module sets with `os.environ[NAME] = ...` or `setdefault`."""
    return file.derive(_environment)


def _environment(file: File) -> dict[object, PythonNode]:
    module = module_of(file)
    return {name: node_of(frame_at(module, at).value(at), at, module, name) for name, at in _set_in_environment(module)}
