"""The rules that every dialect has, for what its reader and its schemas find."""

from __future__ import annotations

from collections.abc import Collection, Mapping

from deflint.api import ERROR, WARNING, Definition, Example, Level, Rule, tagged_rule

_DOCS = {
    "syntax": """The file does not parse.

    The framework stops at the same place. Files must be UTF-8. CRLF line ends are fine, and so is a byte order mark
    wherever the framework takes one.
    """,
    "limit": """The file is too large or too deeply nested to check.

    The limits are 10 MiB, 100 levels of nesting, and a million values once aliases are expanded.
    """,
    "duplicate-key": """A key is written twice in one mapping.

    A loader either refuses the file or silently keeps the last value, so one of the two has no effect.
    """,
    "unknown-key": """A key is not one that the framework knows in this place.

    It is usually misspelt, indented to the wrong level, or from another version.
    """,
    "misspelt-key": """A key is nearly a known one, in a mapping that tolerates unknown keys.

    The file loads, but the setting is ignored.
    """,
    "missing-key": """A required key is absent.

    Some keys are required only along with a certain value of another key. The message says which.
    """,
    "wrong-type": """A value is of the wrong type.

    Values that the framework converts by itself are accepted.
    """,
    "invalid-value": """A value is outside what its key allows.

    This covers lists of choices, ranges, lengths and patterns that have no rule of their own.
    """,
}
_DEFAULT_WARNINGS = ("duplicate-key", "misspelt-key")


def standard_rules(
    on: type[Definition],
    good: Example,
    mistakes: Mapping[str, tuple[str, str]],
    *,
    fixable: Collection[str] = (),
    levels: Mapping[str, Level] | None = None,
) -> list[Rule]:
    """One rule for each tag in `mistakes`, whose bad example is `good` with the first text replaced by the second."""
    return [
        tagged_rule(
            f"{on.dialect}/{tag}",
            (levels or {}).get(tag, WARNING if tag in _DEFAULT_WARNINGS else ERROR),
            _DOCS[tag],
            on=on,
            bad=changed(good, *change),
            good=good,
            fixable=tag in fixable,
        )
        for tag, change in mistakes.items()
    ]


def changed(example: Example, old: str, new: str) -> Example:
    return {name: text.replace(old, new, 1) for name, text in example.items()}


DEEP_LIST = "[" * 101 + "]" * 101
"""A value past the nesting limit, for the example of a `limit` rule."""
