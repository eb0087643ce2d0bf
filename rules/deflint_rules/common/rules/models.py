"""Names of models that no provider will take. A model that is newer than the table is no fault."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator
from functools import lru_cache

from deflint.api import WARNING, Definition, Model, Problem, quote, rule
from deflint_rules.common.guesses import did_you_mean
from deflint_rules.common.model_table import PROVIDERS, table
from deflint_rules.common.models import ModelName, may_be_vertex, model_name, vendor_of
from deflint_rules.common.rules.characters import is_in_curly_quotes
from deflint_rules.common.rules.examples import agent

_VENDORS = ("openai", "anthropic", "google")
_USUAL_PREFIXES = (
    *("openai", "anthropic", "gemini", "google", "azure", "bedrock", "ollama", "ollama_chat", "openrouter"),
    *("vertex_ai", "groq", "mistral", "deepseek"),
)
_FAMILIES = ("gpt", "claude", "gemini")


def _direct(model: Model, vendors: Container[str] = _VENDORS) -> ModelName | None:
    """The model, if its calls go straight to one of the vendors, whose names follow a pattern."""
    named = None if model.is_rerouted or is_in_curly_quotes(model.text) else model_name(model)
    return named if named and (not named.provider or named.provider in vendors) else None


@rule("common/model-id", WARNING, on=Model, bad=agent(model="gpt6-luna"), good=agent(), fixable=True)
def model_id(model: Model) -> Iterator[Problem]:
    """A model's name or its provider prefix is misspelt.

    The first call fails. Reported are a prefix that is one slip from a usual provider's, or that the framework does
    not take; and, for a model that goes straight to OpenAI, Anthropic or Google, white space, stray punctuation and
    a misspelt `gpt-`, `claude-` or `gemini-`, and a name that differs from a known one only in case, `.`, `-` and `_`,
    such as `claude-sonnet-4.6`. Deployments, local models and gateways can have any name.
    """
    text = model.node.text or ""
    if model.prefixes and not (model.provider and model.provider.exists) and (problem := _prefix_problem(model, text)):
        yield problem
    elif (named := _direct(model, PROVIDERS)) and (spelt := _meant(named)):
        start = "".join(text.strip().removesuffix(named.name).split())
        if (meant := start + spelt) != text:
            yield did_you_mean(Problem(model.node, f"the model {model.node.shown} is misspelt"), meant)


def _prefix_problem(model: Model, text: str) -> Problem | None:
    found = re.fullmatch(r"([\w-]++)([/:])(\S+)", text)
    if not found or (found[2] == ":" and not vendor_of(found[3])):  # As in `llama:7b`.
        return None
    prefix, mark, name = found.groups()
    folded, refused = prefix.lower(), model.refused_prefixes or {}
    meant = folded if folded in refused or folded in _USUAL_PREFIXES else _usual_prefix(folded, name) or folded
    meant = refused.get(meant, meant)
    if mark == ":" and model.providers and model.providers.get(meant, "").endswith("/"):
        problem = Problem(
            model.node, f'the provider {quote(prefix)} goes before a "/", so this is all taken as the name'
        )
        return did_you_mean(problem, model.providers[meant] + name)
    if meant == (prefix if model.prefixes == "lower case" else folded):
        return None
    problem = Problem(model.node, f"there is no provider {quote(prefix)} to send the model to")
    return did_you_mean(problem, f"{meant}{mark}{name}" if meant else name)


def _usual_prefix(prefix: str, name: str) -> str | None:
    if prefix == "grok" and name.startswith("grok"):
        return "xai"
    return next((usual for usual in _USUAL_PREFIXES if _is_one_edit(prefix, usual)), None)


def _is_one_edit(word: str, known: str) -> bool:
    """Whether one letter is added, dropped or replaced, or two are swapped."""
    at = next(
        (index for index, (a, b) in enumerate(zip(word, known, strict=False)) if a != b), min(len(word), len(known))
    )
    left, right = word[at:], known[at:]
    return left != right and (right in (left[1:], left[1::-1] + left[2:]) or right[1:] in (left, left[1:]))


def _meant(named: ModelName) -> str:
    if table().find(named.provider, named.name):
        return named.name
    name = _well_spelt(named.name) if named.provider in ("", *_VENDORS) else named.name
    row = table().find_respelt(named.provider or vendor_of(name), name)
    return row.name if row else name


@lru_cache(maxsize=64)
def _well_spelt(name: str) -> str:
    name = "-".join(
        re.sub(r"[\u2010-\u2015\u2212]", " ", name).rstrip(",; ").replace("- ", " ").replace(" -", " ").split()
    )
    found = re.fullmatch(r"([A-Za-z]++)([-_]?)(.+)", name)
    if not found or re.match(r"(?i)gpt(4all|2)", name):
        return name
    word, mark, rest = found.groups()
    family = word.lower().replace("gtp", "gpt")
    family = next((known for known in _FAMILIES[1:] if _is_one_edit(family, known)), family)
    if family not in _FAMILIES or not (mark or rest[0].isdigit()):
        return name
    rest = re.sub(r"^40(?!\d)", "4o", rest) if family == "gpt" else rest
    return f"{family}-{rest if word.islower() else rest.lower()}"


@rule("common/model-provider", WARNING, on=Model, bad=agent(model="claude-sonnet-4-6"), good=agent())
def model_provider(model: Model) -> Iterator[Problem]:
    """One vendor's model is asked of another vendor.

    The first call fails. This covers the families `gpt-`, `o` with a digit, `claude-` and `gemini-`, where the
    provider is written and no endpoint is. The prefix `openai/` is left alone: it is the usual way to a proxy.
    """
    named = _direct(model)
    # Gemma's weights are open, so anyone may serve it.
    if not (named and named.provider) or named.name.lower().startswith("gemma"):
        return
    is_apart = bool(model.provider and model.provider.text)
    is_stated = is_apart or bool(model.prefixes and named.prefix and named.provider != "openai")
    if is_stated and (vendor := vendor_of(named.name)) not in ("", named.provider):
        asked, owner = PROVIDERS[named.provider], PROVIDERS[vendor]
        message = f"{quote(named.name)} is a model of {owner}, but the provider is {asked}"
        related = [(model.provider, "the provider")] if model.provider and is_apart else []
        yield Problem(model.node, message, f"name one of {asked}'s models, or change the provider", related=related)


@rule("common/unknown-model", WARNING, on=Definition, bad=agent(model="gpt-6-lunar"), good=agent(), opt_in=True)
def unknown_model(definition: Definition) -> Iterator[Problem]:
    """OpenAI, Anthropic, Google or Groq is asked for a model that deflint's table does not have.

    That is a slip, or a model that is newer than the table, whose date `deflint --version` gives. Fine-tuned models
    and those behind an endpoint pass.
    """
    for model in definition.models_in_force:
        named = None if "common/unknown-model" in model.exempt_from else _direct(model, (*_VENDORS, "groq"))
        if not (named and named.provider) or table().find(named.provider, named.name):
            continue
        if may_be_vertex(model) and table().find("vertex_ai", named.name):
            continue
        is_tuned = named.name.startswith(("ft:", "tunedModels/", "projects/"))
        if not (is_tuned or any(model_id.check(model)) or any(model_provider.check(model))):
            message = f"{PROVIDERS[named.provider]} is not known to have a model {quote(named.name)}"
            help = f"check the name; if it came out after {table().date}, upgrade deflint"
            yield Problem(model.node, message, help, subject=named.name)
