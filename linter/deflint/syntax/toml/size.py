"""Hold a TOML text to the limits before `tomllib` spends time and memory on it."""

from __future__ import annotations

from deflint.base.limits import MAX_DEPTH, MAX_NODES
from deflint.syntax.faults import too_deep, too_many
from deflint.syntax.toml.tokens import KEY_PART, steps


def refuse_oversized(text: str) -> None:
    """Raise ReadError past a limit. A table or array with a key counts twice: tomllib takes a kilobyte for each."""
    count, depths, last_path = 1, [1], None
    for step in steps(text, in_runs=True):
        kind = step.lastgroup
        if kind == "close":
            depths.pop()
        elif kind in ("pairs", "items"):
            count += step[kind].count("\n" if kind == "pairs" else ",")
        elif kind == "tables":
            count, depths, last_path = count + 2 * step[kind].count("\n"), [2], None
        else:
            key = step["table" if kind == "table" else "key"]
            dots = len(KEY_PART.findall(key)) - 1 if key and "." in key else 0
            # Only keys that follow each other with one path are known to share their tables.
            path = (kind, key.rpartition(".")[0]) if dots else None
            count, last_path = count + 1 + (0 if path == last_path else 2 * dots), path
            if kind == "table":
                count, depths = count + 1, [depth := 1 + dots + len(step["header"])]
            elif text[step.end() - 1] in "[{":
                count += bool(key)
                depths.append(depth := depths[-1] + dots + 1)
            else:
                depth = depths[-1] + dots
            if depth > MAX_DEPTH:
                raise too_deep()
        if count > MAX_NODES:
            raise too_many()
