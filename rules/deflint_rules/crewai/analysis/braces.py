"""What kickoff makes of the braces in a crew's texts."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator

from deflint.api import Node
from deflint_rules.crewai.analysis.plan import Plan
from deflint_rules.crewai.analysis.releases import dropped_keys, is_before
from deflint_rules.crewai.data import AGENTS, KINDS, REQUIRED, TASKS, history

_FILLED = {AGENTS: REQUIRED[AGENTS], TASKS: (*REQUIRED[TASKS], "output_file", "artifact")}
_NAME = r"[A-Za-z_][A-Za-z0-9_-]*+"
_ACCESS = r"(?:\.[A-Za-z_]\w*+|\[[\w'\"]++\])"
_FORMAT = rf"(?:{_ACCESS}++|![rs]|:[<>^,.0-9][<>^,.0-9a-z%]*+)\}}"
_BRACES = (
    rf"\{{\{{ *+(?P<doubled>{_NAME}) *+\}}\}}"
    rf"|\$\{{(?P<dollar>{_NAME})\}}"
    rf"|\{{(?P<plain>{_NAME})\}}"
    rf"|\{{ *+(?P<spaced>{_NAME}) *+\}}"
    rf"|\{{(?P<formatted>{_NAME}){_FORMAT}"
    rf"|(?P<jinja>\{{\{{(?!{_NAME}{_FORMAT}) *+{_NAME}(?:{_ACCESS}| *+\|)[^{{}}\n]*+\}}\}}"
    r"|\{%[-+]? *+(?:if|for|set|include|macro)\b[^{}%\n]*+%\})"
)
_STR_FORMAT = (
    r"\{\{|\}\}"
    rf"|\{{(?P<plain>[^\W\d][\w -]*+)(?<! ){_ACCESS}*+(?:![rsa])?(?::[^{{}}\s\"']*+)?\}}"
    r"|(?P<stray>\{ *+\w*+ *+\}|[{}])"
)
_MONEY = r"(?i)price|cost|budget|amount|total|fee|salary|revenue|income|value|capital|balance|spend|usd|rate|limit"


def braces_in(plan: Plan) -> Iterator[tuple[Node, re.Match[str], str]]:
    """Each thing like a placeholder, with its form, in the texts that kickoff fills."""
    crew, in_a_run = plan.crew, {name for run in plan.runs for name in run.order}
    for kind in KINDS:
        for entry, build in crew.built(kind):
            if build.member not in crew.running or (kind == TASKS and in_a_run and build.member.name not in in_a_run):
                continue
            yield from braces_of(entry, kind, build.keywords)


def braces_of(entry: Node, kind: str, overridden: Collection[str] = ()) -> Iterator[tuple[Node, re.Match[str], str]]:
    for key in (key for key in _FILLED[kind] if key in entry and key not in overridden):
        node = entry[key]["file_path"] if key == "artifact" else entry[key]
        if node.text and re.search("[{}]", node.text) and key not in dropped_keys(entry, kind):
            forms = _in_text(node, key, node.text) if key in REQUIRED[kind] else _in_path(node, node.text)
            yield from ((node, match, form) for match, form in forms)


def _in_text(node: Node, key: str, text: str) -> Iterator[tuple[re.Match[str], str]]:
    if is_before(node.file, history.LEAVES_STR_FORMAT[key]):
        for match in re.finditer(_STR_FORMAT, text):
            yield from [(match, match.lastgroup)] if match.lastgroup else ()
            if match["stray"]:
                break  # Kickoff stops here, and the braces that follow are most likely of the same JSON.
        return
    for match in re.finditer(_BRACES, text):
        form = match.lastgroup or ""
        if form == "dollar" and re.search(_MONEY, match[form]):
            yield match, "plain"
        elif form != "jinja" or text.count("`", 0, match.start()) % 2 == 0:  # Else it is quoted as code.
            yield match, form


def _in_path(node: Node, path: str) -> Iterator[tuple[re.Match[str], str]]:
    """CrewAI refuses the other forms, which another rule reports."""
    form = "unfilled" if is_before(node.file, history.CHECKS_OUTPUT_FILE) else "plain"
    return ((match, form) for match in re.finditer(_BRACES, path) if match["plain"])


def leaves_unknown_names(node: Node) -> bool:
    """Whether kickoff passes over a placeholder here that is no input."""
    since = history.LEAVES_STR_FORMAT.get(str(node.key), history.CHECKS_OUTPUT_FILE)
    return is_before(node.file, history.NEEDS_EVERY_INPUT) and not is_before(node.file, since)
