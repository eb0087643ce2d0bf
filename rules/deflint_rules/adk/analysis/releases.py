"""The release of ADK that a project uses."""

from __future__ import annotations

from deflint.api import File, Problem
from deflint_rules.adk.data.releases import NEWEST_KNOWN, PACKAGE, Since
from deflint_rules.common import requirements
from deflint_rules.common.doubt import as_warning
from deflint_rules.common.requirements import Release, release_of


def release_for(file: File) -> Release:
    return release_of(file, PACKAGE, NEWEST_KNOWN)


def predates(since: Since, file: File) -> bool:
    release = release_for(file)
    return release.is_before(since[0] if release.is_before("2") else since[1])


def unless_older(problem: Problem, file: File, since: Since) -> Problem:
    """Something that ADK has not always refused, as a warning if the release is from before then."""
    release = release_for(file)
    if predates(since, file):
        return as_warning(problem, f"{release.in_use}, and ADK refuses it from {since[1]}", release.files)
    return problem._replace(because=(*problem.because, *release.files))


def reads_workflows(file: File) -> bool:
    release = release_for(file)
    return not release.is_before("2.9") or (release.is_before("2.2") and not release.is_before("2"))


def unless_newer(problem: Problem, file: File) -> Problem:
    """A name that is merely missing from our lists, as a warning if the release is newer than they are."""
    return requirements.unless_newer(problem, release_for(file))
