"""What lets other people's code, or a model's, do more than it needs to."""

from __future__ import annotations

import re
from collections.abc import Iterator

from deflint.api import WARNING, Command, File, Json, Problem, Safeguard, quote, rule
from deflint_rules.common.leaks import is_credential_name
from deflint_rules.common.rules.examples import agent, templated

_SERVER = "tools:\n  - name: diary\n    type: mcp\n    description: The diary.\n    command: npx\n    args: [-y, {}]\n"
_CLIENT = "\n[tool_config.http_client]\nverify_ssl = {}\n"
_FETCHES_NOTHING_NEW = ("--no-install", "--no", "--offline", "--constraints", "--exclude-newer")
_DEPENDENCIES = ("dependencies", "devDependencies", "optionalDependencies")
_PINNED = {"npm": "{}@1.2.3", "pypi": "{}==1.2.3", "image": "{}:1.2.3"}
_JSON = Json()


@rule(
    "common/unpinned-server",
    WARNING,
    on=Command,
    bad=agent(rest=_SERVER.format("diary-mcp")),
    good=agent(rest=_SERVER.format("diary-mcp@1.4.2")),
    security_severity=5.0,
)
def unpinned_server(command: Command) -> Iterator[Problem]:
    """A server is started from a package with no version, or from the latest one.

    Each start may download and run new code, with the agent's credentials. This covers `npx`, `bunx`, `uvx` and their
    kin, and an image tagged `latest`. Any version or range, a path, a git URL, `--no-install`, `--offline`, and a
    package in the nearest `package.json` are not reported.
    """
    from deflint_rules.common.launchers import started_by

    for started in started_by(command):
        kind, name, version = started.kind, started.name or "", started.version
        is_floating = version == "latest" or (not version and kind != "image")
        is_settled = started.is_extra or started.options.intersection(_FETCHES_NOTHING_NEW)
        # What follows a flag such as `--token` is its value, and no package.
        is_package = kind != "program" and started.node.text and not any(map(is_credential_name, started.options))
        if is_settled or not (is_floating and is_package):
            continue
        manifest = _nearest_manifest(command.node.file) if kind == "npm" and not version else None
        if manifest and any(name in manifest.read(_JSON).root[section] for section in _DEPENDENCIES):
            continue
        if kind == "image" or re.fullmatch(r"(@[\w.-]+/)?\w[\w.-]*", name):  # `owner/name` is a git repository.
            message = f"{quote(name)} is not pinned, so each start may run new code"
            help = f"give the version that you have tried, as in {quote(_PINNED[kind].format(name))}"
            yield Problem(started.node, message, help, because=[manifest] if manifest else [])


def _nearest_manifest(file: File) -> File | None:
    return next((found for folder in file.ancestors() if (found := folder.join("package.json")).is_file), None)


@rule(
    "common/safeguard-off",
    WARNING,
    on=Safeguard,
    bad={**templated(rest=_CLIENT.format("false")), "deflint.toml": '[rules]\n"common/safeguard-off" = "warning"\n'},
    good={**templated(rest=_CLIENT.format("true")), "deflint.toml": '[rules]\n"common/safeguard-off" = "warning"\n'},
    opt_in=True,
    security_severity=5.0,
)
def safeguard_off(safeguard: Safeguard) -> Iterator[Problem]:
    """A setting turns off one of the framework's protections.

    Examples are a safety filter, the checking of certificates, and asking before a tool runs. That is often meant, so
    the rule is for teams that want each such setting to carry a suppression comment with its reason.
    """
    node = safeguard.node
    message = f"{node.label} is {node.shown}, so {safeguard.effect}"
    yield Problem(node, message, "remove it, or give the reason in a suppression comment")
