"""An agent's name and version."""

from __future__ import annotations

import re
from collections.abc import Iterator

from deflint.api import ERROR, Problem, describe, quote, replace_value, rule
from deflint_rules.caxton.definitions import Agent
from deflint_rules.caxton.rules.examples import agent
from deflint_rules.caxton.shapes import NAME_LENGTHS, NAME_PATTERN, VERSION_PATTERN
from deflint_rules.common.namespaces import namespace_of
from deflint_rules.common.naming import joined_words

_LOOSE_VERSION = r"[vV]?\.? ?([0-9]+)(?:\.([0-9]+))?(?:\.([0-9]+))?([-+].+|[A-Za-z].*)?"
_LONGEST_REPAIRED = 200


@rule("caxton/agent-name", ERROR, on=Agent, bad=agent(name="TideDesk"), good=agent(), fixable=True)
def agent_name(agent: Agent) -> Iterator[Problem]:
    """An agent's name is not in kebab-case, or is not 3 to 64 characters long.

    A name has lower-case letters, digits and hyphens. It starts with a letter and does not end with a hyphen.
    Many of Caxton's tutorials use PascalCase, which its specification forbids; to follow them, lower this rule
    to a warning. The fix is unsafe, since other files and services may use the name.
    """
    name = agent.node["name"]
    if "agent-name" not in agent.tagged_problems:
        return
    if name.text is None:
        yield Problem(name, f'"name" must be a string, not {describe(name.value)}', 'write a name such as "my-agent"')
        return
    meant = joined_words(name.text[:_LONGEST_REPAIRED], "-")
    if len(name.text) not in NAME_LENGTHS:
        message = f'"name" must have 3 to 64 characters, not {len(name.text)}'
        help = f"choose a {'longer' if len(name.text) < NAME_LENGTHS[0] else 'shorter'} name in kebab-case"
    else:
        message = f"the name {name.shown} is not in kebab-case"
        help = "use lower-case letters, digits and hyphens; start with a letter, and end with a letter or digit"
    is_usable = len(meant) in NAME_LENGTHS and re.fullmatch(NAME_PATTERN, meant) and len(name.text) < _LONGEST_REPAIRED
    if is_usable and meant not in namespace_of(agent).by_name:
        yield Problem(name, message, f"write {quote(meant)}", replace_value(name, meant, safe=False))
    else:
        yield Problem(name, message, help)


@rule("caxton/semver", ERROR, on=Agent, bad=agent(version="v1.2"), good=agent(version="1.2.0"), fixable=True)
def semver(agent: Agent) -> Iterator[Problem]:
    """An agent's version is not a semantic version.

    SemVer 2.0 has three numbers without leading zeros, and no `v` before them. A pre-release such as `-rc.1`
    and build metadata such as `+build.7` may follow.
    """
    version = agent.node["version"]
    if "semver" not in agent.tagged_problems:
        return
    if version.text is None:
        message = f'"version" must be a string, not {describe(version.value)}'
    else:
        message = f"the version {version.shown} is not a semantic version"
    # The number 1.10 reads as 1.1, so go by what is written.
    written = version.text if version.number is None else version.place.text
    if meant := _as_semver(written or ""):
        is_certain = re.fullmatch(r"\s*[vV]?[0-9.]+([-+].*)?\s*", written or "") is not None
        yield Problem(version, message, f"write {quote(meant)}", replace_value(version, meant, safe=is_certain))
    else:
        yield Problem(version, message, 'write three numbers without leading zeros, such as "1.0.0" or "2.1.3-beta.1"')


def _as_semver(text: str) -> str | None:
    match = re.fullmatch(_LOOSE_VERSION, text.strip()) if len(text) < _LONGEST_REPAIRED else None
    if match is None or (match[4] and not match[2]):  # A date such as 2025-01-21 is no pre-release of 2025.
        return None
    suffix = match[4] or ""
    meant = (
        ".".join(str(int(part or 0)) for part in match.groups()[:3]) + ("-" if suffix[:1].isalpha() else "") + suffix
    )
    return meant if re.fullmatch(VERSION_PATTERN, meant) else None
