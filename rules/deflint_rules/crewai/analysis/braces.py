"""What kickoff makes of the braces in a crew's texts."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from deflint.api import Node, Place, Unknown
from deflint_rules.crewai.analysis.crews import Crew, Piece
from deflint_rules.crewai.analysis.releases import dropped_keys, is_before
from deflint_rules.crewai.data import AGENTS, REQUIRED, TASKS, history

_FILLED = {AGENTS: REQUIRED[AGENTS], TASKS: (*REQUIRED[TASKS], "output_file", "artifact")}
_NAME = r"[A-Za-z_][A-Za-z0-9_-]*+"
_ACCESS = r"(?:\.[A-Za-z_]\w*+|\[[\w'\"]++\])"
_FORMAT = rf"(?:{_ACCESS}++|![rs]|:[<>^,.0-9][<>^,.0-9a-z%]*+)\}}"
_BRACES = (
    rf"\{{\{{ *+(?P<doubled>{_NAME}) *+\}}\}}"
    rf"|\$\{{(?P<dollar>{_NAME})\}}"
    rf"|\{{(?P<plain>{_NAME})\}}"
    rf"|(?<!\()\{{ *+(?P<spaced>{_NAME}) *+\}}"
    rf"|\{{(?P<formatted>{_NAME}){_FORMAT}"
    rf"|(?P<garbled>\{{\w+https?://[^{{}}\s]*+\}})"
    rf"|(?P<jinja>\{{\{{(?!{_NAME}{_FORMAT}) *+{_NAME}(?:{_ACCESS}| *+\|)[^{{}}\n]*+\}}\}}"
    r"|\{%[-+]? *+(?:if|for|set|include|macro)\b[^{}%\n]*+%\})"
)
_STR_FORMAT = (
    r"\{\{|\}\}"
    rf"|\{{(?P<plain>[^\W\d][\w -]*+)(?<! ){_ACCESS}*+(?:![rsa])?(?::[^{{}}\s\"']*+)?\}}"
    r"|(?P<stray>\{ *+\w*+ *+\}|[{}])"
)
_MONEY = r"(?i)price|cost|budget|amount|total|fee|salary|revenue|income|value|capital|balance|spend|usd|rate|limit"


class Brace(NamedTuple):
    """Something like a placeholder, in a text that kickoff fills."""

    piece: Piece
    node: Node
    match: re.Match[str]
    form: str

    @property
    def name(self) -> str:
        return self.match[self.match.lastgroup or 0]

    @property
    def is_placeholder(self) -> bool:
        """Whether kickoff wants an input for it, as it does for the inside of `{{name}}`."""
        return self.form == "plain" or (self.form in ("doubled", "dollar") and f"{{{self.name}}}" in self.match[0])

    @property
    def name_span(self) -> tuple[int, int]:
        return self.match.span(self.match.lastgroup or 0)

    @property
    def place(self) -> Place:
        return self.node.within(*self.match.span())


def filled_in(crew: Crew) -> list[Piece]:
    """An agent outside the crew's `agents` is not filled."""
    return [*dict.fromkeys((*crew.agents, *crew.known_tasks, *filter(None, crew.optional_tasks)))]


def texts_of(piece: Piece) -> Iterator[tuple[str, Node]]:
    for key in _FILLED[piece.kind]:
        if (node := piece[key]).exists and (
            key in REQUIRED[piece.kind] or key not in dropped_keys(piece.node, piece.kind)
        ):
            yield key, node["file_path"] if key == "artifact" else node


def braces_in(pieces: Iterable[Piece]) -> Iterator[Brace]:
    for piece in pieces:
        for key, node in texts_of(piece):
            text = node.text or ""
            if isinstance(node.value, Unknown):  # Python puts a text together, and leaves these gaps.
                text = re.sub(r"\$\{\w*\}", lambda gap: "\0" * len(gap[0]), node.value.text)
            if "{" in text or "}" in text:
                forms = _in_text(node, key, text) if key in REQUIRED[piece.kind] else _in_path(node, text)
                yield from (Brace(piece, node, match, form) for match, form in forms)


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
        elif (
            form not in ("jinja", "spaced") or text.count("`", 0, match.start()) % 2 == 0
        ):  # Else it is quoted as code.
            yield match, form


def _in_path(node: Node, path: str) -> Iterator[tuple[re.Match[str], str]]:
    """CrewAI refuses the other forms, which another rule reports."""
    form = "unfilled" if is_before(node.file, history.CHECKS_OUTPUT_FILE) else "plain"
    return ((match, form) for match in re.finditer(_BRACES, path) if match["plain"])


def leaves_unknown_names(node: Node) -> bool:
    """Whether kickoff passes over a placeholder here that is no input."""
    since = history.LEAVES_STR_FORMAT.get(str(node.key), history.CHECKS_OUTPUT_FILE)
    return is_before(node.file, history.NEEDS_EVERY_INPUT) and not is_before(node.file, since)
