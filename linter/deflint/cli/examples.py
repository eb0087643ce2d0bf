"""What `explain` shows beyond a rule's own text: which dialect's rule is meant, and where its example is at fault."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from deflint.base.errors import UsageError
from deflint.base.source import Disk
from deflint.config import Options
from deflint.config.catalog import Catalog
from deflint.engine.run import run
from deflint.engine.scope import open_projects
from deflint.model.findings import Finding
from deflint.model.rules import Rule

_MAX_FILES_SEARCHED = 2000


def likeliest(rules: Sequence[Rule], options: Options) -> Rule:
    """Of rules that share a name, that of the first dialect found in the working directory."""
    by_prefix = {rule.id.partition("/")[0]: rule for rule in rules}
    ((project, (folder,)),) = open_projects([os.curdir], options, Disk()).items()
    files = (file for file, _, is_skipped in project.discovery.walk(folder) if not is_skipped(file))
    for file in islice(files, _MAX_FILES_SEARCHED if rules[1:] else 0):
        for dialect in project.dialects_of(file):
            if dialect.name in by_prefix:
                return by_prefix[dialect.name]
    return by_prefix.get("common", rules[0])


def findings_in_example(rule: Rule, options: Options, settings_path: str | None) -> Sequence[Finding]:
    """A plug-in's rule exists only under the settings that name the plug-in."""
    config = None if Catalog().find(rule.id) else settings_path
    with tempfile.TemporaryDirectory() as folder, suppress(UsageError, OSError):
        for name, text in rule.bad.items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_bytes(text.encode(errors="replace"))
        return run([folder], Options(select=(rule.id,), config=config, plugins=options.plugins)).findings
    return ()
