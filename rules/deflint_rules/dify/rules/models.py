"""The rules for the model that a node calls, and the messages that it sends."""

from __future__ import annotations

from collections.abc import Iterator

from deflint.api import ERROR, WARNING, Node, Problem, quote, replace_value, rule
from deflint_rules.common.guesses import unknown_name
from deflint_rules.common.lax import as_bool
from deflint_rules.common.standard import changed
from deflint_rules.dify.analysis.shared import chosen_model, environment_of, model_selector, soul_of
from deflint_rules.dify.analysis.sites import each, message_text, messages
from deflint_rules.dify.analysis.steps import Step
from deflint_rules.dify.analysis.validation import at_step
from deflint_rules.dify.definitions import App
from deflint_rules.dify.rules.examples import LLM, app

_CHOOSE = "write the provider and the name of a model, or choose one in Dify's editor"
_CLAUDE_PROVIDERS = ("anthropic", "bedrock")
_PROMPT_KEYS = ("prompt_template", "memory", "vision")


def _blank(model: Node) -> Node | None:
    names = (model[key] for key in ("provider", "name") if model[key].text is not None)
    return next((name for name in names if not str(name.text).strip()), None)


def _models_called(step: Step) -> Iterator[Node]:
    data = step.data
    if step.kind in ("llm", "question-classifier", "parameter-extractor") and not model_selector(step).exists:
        yield data["model"]
    if step.kind == "knowledge-retrieval" and data["retrieval_mode"].text == "single":
        yield data["single_retrieval_config"]["model"]
    if step.kind == "knowledge-retrieval" and data["metadata_filtering_mode"].text == "automatic":
        yield data["metadata_model_config"]


@rule("dify/no-model", ERROR, on=App, bad=changed(app(LLM), "langgenius/openai/openai", "''"), good=app(LLM))
def no_model(app: App) -> Iterator[Problem]:
    """A node's model has a blank provider or name, or an agent has no model.

    The node fails. It is an error if every run reaches it and it has no error strategy. An agent package without a
    model is imported as a draft, and is a warning. Settings that are switched off are not read.
    """
    for step in app.flow.steps:
        for blank in filter(None, map(_blank, _models_called(step))):
            yield app.failure(step, Problem(blank, f"no model is chosen, as {blank.label} is blank", _CHOOSE))
    if own := _blank(app.config["model"]):
        yield Problem(own, f"no model is chosen, as {own.label} is blank", _CHOOSE, level=WARNING)
    for soul in {soul.path: soul for soul in map(soul_of, app.package_refs)}.values():
        is_misplaced = soul.is_mapping and "model" in soul.parent
        if app.lacks(soul, "model") and not is_misplaced:
            help = 'add "model" with "plugin_id", "model_provider" and "model"'
            message = f"the agent {quote(soul.parent.key)} has no model, so it cannot run"
            yield Problem(soul["model"] if "model" in soul else soul.key_place, message, help, level=WARNING)


_SHARED_MODEL = app(
    f"{LLM}\nmodel_selector: [env, WRITER]",
    workflow="environment_variables:\n"
    "  - {name: WRITER, value_type: llm, value: {provider: langgenius/openai/openai, name: gpt-5.5, mode: chat}}\n",
)


@rule(
    "dify/model-selector",
    ERROR,
    on=App,
    bad=changed(_SHARED_MODEL, "WRITER]", "WRITRE]"),
    good=_SHARED_MODEL,
    fixable=True,
)
def selected_model(app: App) -> Iterator[Problem]:
    """A node's `model_selector` names no environment variable of type `llm`, or one of another `mode`.

    The app can be neither published nor run. A selector that starts with a node's id is ignored by Dify.
    """
    for step in app.steps("llm"):
        selector = model_selector(step)
        if (
            selector.exists
            and not app.validation.is_faulty(selector)
            and (problem := _misselected(app, step, selector))
        ):
            yield at_step(app.flow, step, problem)


def _misselected(app: App, step: Step, selector: Node) -> Problem | None:
    if len(selector.items()) != 2:
        return Problem(selector, '"model_selector" does not name one variable', "write it as [env, NAME], or remove it")
    name, variables = selector[1], environment_of(selector)
    variable, is_faulty = variables.get(name.text or ""), app.validation.is_faulty
    if is_faulty(app.flow.workflow["environment_variables"]):
        return None
    if variable is None:
        help = 'declare it under "environment_variables", with "value_type: llm"'
        problem = Problem(name, f"there is no environment variable {name.shown} to take the model from", help)
        return unknown_name(problem, [key for key, one in variables.items() if one["value_type"].text == "llm"])
    if (kind := variable["value_type"]).text != "llm":
        message = f"the environment variable {name.shown} is of type {kind.shown}, and so holds no model"
        return Problem(name, message, 'name one with "value_type: llm"', related=[(kind, "its type")])
    wanted, own = variable["value"]["mode"], step.data["model"]["mode"]
    if own.text and not is_faulty(own) and own.text != wanted.text:
        message = f'its "mode" is {own.shown}, but that of the model in {name.shown} is {wanted.shown}'
        return Problem(own, message, "give both the same mode", related=[(wanted, "the other mode")])
    return None


def _own_messages(app: App, step: Step) -> list[Node] | None:
    """The messages that an `llm` node sends. None if memory or files may add one, or if the prompt has a finding."""
    data, validation = step.data, app.validation
    is_faulty = any(validation.is_faulty(data[key]) or validation.is_misspelt(data, key) for key in _PROMPT_KEYS)
    if is_faulty or not data["prompt_template"].is_set or data["memory"].is_set:
        return None
    return (
        None if as_bool(data["vision"]["enabled"].value) else [one for one in messages(data) if message_text(one).text]
    )


@rule("dify/empty-prompt", ERROR, on=App, bad=changed(app(LLM), "Explain {{#start.topic#}}.", ""), good=app(LLM))
def empty_prompt(app: App) -> Iterator[Problem]:
    """Every message of an `llm` node is empty, and neither `memory` nor `vision` adds one.

    The node fails with "No prompt found". It is an error if every run reaches it and it has no error strategy.
    """
    for step in app.steps("llm"):
        if _own_messages(app, step) == [] and not app.flow.is_unconnected(step):
            last = messages(step.data)[-1]
            text, help = message_text(last), "write the prompt here"
            if last["jinja2_text"].text:
                help = 'write the prompt here, or set "edition_type: jinja2" to send "jinja2_text"'
            yield app.failure(
                step, Problem(text if text.exists else last, "the prompt is empty, so the node fails", help)
            )


_CLAUDE = app(
    "type: llm\nmodel: {provider: langgenius/anthropic/anthropic, name: claude-sonnet-4-6, mode: chat}\n"
    + LLM.split("\n", 2)[2]
)


@rule(
    "dify/no-user-message",
    WARNING,
    on=App,
    bad=changed(_CLAUDE, "role: user", "role: system"),
    good=_CLAUDE,
    fixable=True,
)
def no_user_message(app: App) -> Iterator[Problem]:
    """An `llm` node sends Claude only system messages.

    Anthropic's API and Bedrock refuse a request without a user message. `memory`, `vision` and a `response_format`
    may each add one. Other providers are not reported.
    """
    for step in app.steps("llm"):
        model, sent = chosen_model(step), _own_messages(app, step)
        provider = (model["provider"].text or "").rpartition("/")[2]
        if not sent or provider not in _CLAUDE_PROVIDERS or "claude" not in (model["name"].text or "").lower():
            continue
        formats = each(model, "completion_params.response_format") + each(
            step.data, "model.completion_params.response_format"
        )
        is_formatted = formats or as_bool(step.data["structured_output_enabled"].value)
        if not is_formatted and all(one["role"].text == "system" for one in sent) and not app.flow.is_unconnected(step):
            role = sent[-1]["role"]
            message = f"in {step}: the prompt has no user message, which Claude requires"
            help = 'add a message with "role: user", or give this one that role'
            yield Problem(role, message, help, replace_value(role, "user", safe=False))
