"""The entry for programs, which is public as `deflint.check`."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping

from deflint.model.findings import Result

StrPath = str | os.PathLike[str]


def check(
    paths: StrPath | Iterable[StrPath] = ".",
    *,
    select: Iterable[str] = (),
    ignore: Iterable[str] = (),
    dialect: str | None = None,
    targets: Mapping[str, str] | None = None,
    config: StrPath | None = None,
    plugins: bool | None = None,
) -> Result:
    """Check files and folders as `deflint check` does, without printing and without a baseline.

    If the settings name plug-ins, `plugins` must say whether to run them.
    Raises `UsageError` for a path that does not exist, bad settings or an unknown rule.
    """
    from deflint.config import Options
    from deflint.engine.run import run

    options = Options(
        select=(select,) if isinstance(select, str) else tuple(select),
        ignore=(ignore,) if isinstance(ignore, str) else tuple(ignore),
        dialect=dialect,
        dialect_options={name: {"target": target} for name, target in (targets or {}).items()},
        config=None if config is None else os.fspath(config),
        plugins=plugins,
    )
    named = [paths] if isinstance(paths, str | os.PathLike) else paths
    return run([os.fspath(path) for path in named], options)
