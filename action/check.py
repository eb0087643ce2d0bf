"""The action's main step: one check gives the log, the annotations, the job summary, SARIF and the outputs.

It runs in the workspace, so that paths are right wherever `working-directory` points. Its own exit code is 0:
the action fails in a later step, after the upload.
"""

import json
import os
import secrets
import shlex
import tempfile
import urllib.parse
from contextlib import suppress
from functools import cache
from typing import Any

from deflint.base.errors import UsageError
from deflint.base.paths import find_root, outermost_root
from deflint.base.source import Disk
from deflint.base.values import quote
from deflint.cli import Exit
from deflint.cli.console import write
from deflint.cli.output import FAIL_LEVELS, exit_status, is_wrongly_empty, tell_about, write_reports
from deflint.config import Options
from deflint.engine.run import run
from deflint.history.agents import changes_since
from deflint.history.git import Repository
from deflint.history.known import KnownFindings
from deflint.history.waivers import waivers_since
from deflint.model.findings import Level, Location, Result
from deflint.report import github, inventory, markdown, text
from deflint.report.common import by_severity
from deflint.report.placing import for_host

_LARGEST_SUMMARY = 2**20  # GitHub discards a larger one whole.
_SHOWN_AS_SOURCE = (".yaml", ".yml", ".json", ".toml", ".py", ".ts")  # A rendered file has no lines to link to.
_EMPTY_RUN = 'no agent definition was recognised; correct "paths", or set "fail-on-empty: false" if that is expected'
_WRONG_CHECKOUT = (
    "what is checked out is not the pull request, as is the default under pull_request_target; "
    'run "on: pull_request" instead, or give actions/checkout the head commit as "ref" and "fetch-depth: 0"'
)


def given(name: str) -> str:
    return os.environ.get(f"INPUT_{name.upper().replace('-', '_')}", "").strip()


def is_on(name: str) -> bool:
    if given(name).lower() not in ("true", "false", ""):
        raise UsageError(f'the input "{name}" must be true or false, not {quote(given(name))}')
    return given(name).lower() == "true"


def in_working_directory(path: str) -> str:
    return os.path.normpath(os.path.join(given("working-directory"), path))


def optional_path(name: str) -> str | None:
    return in_working_directory(given(name)) if given(name) else None


def words(line: str) -> list[str]:
    lexer = shlex.shlex(line, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    if os.name == "nt" or "\\ " not in line:  # A backslash parts folders, unless it can only be escaping a space.
        lexer.escape = ""
    return list(lexer)


def named_paths() -> list[str]:
    paths = []
    for line in filter(None, map(str.strip, given("paths").split("\n"))):
        try:
            paths += [line] if os.path.lexists(in_working_directory(line)) else words(line)
        except ValueError:  # An open quote. The line is then reported as a path that does not exist.
            paths.append(line)
    return [in_working_directory(path) for path in paths or [os.curdir]]


def options() -> Options:
    select, ignore = (tuple(given(name).replace(",", " ").split()) for name in ("select", "ignore"))
    return Options(select=select, ignore=ignore, config=optional_path("config"), plugins=is_on("plugins"))


@cache
def read_event() -> Any:
    if not os.path.isfile(path := os.environ.get("GITHUB_EVENT_PATH", "")):
        return {}
    with open(path, encoding="utf-8") as stream:
        return json.load(stream)


def pull_request_commit(side: str) -> str:
    return str(read_event().get("pull_request", {}).get(side, {}).get("sha", ""))


def base_ref(repository: Repository) -> str | None:
    """What the change that started the workflow is to be compared with, if there is such a change."""
    event = read_event()
    if branch := os.environ.get("GITHUB_BASE_REF"):
        # The event's hash can be older than the commit that GitHub merged into, so the branch comes first.
        commit, head = pull_request_commit("base"), pull_request_commit("head")
        ref = commit if not repository.commit(f"origin/{branch}") and repository.commit(commit) else f"origin/{branch}"
        if lacks_pull_request(repository, ref, head):
            raise UsageError(f"the base would be compared with itself, because {_WRONG_CHECKOUT}")
        return ref
    if "merge_group" in event:
        return str(event["merge_group"]["base_sha"])
    if before := str(event.get("before", "")):
        if before.strip("0") and (repository.commit(before) or repository.is_shallow()):
            return before
        # A new branch, or a forced push whose old commit is gone.
        default = event.get("repository", {}).get("default_branch")
        if default and event.get("ref") != f"refs/heads/{default}":
            return f"origin/{default}"
    return None


def lacks_pull_request(repository: Repository, base: str, head: str) -> bool:
    if repository.holds("HEAD", head):
        return False
    return (bool(head) and is_for_target()) or repository.holds(base, "HEAD")


def is_for_target() -> bool:
    return os.environ.get("GITHUB_EVENT_NAME") == "pull_request_target"


def refuse_base_checkout(root: str) -> None:
    """A pass on the base would say nothing of the pull request."""
    if is_for_target():
        repository = Repository(root, "pull_request_target")
        head, base = pull_request_commit("head"), f"origin/{os.environ.get('GITHUB_BASE_REF')}"
        bases = {os.environ.get("GITHUB_SHA"), pull_request_commit("base"), repository.commit(base)}
        if not repository.holds("HEAD", head) and repository.commit("HEAD") in bases - {None}:
            raise UsageError(_WRONG_CHECKOUT)


def set_outputs(values: dict[str, object]) -> None:
    with open(os.environ["GITHUB_OUTPUT"], "a", encoding="utf-8", newline="\n") as stream:
        for name, value in values.items():
            end = secrets.token_hex(16)
            stream.write(f"{name}={value}\n" if str(value).isprintable() else f"{name}<<{end}\n{value}\n{end}\n")


def add_to_summary(content: str) -> None:
    if path := os.environ.get("GITHUB_STEP_SUMMARY"):
        with open(path, "a", encoding="utf-8", newline="\n") as stream:
            stream.write(content)


def linker(repository: Repository) -> markdown.Linker | None:
    """Links to the lines of the checked-out commit, if it is one of the workflow's own repository."""
    server, name, commit = (os.environ.get(f"GITHUB_{part}") for part in ("SERVER_URL", "REPOSITORY", "SHA"))
    head = commit
    with suppress(UsageError):  # A checkout can be made without git.
        head = repository.commit("HEAD") or commit
    if not (server and name and head) or (head != commit and repository.root != os.path.realpath(os.curdir)):
        return None

    def link(location: Location) -> str | None:
        if find_root(location.path, is_folder=False) != repository.root:  # A submodule's files have no page here.
            return None
        query = "?plain=1" * (not location.path.endswith(_SHOWN_AS_SOURCE))
        path = urllib.parse.quote(os.fsencode(location.project_path))
        return f"{server}/{name}/blob/{head}/{path}{query}#L{location.line}"

    return link


def show(result: Result, review: str, link: markdown.Linker | None) -> None:
    result = for_host(result)
    token = secrets.token_hex(16)
    # Between these two lines, the runner obeys nothing that a checked file holds.
    write(f"::stop-commands::{token}\n{text.render(result, not os.environ.get('NO_COLOR'))}::{token}::\n")
    tell_about(result)
    if annotations := "".join(f"{github.annotation(finding)}\n" for finding in by_severity(result.findings)):
        write(f"::group::Annotations\n{annotations}::endgroup::\n")
    add_to_summary(
        markdown.render(result, False, most_bytes=_LARGEST_SUMMARY - len(review.encode()), link=link) + review
    )
    levels = result.count_levels()
    set_outputs({"files": len(result.files), **{f"{level}s": levels[level] for level in Level}})


def check() -> Exit:
    fail_on, is_new_only, _ = given("fail-on") or "error", is_on("new-findings-only"), is_on("upload-sarif")
    if fail_on not in FAIL_LEVELS:
        raise UsageError(f'the input "fail-on" must be one of {", ".join(FAIL_LEVELS)}, not {quote(fail_on)}')
    needs_files = is_on("fail-on-empty") if given("fail-on-empty") else None
    if not os.path.isdir(in_working_directory(os.curdir)):
        raise UsageError(
            f'the input "working-directory" must be a folder, and {quote(given("working-directory"))} is not'
        )
    paths, chosen, baseline = named_paths(), options(), optional_path("baseline")
    root = outermost_root(find_root(os.path.realpath(paths[0]), os.path.isdir(paths[0])))
    refuse_base_checkout(root)
    everything = run(paths, chosen)
    result = KnownFindings(paths, chosen, Disk(), baseline=baseline).remove_from(everything)
    # Code scanning closes every alert that an upload lacks, so the SARIF file never holds just the new findings.
    sarif = os.path.join(tempfile.mkdtemp(prefix="deflint-", dir=os.environ["RUNNER_TEMP"]), "deflint.sarif")
    write_reports(result, [("sarif", sarif)])
    set_outputs({"sarif-file": sarif, "root": root})
    repository, review = Repository(root, "comparing with the base"), ""
    link = linker(repository)
    if is_new_only and (ref := base_ref(repository)):
        result = KnownFindings(paths, chosen, Disk(), baseline=baseline, since=ref).remove_from(everything)
    elif is_new_only:
        result = result._replace(
            notices=[*result.notices, "this event has no change to compare, so every finding is shown"]
        )
    try:
        if (is_new_only or os.environ.get("GITHUB_BASE_REF")) and (ref := base_ref(repository)):
            changes, today = changes_since(ref, paths, chosen)
            waivers = waivers_since(ref, paths, chosen, baseline)
            review = "\n" + inventory.changes_in_markdown(changes, waivers, today.agents, link, _LARGEST_SUMMARY // 2)
            result = result._replace(crashes=sorted({*result.crashes, *today.crashes}))
    except UsageError as error:  # The verdict does not depend on this.
        reason = markdown.escape(error.one_line.removeprefix("--since: "))
        review = f"\nWhat the change does to the agents is not shown: {reason}\n"
    show(result, review, link)
    if is_wrongly_empty(result, paths, chosen, needs_files, default=True):
        return stop(_EMPTY_RUN, exit_status(result, fail_on) or Exit.FINDINGS)
    return exit_status(result, fail_on)


def stop(message: str, status: Exit) -> Exit:
    write(github.command(Level.ERROR, message, {"title": "deflint"}) + "\n")
    add_to_summary(markdown.refusal(message))
    return status


def main() -> None:
    try:
        status = check()
    except UsageError as error:
        status = stop(error.one_line, Exit.USAGE)
    except Exception as error:
        if os.environ.get("DEFLINT_TRACEBACK"):
            raise
        status = stop(f"internal error: {type(error).__name__}: {error}", Exit.BUG)
    set_outputs({"exit-code": int(status)})


if __name__ == "__main__":
    main()
