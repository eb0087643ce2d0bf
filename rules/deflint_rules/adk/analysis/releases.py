"""The release of ADK that a project uses."""

from __future__ import annotations

from deflint.api import File, Problem
from deflint_rules.adk.data.releases import NEWEST_KNOWN, PACKAGE
from deflint_rules.common.requirements import Release, allow_for_newer, release_of


def release_for(file: File) -> Release:
    return release_of(file, PACKAGE, NEWEST_KNOWN)


def unless_newer(problem: Problem, file: File) -> Problem:
    """A name that is merely missing from our lists, as a warning if the release is newer than they are."""
    unlisted = problem._replace(tag="invalid-value")
    return allow_for_newer(unlisted, release_for(file), ("agent_class", "name"))._replace(tag=problem.tag)
