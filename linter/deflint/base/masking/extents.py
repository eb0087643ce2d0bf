"""How far a value reaches in bare text, where no parser says so."""

from __future__ import annotations

import re
from enum import Enum, auto

from deflint.base.masking.literals import Spans, in_entries, in_scalar, unquoted
from deflint.base.masking.names import is_opaque


class Reading(Enum):
    """How much is known about a text from elsewhere."""

    PARSED = auto()
    """Its mappings and lists are judged from their data. That leaves comments, and what strings hold."""
    UNPARSED = auto()
    """A text of unknown syntax, or of which only a part was read."""
    CODE = auto()
    """A program that parses. It reads its ordinary settings from the environment too."""
    BROKEN = auto()
    """It does not parse, so nothing tells where a value starts or ends."""


_BARE = (Reading.UNPARSED, Reading.CODE)
_LOOK_BACK = 200
_STRING = (
    r"(?s:\"\"\"(?:[^\"\\]++|\\.|\"(?!\"\"))*+(?:\"{3,5})?|'''.*?(?:'{3,5}|\Z)|(?<!\w)`[^`]*+`)"
    r"|\"(?:[^\"\\\r\n]++|\\.)*+\"?|'(?:[^'\\\r\n]++|\\.|'')*+'?"
)
_TOKEN = (
    rf"{_STRING}|(?P<open>[\[{{(])|(?P<close>[\]}})])|(?P<line>(?:\r\n?|\n)[ \t]*+)|(?P<comment>[ \t]#)"
    r"|(?P<stop>,(?=[\s\"'])|(?<=[\"'\]}]),|;(?=\s|\Z|[\w ]{1,40}=))"
)
_MARGIN = r"[ \t]*(?:(#|//)[ \t]*)?(?:- +)*"
_NOTHING_ON_THE_LINE = r"(?:[&!]\S{0,80}+[ \t]++){0,2}([|>][-+\d]{0,2})?[ \t]*+(?:#.*+)?(?=[\r\n]|\Z)"
_FIRST_WORD = r"(?:[\s\"'\[{(]|[|>][-+]?\s|-\s|[&!]\S{0,80}+[ \t]){0,200}+([^\s\"',;&\[\]}()]{1,2000}+)(?![\[(])"
_NEW_ENTRY = r"[\"']?[\w.-]++[\"']?[ \t]*+(?::(?!\S)|=[ \t\"'])|\[|- |#"


class Extents:
    """Gives the literals of values, from left to right. `reached` is the end of the last one."""

    def __init__(self, text: str, reading: Reading) -> None:
        self.text = text
        self.reading = reading
        self.reached = 0
        self.settings: Spans = []
        """In code, the values of environment variables that have ordinary names."""

    def match(self, pattern: str, position: int) -> re.Match[str] | None:
        return re.compile(pattern).match(self.text, position)

    def end_of(self, pattern: str, position: int) -> int:
        """Where a match at the position ends, or 0 if there is none."""
        match = self.match(pattern, position)
        return match.end() if match else 0

    def line_before(self, position: int) -> str:
        return self.text[max(position - _LOOK_BACK, 0) : position].rpartition("\n")[2].rpartition("\r")[2]

    def argument(self, start: int) -> Spans:
        self.reached = self.end_of(rf"{_STRING}|[^\s\"',\]]*+", start)
        return in_scalar(self.text, *unquoted(self.text, start, self.reached))

    def opaque_word(self, position: int, *, is_prose: bool = False) -> Spans:
        """The next word, if it is no ordinary one. In prose, a capital or a hyphen is not enough."""
        word = self.match(_FIRST_WORD, position)
        if not word or not is_opaque(word[1].strip(".:!?")):
            return []
        is_key_below = word[1].endswith(":") and "\n" in word[0]
        if is_key_below or (is_prose and not re.search(r"\d|.[A-Z].{0,40}[a-z]", word[1])):
            return []
        self.reached = self.end_of(r"\}?" if "{" in word[1] else "", word.end())
        return in_scalar(self.text, word.start(1), self.reached)

    def value(self, name: int, start: int, *, holds_variables: bool = False) -> Spans:
        """The value at `start`, for the name at `name`."""
        text, lead = self.text, self.line_before(name)
        margin = re.match(_MARGIN, lead)
        assert margin
        starts_line = lead[margin.end() :] in ("", '"', "'") or text.startswith("&", name)
        has_colon = text[name:start].rstrip().endswith(":")
        header = self.match(_NOTHING_ON_THE_LINE, start)
        has_entries = text.startswith(("[", "{"), start) or bool(header and not header[1])
        is_in_data = self.reading is Reading.PARSED and not margin[1] and (header or has_entries)
        opens_code = self.reading in _BARE and header and not starts_line and text[start - 2] != '"'
        if is_in_data or (opens_code and has_colon):  # As in `if token:`.
            return [] if holds_variables else self.opaque_word(start)
        # YAML's plain text runs on past commas, and over indented lines.
        is_plain = starts_line and has_colon and not has_entries and not text.startswith(('"', "'", "`"), start)
        first = header.end() if header else start
        end = self._string_end(lead + text[name:start], start) or self._expression_end(first, margin.end(), is_plain)
        if header or self.reading is Reading.BROKEN or (is_plain and self.reading in _BARE):
            end = self._continuation_end(end, margin.end(), margin[1] or "")
        self.reached = max(end, self.reached)
        if holds_variables or has_entries:
            has_pairs = "value" in text[start:end]  # Then a `name` is a variable's name, not a variable.
            return in_entries(text, start, end, are_variables=holds_variables and not has_pairs)
        return in_scalar(text, *unquoted(text, first, end))

    def _string_end(self, before: str, start: int) -> int:
        """The end of a bare value inside a string, as in `"--token=abc"` or `"Password=abc;User=me"`."""
        if before.count('"') % 2 == 0 or '\\"' in before or self.text.startswith(('"', "'", "\\", "[", "{"), start):
            return 0
        return self.end_of(r"(?:[^\"\\;\r\n]++|\\.|;(?![\w ]{1,40}=))*+", start)

    def _expression_end(self, start: int, indent: int, is_plain: bool) -> int:
        """Up to a comma or the line's end, outside strings and brackets. An open bracket ends with its indentation."""
        depth = 0
        for token in re.compile(_TOKEN).finditer(self.text, start):
            kind, at = token.lastgroup, token.start()
            depth += (kind == "open") - (kind == "close")
            if depth > 0:
                if kind == "line" and len(token[0].lstrip("\r\n")) <= indent and self.match(r"[\w\[]", token.end()):
                    return at
            elif kind in ("line", "comment") or (
                not is_plain and (kind == "stop" or (kind == "close" and depth and not self.match(r".\w", at)))
            ):
                return at
        return len(self.text)

    def _continuation_end(self, position: int, indent: int, comment: str) -> int:
        """Past the rest of the line, and the lines below that are indented further or start nothing new."""
        end = self.end_of(r"[^\r\n]*+", position)
        is_dangling = self.line_before(position).rstrip().endswith((":", "="))
        while line := self.match(rf"(?:\r\n?|\n)([ \t]*+{comment}[ \t]*+)([^\r\n]*+)", end):
            margin, content = line.groups()
            is_inside = len(margin) > indent or (margin.startswith("\t") and len(margin) != indent)
            is_item = len(margin) == indent and content.startswith("- ")
            is_stray = (is_dangling or self.reading is Reading.BROKEN) and not re.match(_NEW_ENTRY, content)
            if content and not (is_inside or is_item or is_stray):
                break
            end, is_dangling = line.end(), is_dangling and not content
        return end
