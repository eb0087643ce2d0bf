"""A problem in the file is an error unless the project can still be run. Then it is a warning that says how."""

from __future__ import annotations

from deflint.api import WARNING, Node, Problem
from deflint_rules.common.doubt import as_warning
from deflint_rules.common.requirements import allow_for_newer
from deflint_rules.langgraph import data
from deflint_rules.langgraph.analysis.application import Application
from deflint_rules.langgraph.data import vendor

_ONE_COMMAND = {
    **dict.fromkeys(
        ("base_image", "pip_config_file", "dockerfile_lines", "_INTERNAL_docker_tag"), "only an image needs it"
    ),
    **dict.fromkeys(("node_loader", "docker_compose_file"), "only the JavaScript CLI reads it"),
    **dict.fromkeys(("ui", "ui_config"), "only the bundler of the UI reads it"),
    "env": '"langgraph dev" may stop on it',
    "$schema": "only editors read it",
}


def refine(problem: Problem, app: Application) -> Problem:
    path = problem.at.path
    if problem.tag in ("syntax", "limit", "duplicate-key") or problem.level == WARNING:
        return problem
    if problem.tag == "missing-key" and problem.subject in ("graphs", "dependencies", "source"):
        path = (problem.subject,)  # It may lie on a misspelling, or on the whole file.
    key = str(path[0]) if path else "graphs"
    node = app.root.get(*path)
    if key == "env" and len(path) > 1:
        problem = problem._replace(message=f"{node.label} must be a string", help="put it in quotes")
    if reason := _why_it_may_run(app, key, node):
        return as_warning(problem, reason)
    return by_release(problem, app, key) if app.has_python else problem


def by_release(problem: Problem, app: Application, key: str) -> Problem:
    """The problem with a top-level key, as a warning if the project's own release may take it."""
    node, release, since = app.root[key], app.cli, data.CHECKED_SINCE.get(key)
    if problem.tag == "git-credentials":
        since = data.GIT_CREDENTIALS_REFUSED_SINCE
    elif "bullseye" in (node.text or ""):
        since = data.BULLSEYE_REFUSED_SINCE
    elif not since and key in vendor.SECTIONS and len(problem.at.path) > 1 and _is_of_server_schema(problem):
        release, since = app.server, data.SECTIONS_CHECKED_SINCE
    if since and release.is_before(since):
        reason = f"{release.in_use}, and it is refused from {since} on"
        return as_warning(problem, reason, release.files)
    return allow_for_newer(problem, release)


def _is_of_server_schema(problem: Problem) -> bool:
    return problem.tag in ("wrong-type", "invalid-value") and problem.at.path[-1] not in ("path", "app", "embed")


def _why_it_may_run(app: Application, key: str, node: Node) -> str | None:
    is_whole = len(node.path) == 1
    if not app.has_python:
        if key not in data.JS_KEYS or (key == "node_version" and not node.value):
            return "the JavaScript CLI ignores it"
        return _ONE_COMMAND[key] if key == "env" and is_whole and node.is_list else None
    if key == "dependencies":
        is_iterable = is_whole and isinstance(node.value, str | dict) and node.value and not app.uv_root
        return '"langgraph build" may stop on it' if is_iterable else None
    if key == "graphs":
        return "the CLI does not check it" if node.path[2:] == ("description",) else None
    if is_whole and not node.value and key not in ("source", "python_version" if app.uv_root else None):
        return '"langgraph build" may stop on it' if key in data.NEVER_EMPTY else "the CLI takes it for unset"
    return _ONE_COMMAND.get(key)
