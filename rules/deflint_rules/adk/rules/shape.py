"""Keys, classes and names."""

from __future__ import annotations

import re
from collections.abc import Iterator

from deflint.api import ERROR, WARNING, Node, Problem, Unknown, quote, quote_all, replace_value, rule
from deflint_rules.adk.analysis.members import Member
from deflint_rules.adk.analysis.models import is_unregistered, models_of
from deflint_rules.adk.analysis.programs import programs_of
from deflint_rules.adk.analysis.releases import reads_workflows, release_for, unless_newer
from deflint_rules.adk.analysis.surroundings import scripts_around
from deflint_rules.adk.data import vocabulary as adk
from deflint_rules.adk.data.releases import DEFAULT_MODELS, THINKING_IN_CONFIG
from deflint_rules.adk.definitions import AdkDefinition, Agent
from deflint_rules.adk.rules.examples import agent, of_class
from deflint_rules.adk.shapes.genai import camel_case
from deflint_rules.common.graphs import reachable
from deflint_rules.common.guesses import did_you_mean
from deflint_rules.common.models import DefaultModel
from deflint_rules.common.python.nodes import PythonNode, possible_values
from deflint_rules.common.standard import DEEP_LIST, standard_rules

_SUB_AGENT = "sub_agents:\n  - config_path: refunds.yaml\n"
_BELONGS_IN = {"tools": "tools", "system_instruction": "instruction", "response_schema": "output_schema"}

STANDARD = standard_rules(
    AdkDefinition,
    agent("include_contents: none\ntools:\n  - name: google_search\n"),
    {
        "syntax": ("Help the", "Help: the"),
        "limit": ("none", DEEP_LIST),
        "duplicate-key": ("tools:", "tools: []\ntools:"),
        "unknown-key": ("instruction", "instructions"),
        "missing-key": ("name: clerk\n", ""),
        "wrong-type": ("name: google_search", "google_search"),
        "invalid-value": ("none", "None"),
    },
    fixable=("unknown-key", "wrong-type", "invalid-value"),
)


@rule(
    "adk/agent-class",
    ERROR,
    on=Agent,
    bad=of_class("SequentalAgent", _SUB_AGENT),
    good=of_class("SequentialAgent", _SUB_AGENT),
    fixable=True,
)
def agent_class(agent: Agent) -> Iterator[Problem]:
    """`agent_class` names no class that ADK has.

    Names are case-sensitive. A class of your own needs its dotted path, starting with the agent's folder. The
    workflow classes need google-adk 2.9 or later, or 2.0 or 2.1.
    """
    for body in agent.outline.bodies:
        entry = body.node["agent_class"]
        if entry.text and entry.text not in adk.CLASS_SPELLINGS and adk.is_adk_class_name(entry.text):
            usual = quote_all(["LlmAgent", "SequentialAgent", "ParallelAgent", "LoopAgent", "Workflow"])
            problem = Problem(
                entry, f"ADK has no agent class {entry.shown}", f"use {usual}, or the dotted path of your own class"
            )
            guess = adk.guess_class(entry.text)
            yield unless_newer(did_you_mean(problem, guess, is_built_in=True), agent.file)
        elif (
            entry.text and body.built_in in adk.NODE_CLASSES and not body.node.path and not reads_workflows(agent.file)
        ):
            release = release_for(agent.file)
            message = f"{release} cannot load a {body.built_in} from YAML"
            yield Problem(entry, message, 'require "google-adk>=2.9", or write it in Python', because=release.files)


@rule(
    "adk/agent-name", ERROR, on=AdkDefinition, bad=agent(name="shop-clerk"), good=agent(name="shop_clerk"), fixable=True
)
def agent_name(definition: AdkDefinition) -> Iterator[Problem]:
    """A name is not a Python identifier, or an agent is called `user`.

    The fix is unsafe, since instructions and workflow edges may use the name.
    """
    for member in definition.members:
        entry, class_name = member.node["name"], member.kind
        name, written = entry.text, member.site.node["name"]
        if _is_never_identifier(written):
            yield Problem(written, "this name is never a Python identifier", "use letters, digits and underscores")
            continue
        if name is None or (class_name == "FunctionNode" and not name):
            continue
        level = None if class_name else WARNING
        if name == "user" and class_name not in adk.NODE_CLASSES:
            message = 'the name "user" is reserved for the person who talks to the agent'
            yield Problem(entry, message, 'choose another, such as "user_agent"', level=level)
        elif not name.isidentifier():
            meant = re.sub(r"\W+", "_", name).strip("_")
            meant = f"agent_{meant}" if meant[:1].isdigit() or meant == "user" else meant
            message = f"the name {entry.shown} is not a Python identifier"
            if meant.isidentifier():
                yield Problem(
                    entry, message, f"write {quote(meant)}", replace_value(entry, meant, safe=False), level=level
                )
            else:
                yield Problem(entry, message, "use letters, digits and underscores, with no digit first", level=level)


def _is_never_identifier(name: Node) -> bool:
    """Whether a text with gaps has a wrong character, whatever fills them."""
    known = name.value.text if isinstance(name.value, Unknown) and getattr(name, "kind", "") == "text" else ""
    return re.search(r"\W", re.sub(r"\$\{\w*\}", "", known)) is not None


@rule(
    "adk/key-combination",
    ERROR,
    on=Agent,
    bad=agent("tools:\n  - name: McpToolset\n    args:\n      tool_filter: [search]\n"),
    good=agent(
        "tools:\n  - name: McpToolset\n    args:\n      sse_connection_params: {url: 'https://example.invalid'}\n"
    ),
)
def key_combination(agent: Agent) -> Iterator[Problem]:
    """Keys that exclude each other are both set, or one that another needs is not.

    An agent takes `model` or `model_code`, a reference `config_path` or `code`, an MCP toolset exactly one
    connection, and `VertexAiSearchTool` a data store or a search engine. A function node that pauses for
    credentials or confirmation needs `rerun_on_resume`.
    """
    yield from agent.tagged_problems.get("key-combination", ())
    for body in agent.bodies("LlmAgent"):
        if body["model"].text and body["model_code"].is_mapping:
            yield _both(body["model"], body["model_code"])
    for tool in agent.tools:
        name, args = adk.tool_of(tool), tool["args"]
        if name in adk.MCP_TOOLSETS:
            yield from _exactly_one(agent, args, adk.MCP_CONNECTIONS)
        elif name == "VertexAiSearchTool":
            yield from _exactly_one(agent, args, ("data_store_id", "search_engine_id"))
    for body in agent.bodies("FunctionNode"):
        rerun = body["rerun_on_resume"]
        pauses = [body[key] for key in ("require_confirmation", "auth_config") if body[key].is_set and body[key].value]
        if pauses and (
            agent.lacks(body, "rerun_on_resume")
            or rerun.value is False
            or agent.validation.is_misspelt(body, rerun.key)
        ):
            yield Problem(
                pauses[0].key_place, f'{pauses[0].label} needs "rerun_on_resume"', 'set "rerun_on_resume: true"'
            )


def _both(first: Node, second: Node) -> Problem:
    message = f"{second.label} cannot be set together with {first.label}"
    return Problem(second.key_place, message, "remove one of them", related=[(first.key_place, "also set here")])


def _exactly_one(agent: Agent, args: Node, keys: tuple[str, ...]) -> Iterator[Problem]:
    given = [entry for entry in args.entries() if entry.key in keys and entry.is_set]
    if len(given) > 1:
        yield _both(*given[:2])
    elif args.is_mapping and not given:
        # A stray key that is already an error is most likely the one that was meant.
        is_strict = keys == adk.MCP_CONNECTIONS
        if not (is_strict and agent.validation.is_faulty(args)):
            yield Problem(args, f'"args" needs one of {quote_all(keys)}', "add one of them")


@rule(
    "adk/misplaced-setting",
    ERROR,
    on=AdkDefinition,
    bad=agent("generate_content_config:\n  system_instruction: Be brief.\n"),
    good=agent("generate_content_config:\n  temperature: 0.2\n"),
)
def misplaced_setting(definition: AdkDefinition) -> Iterator[Problem]:
    """`generate_content_config` sets something that ADK wants on the agent or its model.

    Tools, the system instruction and the response schema are keys of the agent. A base URL belongs to a model
    object. Before google-adk 1.23, `thinking_config` belongs to a planner.
    """
    for member in definition.members_of("LlmAgent"):
        config, homes = member.config, _BELONGS_IN
        if "thinking_config" in config and release_for(member.file).is_before(THINKING_IN_CONFIG):
            homes = {**homes, "thinking_config": "planner"}
        for key, home in homes.items():
            for entry in _set_in(config, key):
                message = f'{entry.label} cannot be set in "generate_content_config"'
                yield Problem(entry.key_place, message, f"use the agent's own {quote(home)}")
        for entry in (
            url for options in _set_in(config, "http_options") for url in _set_in(options, "base_url") if url.text
        ):
            message = f'{entry.label} cannot be set in "generate_content_config"'
            named = "" if member.call else ' in Python, and name that in "model_code"'
            yield Problem(entry.key_place, message, f"set it on a model object{named}")


def _set_in(mapping: Node, key: str) -> list[Node]:
    """The entries under a key, in either spelling, that are certainly not empty."""
    entries = (mapping.arguments if isinstance(mapping, PythonNode) else mapping).entries()
    named = (entry for entry in entries if entry.key in (key, camel_case(key)) and entry.value)
    return [entry for entry in named if not isinstance(entry, PythonNode) or entry.kind != "unknown"]


@rule(
    "adk/model-name",
    WARNING,
    on=AdkDefinition,
    bad=agent("model: gemeni-2.5-flash\n"),
    good=agent("model: gemini-3.5-flash\n"),
    fixable=True,
)
def model_name(definition: AdkDefinition) -> Iterator[Problem]:
    """A model's name is one that ADK cannot look up.

    ADK looks the name up on the first turn, not at load, and knows Gemini models by the prefix `gemini-`.
    Any other name needs its provider in front, as in `ollama_chat/llama3.2`, unless it is OpenAI's or Anthropic's or
    Python around the agent uses `LLMRegistry`. Before google-adk 1.22 there is no default, so an agent needs a model of
    its own or of a parent.
    """
    yield from _without_model(definition)
    members = (
        each for each in definition.members_of("LlmAgent") if each.is_built_in or "self.model =" not in each.file.text
    )
    for entry in (each for member in members for each in possible_values(member.node["model"])):
        if (meant := adk.gemini_meant(entry.text or "")) and meant != entry.text:
            yield did_you_mean(Problem(entry, f"ADK knows no model {entry.shown}"), meant)
        elif is_unregistered(entry.text or "") and not _may_register_models(definition):
            help = 'put its provider first, as in "ollama_chat/llama3.2"'
            yield Problem(entry, f"ADK knows no model {entry.shown}", help)


def _without_model(definition: AdkDefinition) -> Iterator[Problem]:
    for member in (each for each in definition.members_of("LlmAgent") if not each.own_model):
        release = release_for(member.file)
        if release.is_before(DEFAULT_MODELS[-1][0]) and all(
            isinstance(each, DefaultModel) and each.of for each in models_of(member)
        ):
            message = f"this agent has no model, and {release} has no default"
            yield Problem(member.node["name"], message, 'add "model"', because=release.files)


def _may_register_models(definition: AdkDefinition) -> bool:
    scripts = scripts_around(definition.file.parent)
    return bool(getattr(definition, "doubt", None)) or any("LLMRegistry" in script.text for script in scripts)


@rule(
    "adk/unbounded-loop",
    WARNING,
    on=AdkDefinition,
    bad=of_class("LoopAgent", _SUB_AGENT),
    good=of_class("LoopAgent", f"max_iterations: 5\n{_SUB_AGENT}"),
)
def unbounded_loop(definition: AdkDefinition) -> Iterator[Problem]:
    """A `LoopAgent` has no `max_iterations`, and no way out.

    It calls the model until ADK's limit on calls stops it. The rule keeps quiet if an agent in the loop has `exit_loop`
    or cannot be seen, or if the Python behind them speaks of `escalate`.
    """
    for member in definition.members_of("LoopAgent"):
        is_named = member.call or member.class_node.text in adk.CLASS_SPELLINGS
        if member.is_built_in and is_named and definition.lacks(member.node, "max_iterations") and not _may_end(member):
            yield Problem(member.class_node, "this loop has no limit", 'add "max_iterations"')


def _may_end(loop: Member) -> bool:
    inside = list(reachable([loop], lambda member: (child.member for child in member.children if child.member)))
    if any(tool.built_in == "exit_loop" for member in inside for tool in member.tools):
        return True
    is_unseen = any(child.member is None for member in inside for child in member.sub_agents)
    return is_unseen or any("escalate" in module.text for program in programs_of(loop) for module in program.modules)
