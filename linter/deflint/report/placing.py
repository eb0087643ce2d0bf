"""Paths for a code host, which knows a submodule's files by their place in the repository around it."""

from __future__ import annotations

import os
from functools import cache
from typing import TypeVar

from deflint.base.paths import outermost_root
from deflint.model.findings import CheckedFile, Finding, Location, Result

T = TypeVar("T", Location, CheckedFile)


def for_host(result: Result) -> Result:
    workspace = os.environ.get("GITHUB_WORKSPACE") or os.environ.get("CI_PROJECT_DIR")

    @cache
    def prefix(root: str) -> str:
        outer = outermost_root(root, workspace)
        return "" if outer == root else os.path.relpath(root, outer).replace(os.sep, "/") + "/"

    def prefix_of(item: Location | CheckedFile) -> str:
        is_inside = item.path.replace(os.sep, "/").endswith(f"/{item.project_path}")
        return prefix(item.path[: -len(item.project_path) - 1]) if is_inside else ""

    def placed(item: T) -> T:
        return item._replace(project_path=prefix_of(item) + item.project_path)

    def with_places(finding: Finding) -> Finding:
        main, *related = (one._replace(location=placed(one.location)) for one in (finding.excerpt, *finding.related))
        if repair := finding.repair:
            edits = (edit._replace(location=placed(edit.location)) for edit in repair.replacements)
            repair = repair._replace(replacements=tuple(edits))
        return finding._replace(excerpt=main, related=tuple(related), repair=repair)

    if not any(map(prefix_of, result.files)):
        return result
    return result._replace(findings=list(map(with_places, result.findings)), files=list(map(placed, result.files)))
