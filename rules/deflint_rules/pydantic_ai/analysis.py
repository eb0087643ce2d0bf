"""From a model's name or object to its provider, its parts and its package."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from deflint.api import File, Part, Problem, near_miss, quote, replace_value
from deflint_rules.common.code import Package
from deflint_rules.common.doubt import as_warning
from deflint_rules.common.models import vendor_of
from deflint_rules.common.python.defined import class_of
from deflint_rules.common.python.nodes import PythonNode, possible_nodes
from deflint_rules.common.python.offered import doubt_about, history_of
from deflint_rules.common.python.parts import model_parts
from deflint_rules.common.python.releases import Answer, Presence
from deflint_rules.common.requirements import Release
from deflint_rules.pydantic_ai import data
from deflint_rules.pydantic_ai.data import TABLE

_PROVIDERS = "pydantic_ai.providers"
_WRAPPERS = ("FallbackModel", "InstrumentedModel", "WrapperModel", "ConcurrencyLimitedModel")


def models_in(value: PythonNode, depth: int = 3) -> Iterator[PythonNode]:
    """All that a value may be, with the models inside a fallback or another wrapper in its place."""
    for each in possible_nodes(value) if value.exists else ():
        if depth and each.name.endswith(_WRAPPERS) and not class_of(each):
            inner = (
                one
                for one in each.arguments.entries()
                if not isinstance(one.key, str) or one.key in ("default_model", "wrapped")
            )
            yield from (model for one in inner for model in models_in(one, depth - 1))
        elif each.kind != "none":
            yield each


def _module_of(prefix: str) -> str:
    """That of the provider which a prefix stands for."""
    return (
        re.sub(r"-(chat|responses|interactions|decisions)$", "", prefix)
        .replace("vertexai", "google-vertex")
        .replace("-", "_")
    )


def _word(name: str, package: str) -> str:
    """The module below a package that a dotted name is from."""
    return name.split(".")[2] if name.startswith(f"{package}.") else ""


def parts_of(model: PythonNode, release: Release, **fields: Any) -> Iterator[Part]:
    if model.kind == "instance":
        if _word(model.name, "pydantic_ai.models") not in ("test", "function"):
            given = model["provider"]
            provider = given.text or _word(given.name, _PROVIDERS) or _word(model.name, "pydantic_ai.models")
            provider = "azure" if "Azure" in given["openai_client"].name else provider
            fields["settings"] = [model["settings"], *fields["settings"]]
            yield from model_parts(model, provider or None, clients=[given, model["openai_client"]], **fields)
    elif model.text != "test":
        in_front = {name: f"{name}:" for name in ("openai", "anthropic", "groq", "google")}
        in_front |= {"google": "google-gla:"} if release.is_before("2") else {}
        yield from model_parts(
            model, is_rerouted=(model.text or "").startswith("gateway/"), providers=in_front, **fields
        )


def package_for(model: PythonNode, release: Release, user: File, **fields: Any) -> Iterator[Package]:
    prefix, colon, _ = (model.text or "").removeprefix("gateway/").partition(":")
    module = _module_of(prefix) if colon else _word(model.name, "pydantic_ai.models")
    if extra := data.EXTRAS.get(module):
        any_of = [f"{name}[{each}]" for each in (extra, module) for name in (release.package, *TABLE.packages)]
        any_of += [data.PACKAGES[extra], *["pydantic-ai"] * (extra in data.IN_FULL_PACKAGE or release.is_before("2"))]
        yield Package(model, framework=release.package, any_of=any_of, user=user, **fields)


def name_problem(model: PythonNode, release: Release, *, is_provider: bool = False) -> Problem | None:
    """If the release cannot tell the provider of a model that is given as text, or has none of this name."""
    text = f"{model.text}:" if is_provider else model.text
    if text is None or text == "test" or text.startswith(("gateway/", "gateway:")) or release.is_before("0.1"):
        return None
    prefix, colon, name = text.partition(":")
    if colon and "/" not in prefix:
        answer = _has_provider(prefix, release)
        if answer.presence in (Presence.PRESENT, Presence.UNLISTED):
            return None
        message, meant = (
            f"{release.package} has no provider {quote(prefix)}",
            "" if answer.since else _meant(prefix, release),
        )
    else:
        is_legacy = text.startswith(data.BARE_NAMES)
        if is_legacy and release.is_before("2"):
            return None
        answer = Answer(Presence.ABSENT, last="1.107.12" if is_legacy else None)
        prefix, slash, name = text.partition("/")
        if meant := _meant(prefix, release) if slash else "":
            message = f"{model.shown} has a slash after its provider, where a colon belongs"
        else:
            message, meant, name = f"{model.shown} names no provider", _meant(vendor_of(text), release), text
    written, history = meant if is_provider else f"{meant}:{name}", history_of(answer, release)
    help = (
        f"write {quote(written)}" if meant else "name a provider" if is_provider else 'write "provider:name"'
    ) + f" ({history})" * bool(history)
    fix = replace_value(model, written, safe=False) if meant else None
    problem = Problem(model, message, help, fix, tag="model-name", because=release.files)
    doubt = doubt_about(answer, release) if answer.is_known or (colon and not meant) else None
    return as_warning(problem, doubt) if doubt else problem


def _has_provider(prefix: str, release: Release) -> Answer:
    if not re.fullmatch(r"[a-z][a-z-]*", prefix):
        return Answer(Presence.ABSENT)
    return TABLE.has_module(f"{_PROVIDERS}.{_module_of(prefix)}", release)


def _meant(prefix: str, release: Release) -> str:
    """The provider of this release that a prefix stands for, if any."""
    word = prefix.lower().strip().replace("_", "-")
    known = [name.replace("_", "-") for name in TABLE.names(_PROVIDERS, release) if name.islower()]
    known = [name for name in known if _has_provider(name, release).presence is Presence.PRESENT]
    guess = near_miss(word, known)
    meant = next((each for each in (word, data.RENAMED_PROVIDERS.get(word), guess and guess.word) if each in known), "")
    return "google-gla" if meant == "google" and release.is_before("2") else meant or ""
