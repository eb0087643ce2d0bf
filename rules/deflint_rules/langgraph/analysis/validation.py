"""What the CLI and the server refuse in the file itself: its schema, and what a schema cannot say."""

from __future__ import annotations

import re
from collections.abc import Iterator

from deflint.api import WARNING, Node, Problem, Validation, near_miss, quote, quote_all, remove, suggest
from deflint_rules.common.guesses import fixed_within
from deflint_rules.langgraph.analysis.application import Application
from deflint_rules.langgraph.analysis.versions import version_problems
from deflint_rules.langgraph.data import vendor
from deflint_rules.langgraph.shapes import schema

_GIT_USER = r"(?i)git\+https?://[^/\s\"']*@"
_MOVED = {"project_root": "root", "package": "package"}


def validate(app: Application) -> Validation:
    root = app.root
    validation = schema(is_js=not app.has_python).check(root)
    if not root.is_mapping:
        return validation
    for problem in (*version_problems(root, is_js=not app.has_python), *_conflicts(root), *_values(app)):
        if not validation.is_faulty(node := root.get(*problem.at.path)):
            validation.add(problem, node)
    for mapping, key, message, help in _required(app, validation):
        _require(validation, mapping, key, Problem(mapping.key_place, message, help, tag="missing-key", subject=key))
    return validation


def _required(app: Application, validation: Validation) -> Iterator[tuple[Node, str, str, str]]:
    root = app.root
    is_needed = root["python_version"].text or (app.has_python and root["graphs"].entries())
    if is_needed and not root["source"].is_set:
        key = "source" if "dependencies" not in root and validation.is_misspelt(root, "source") else "dependencies"
        yield root, key, 'a Python project needs "dependencies"', 'write "dependencies": ["."]'
    index = root.get("store", "index")
    if app.has_python and ("dims" in index or "fields" in index):  # The server drops one without a known key.
        yield index, "embed", 'an index needs "embed"', 'add one, such as "embed": "openai:text-embedding-3-small"'
    if root.get("checkpointer", "backend").text == "custom":
        yield root["checkpointer"], "path", 'a custom checkpointer needs "path"', 'add "path": "./file.py:name"'


def _require(validation: Validation, mapping: Node, key: str, problem: Problem) -> None:
    """A misspelling, so far a mere unknown key, becomes the error."""
    entry = mapping[key]
    if entry.exists:
        if key == "dependencies" and entry.value in ([], {}, ""):
            validation.problems[:] = [other for other in validation.problems if other.at.path != entry.path]
            validation.add(problem._replace(at=entry, message=f"{entry.label} must not be empty"), entry)
        return
    for place, other in enumerate(validation.problems):
        if other.meant == key and other.at.path[:-1] == mapping.path:
            message = f"found {quote(other.subject)} where the key {quote(key)} is required"
            validation.problems[place] = other._replace(message=message, level=None, tag=problem.tag, subject=key)
            return
    validation.add(problem, entry)


def _conflicts(root: Node) -> Iterator[Problem]:
    def conflict(entry: Node, message: str, help: str) -> Problem:
        return Problem(entry.key_place, message, help, remove(entry, safe=False), tag="conflict")

    if root.get("source", "kind").text == "uv" and root["dependencies"].value and root["dependencies"].exists:
        help = "remove it: they are read from pyproject.toml and uv.lock"
        yield conflict(root["dependencies"], '"dependencies" cannot be set along with "source"', help)
    if root["_INTERNAL_docker_tag"].text and root["api_version"].text:
        yield conflict(
            root["api_version"], '"api_version" cannot be set along with "_INTERNAL_docker_tag"', "remove one"
        )
    for key, inner in _MOVED.items():
        if root[key].is_set:
            help = f'write it as {quote(inner)} in "source": {{"kind": "uv"}}'
            yield Problem(root[key].key_place, f"{quote(key)} is no longer a top-level key", help, tag="conflict")


def _values(app: Application) -> Iterator[Problem]:
    root = app.root
    for entry in (root.get("source", "root"), root.get("source", "package")):
        if entry.text is not None and not entry.text.strip():
            yield Problem(entry, f"{entry.label} must not be blank", "remove it", tag="invalid-value")
    for item in root["dependencies"].items():
        if re.search(_GIT_USER, item.text or ""):
            help = 'remove all up to the "@", and let a git credential helper supply it'
            yield Problem(
                item, "a git dependency must have no user or token in its address", help, tag="git-credentials"
            )
    if app.has_python:
        yield from _embedder(root.get("store", "index", "embed"))
    prefix = root.get("webhooks", "env_prefix").text
    prefix = "LG_WEBHOOK_" if prefix is None else prefix
    for header in root.get("webhooks", "headers").entries():
        used = re.findall(r"\$\{\{\s*([^}]+?)\s*\}\}", (header.text or "")[:2000])
        if not all(re.fullmatch(rf"env\.(?={re.escape(prefix)})[^.]+", each) for each in used):
            message = f"{header.label} may use only variables whose names start with {quote(prefix)}"
            yield Problem(header, message, f'write "${{{{ env.{prefix}NAME }}}}"', tag="invalid-value")


def _embedder(embed: Node) -> Iterator[Problem]:
    if embed.text is None or ".py:" in embed.text:
        return
    provider, _, model = embed.text.partition(":")
    if not model.strip():
        help = 'such as "openai:text-embedding-3-small" or "./embed.py:embed"'
        message = f'"embed" must be "provider:model" or "./file.py:name", not {embed.shown}'
        yield Problem(embed, message, help, tag="invalid-value")
    elif provider.lower().strip() not in vendor.EMBEDDING_PROVIDERS:
        guess = suggest(provider, vendor.EMBEDDING_PROVIDERS)
        legal = f'use {quote_all(vendor.EMBEDDING_PROVIDERS)}, or "./file.py:name"'
        help = f"did you mean {quote(guess.word)}?" if guess else legal
        problem = Problem(embed, f"LangChain has no embedding provider {quote(provider)}", help, tag="invalid-value")
        # Its list grows, so only a slip or a path is certain.
        level = None if "/" in provider or near_miss(provider, vendor.EMBEDDING_PROVIDERS) else WARNING
        yield fixed_within(problem._replace(level=level, meant=guess and guess.word), embed, 0, len(provider))
