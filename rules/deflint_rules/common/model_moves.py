"""From one model to another, in the spelling of the place where it is written."""

from __future__ import annotations

from fnmatch import fnmatchcase

from deflint.api import Edit, File, Fix, Model, Node, Problem, quote, replace_within
from deflint_rules.common.model_table import PROVIDERS
from deflint_rules.common.models import DefaultModel, has_own_key, model_name, spelt


def replacement(file: File, name: str) -> str | None:
    """What `[policy.replace]` puts in place of a model, to the end of the chain. The last glob that matches decides."""
    moves = file.options("policy").get("replace")
    entries = [(spelt(old.lower()), spelt(new)) for old, new in moves.items()] if isinstance(moves, dict) else []
    chain = [name]
    while new := next((new for old, new in reversed(entries) if fnmatchcase(chain[-1].lower(), old)), None):
        if new in chain:
            return chain[-1] if new == chain[-1] != name else None
        chain.append(new)
    return chain[-1] if chain[1:] else None


def move(model: Model, new: str, *, safe: bool) -> tuple[str, Fix | None]:
    """What to write so that a model becomes `new`, a `provider/name`; and the fix, if that can be done in place."""
    old, text, apart = model_name(model), (model.node.text or "").rstrip(), model.provider
    provider, _, name = new.partition("/") if "/" in new else (old.provider if old else "", "", new)
    if not old or isinstance(model, DefaultModel):
        return f"name a model, such as {quote(name)} of {PROVIDERS.get(provider, provider)}", None
    start, spelling = len(text) - len(old.name), (model.providers or {}).get(provider)
    # A bare name tells its provider by its family.
    if provider == old.provider and (apart or old.prefix or spelt(name) == new or model.default_provider == provider):
        return f"write {quote(text[:start].lstrip() + name)}", _fix(new, safe, _edit(model.node, start, name))
    is_apart = apart is not None and apart.exists
    # A prefix is no use where a class has chosen the provider.
    if spelling is None or model.is_rerouted or has_own_key(model) or (is_apart and not spelling[-1:].isalnum()):
        return f"write {quote(name)}, and make {quote(provider)} the provider, with its key and address", None
    if not (apart and is_apart):
        # A bare name in a constant may also go to a client that takes no prefix.
        safe = safe and bool(old.prefix or not getattr(model.node, "may_be_shared", False))
        return f"write {quote(spelling + name)}", _fix(new, safe, _edit(model.node, 0, spelling + name))
    help = f"write {quote(name)}, and {quote(spelling)} as the provider"
    if apart.document is not model.node.document or apart.path[:-1] != model.node.path[:-1]:
        return help, None  # Either may be shared with another model.
    return help, _fix(new, safe, _edit(apart, 0, spelling), _edit(model.node, 0, name))


def _edit(node: Node, start: int, text: str) -> Edit | None:
    """None unless the source has the very characters, and the new ones need no other quotes."""
    is_plain = text[-1:].isalnum() and all(letter.isalnum() or letter in "._-/:@" for letter in text)
    fix = replace_within(node, start, len((node.text or "").rstrip()), text, title="", safe=False)
    return fix.edits[0] if fix and is_plain else None


def _fix(new: str, safe: bool, *edits: Edit | None) -> Fix | None:
    return Fix(f"Move to {quote(new)}", [*filter(None, edits)], safe) if all(edits) else None


def as_default(problem: Problem, model: DefaultModel) -> Problem:
    """The problem, reworded for a model that the agent gets only if its environment names no other."""
    unless = f" (unless {model.variables[0]} is set where it runs)" if model.variables else ""
    return problem._replace(
        message=f"no model is named, so the agent gets the default{model.of and f' of {model.of}'}; {problem.message}",
        help=problem.help + unless,
        because=[*problem.because, *model.because],
    )
