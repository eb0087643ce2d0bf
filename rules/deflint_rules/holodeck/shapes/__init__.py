"""The JSON Schemas of both editions."""

from __future__ import annotations

from collections.abc import Mapping

from deflint_rules.common import shapes as s
from deflint_rules.common.shapes import Shape
from deflint_rules.holodeck.data import editions


def edition_choice(
    values: Mapping[str, tuple[str, ...]],
    edition: str,
    aliases: Mapping[str, str],
    hints: Mapping[str, str] | None = None,
) -> Shape:
    """A choice that says so when a value belongs to the other edition."""
    other = editions.other(edition)
    elsewhere = {value: editions.only_in(other) for value in values[other] if value not in values[edition]}
    return s.choice(*values[edition], aliases=aliases, hints={**elsewhere, **(hints or {})})


def provider_choice(edition: str) -> Shape:
    aliases = {"azure": "azure_openai", "claude": "anthropic", "gpt": "openai"}
    return s.owned(edition_choice(editions.PROVIDERS, edition, aliases), "provider")


def store_choice(edition: str) -> Shape:
    aliases = {"postgresql": "postgres", "pgvector": "postgres", "chroma": "chromadb", "memory": "in-memory"}
    return s.owned(edition_choice(editions.STORES, edition, aliases), "provider")


def unless(key: str, shape: Shape) -> Shape:
    """A condition that asks for nothing while a wrong key stands in its place, since that is one mistake."""
    return {"if": {"required": [key]}, "else": shape}
