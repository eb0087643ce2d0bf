"""Models that end, and settings that a model refuses. Dates and limits move, so none of these is an error."""

from __future__ import annotations

import re
from collections.abc import Iterator

from deflint.api import WARNING, Definition, Example, File, Model, Node, Problem, quote, remove, replace_value, rule
from deflint_rules.common.model_moves import as_default, move, replacement
from deflint_rules.common.model_table import PROVIDERS, Row, table
from deflint_rules.common.models import DefaultModel, assumed, listed, model_name, settings_of, successor_of
from deflint_rules.common.rules.examples import agent

_MAXIMUMS = ("max_tokens", "max_output_tokens", "max_completion_tokens", "maxTokens", "maxOutputTokens")
_SAMPLING = {"temperature": 1, "top_p": 1, "topP": 1, "top_k": None, "topK": None}
"""Each with the value that is taken all the same."""


def _listed(definition: Definition, rule_id: str) -> Iterator[tuple[Model, Row]]:
    for model in map(assumed, definition.models_in_force):
        if (row := listed(model)) and rule_id not in model.exempt_from:
            yield model, row


def _is_redirected(definition: Definition, row: Row) -> bool:
    """This searches the project, so ask it last."""
    if definition.file.suffix != ".py":
        return False
    from deflint_rules.common.python.agents import is_redirected

    return is_redirected(definition.file, row.provider)


def _is_overridden(file: File, default: DefaultModel) -> bool:
    """Whether the project sets one of its variables: in Python, or in a file such as `.env.example` above the agent."""
    names = "|".join(default.variables)
    near = (each for folder in file.ancestors() for each in folder.children() if re.match(r"\.?env\b", each.name))
    if any(re.search(rf"(?m)^(?:export )?(?:{names}) *=", each.text) and not each.is_ignored for each in near):
        return True
    setting = rf"""environ(?:\[["'](?:{names})["']\] *=(?!=)|\.setdefault\(["'](?:{names})["'])"""
    holders = file.project.files_with_suffix(".py", holding=default.variables)
    return any(re.search(setting, each.text) and each.parent in file.ancestors() for each in holders)


def _ending(definition: Definition, rule_id: str, *, has_ended: bool) -> Iterator[Problem]:
    for model, row in _listed(definition, rule_id):
        if table().is_live(row) or (row.ends <= table().date) != has_ended or _is_redirected(definition, row):
            continue
        if isinstance(model, DefaultModel) and model.variables and _is_overridden(definition.file, model):
            continue
        message = f"{PROVIDERS[row.provider]} set {row.ends} as the end of {quote(row.name)}"
        if row.is_rerouted and has_ended:
            message += ", and sends its calls to another model"
        help, fix = f"choose another at {row.source}" if row.source else "choose another", None
        old, successor = model_name(model), successor_of(model, row)
        if old and (new := replacement(definition.file, str(old)) or (successor and f"{old.provider}/{successor}")):
            help, fix = move(model, new, safe=False)
        because = [(model.provider or model.node).file]
        problem = Problem(model.node, message, help, fix, because=because, subject=row.name)
        yield as_default(problem, model) if isinstance(model, DefaultModel) else problem


@rule("common/retired-model", WARNING, on=Definition, bad=agent(model="gpt-4-32k"), good=agent(), fixable=True)
def retired_model(definition: Definition) -> Iterator[Problem]:
    """An agent gets a model whose end has passed.

    Calls fail, or are answered by another model. The dates are those of OpenAI, Anthropic, Google and Groq for their
    own services, so a model on Azure, Bedrock or Ollama, or behind an endpoint, passes. An agent that names no model
    is judged by its release's default, unless the project's Python or a file such as `.env.example` sets the variable
    that overrides it. "Passed" means by the date of deflint's table, which `deflint --version` gives.

    The fix writes a live successor. It is unsafe, since price and behaviour change.
    """
    return _ending(definition, "common/retired-model", has_ended=True)


@rule("common/retiring-model", WARNING, on=Definition, bad=agent(model="gpt-4o"), good=agent(), fixable=True)
def retiring_model(definition: Definition) -> Iterator[Problem]:
    """An agent gets a model that ends within 90 days of the date of deflint's table.

    The agent will stop working on that day, with no change to any file. In all else this is `common/retired-model`.
    """
    return _ending(definition, "common/retiring-model", has_ended=False)


def _limited(tokens: int) -> Example:
    return agent(model=f"gpt-6-luna\n  max_tokens: {tokens}")


@rule("common/model-setting", WARNING, on=Definition, bad=_limited(200000), good=_limited(8000), fixable=True)
def model_setting(definition: Definition) -> Iterator[Problem]:
    """A model is given a setting that it refuses.

    Every call fails. That is a maximum of tokens above what the model can write, or a `temperature`, `top_p` or
    `top_k` for a Claude model that takes none: Opus 4.7 and later, and the 5 series.
    """
    for model, row in _listed(definition, "common/model-setting"):
        for setting in settings_of(model).values():
            problem = _refused(setting, row)
            if problem and not (definition.validation.is_faulty(setting) or _is_redirected(definition, row)):
                yield problem._replace(because=[model.node.file], subject=row.name)


def _refused(setting: Node, row: Row) -> Problem | None:
    key, number = str(setting.key), setting.number
    if number is not None and key in _MAXIMUMS and 0 < row.max_output < number:
        message = f"{quote(row.name)} writes at most {row.max_output} tokens, but {quote(key)} is {setting.shown}"
        fix = replace_value(setting, row.max_output, safe=False)
        return Problem(setting, message, f"write {row.max_output} or less", fix)
    if number is not None and row.refuses_sampling and number != _SAMPLING.get(key, number):
        return Problem(setting, f"{quote(row.name)} refuses {quote(key)}", "remove it", remove(setting, safe=False))
    return None
