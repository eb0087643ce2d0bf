"""Check a `--target` by the schema that the same key has in the settings."""

from __future__ import annotations

from deflint.base.errors import UsageError
from deflint.base.values import quote, quote_all
from deflint.model.dialect import Dialect
from deflint.schema import Schema


def verify_target(dialect: Dialect, target: object) -> None:
    shape = dialect.options.get("target")
    if shape is None:
        raise UsageError(f"--target: {dialect.name} has no versions to choose from")
    if not Schema(shape).validator.is_valid(target):
        expectation = f"must be {quote_all(shape['enum'])}" if "enum" in shape else shape.get("x-message", "is unknown")
        raise UsageError(f"--target: the version of {dialect.name} {expectation}, not {quote(target)}")
