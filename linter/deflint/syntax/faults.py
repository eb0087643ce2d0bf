"""Faults that read the same in every syntax."""

from __future__ import annotations

from deflint.base import limits
from deflint.base.values import quote
from deflint.model.document import Document, ReadError, Span
from deflint.model.problems import Problem


def too_deep(offset: int = 0) -> ReadError:
    return ReadError(limits.TOO_DEEP, (offset, offset), "flatten the structure", "limit")


def too_many(offset: int = 0) -> ReadError:
    return ReadError(limits.TOO_MANY, (offset, offset), "split the file; an alias counts as all it repeats", "limit")


def enforce_limits(data: object) -> None:
    """Refuse data from a parser that sets no limits of its own."""
    level, count = [data], 1
    for _ in range(limits.MAX_DEPTH + 1):
        containers = [value for value in level if isinstance(value, dict | list)]
        if not containers:
            return
        level = [item for value in containers for item in (value.values() if isinstance(value, dict) else value)]
        count += len(level)
        if count > limits.MAX_NODES:
            raise too_many()
    raise too_deep()


def report_duplicate(document: Document, key: object, first: Span, again: Span) -> None:
    if len(document.problems) > limits.MAX_FINDINGS:
        return
    document.report(
        Problem(
            document.place(*again),
            f"the key {quote(key)} is written twice in this mapping",
            "keep one of the two",
            related=[(document.place(*first), "first written here")],
            tag="duplicate-key",
            error_type=document.syntax.error_type,
        )
    )
