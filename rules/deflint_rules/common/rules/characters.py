"""Characters that are not what they seem."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import groupby, islice

from deflint.api import WARNING, Command, Credential, Edit, Endpoint, Fix, Model, Node, Part, Problem, Unknown, rule
from deflint_rules.common.rules.examples import agent, root_agent

_CURLY_QUOTES = "\u201c\u201d\u2018\u2019"
_MAX_RUNS = 1000
_SETTINGS = (Model, Endpoint, Command, Credential)
_EFFECTS = {
    "tags": "spells text that a model reads and a reviewer does not see",
    "override": "shows the text in another order than a model reads it",
    "direction": "can show the text in another order than a model reads it",
    "invisible": "is invisible",
    "selectors": "starts a run that can carry hidden text",
}


def _unusual_texts(part: Part) -> Iterable[tuple[Node, str]]:
    """The part's strings that are not all ASCII."""
    found = []
    for node in (part.node, *part.args) if isinstance(part, Command) else (part.node,):
        text = node.value.text if isinstance(node.value, Unknown) else node.value
        if isinstance(text, str) and not text.isascii():
            found.append((node, text))
    return found


@rule(
    "common/hidden-characters",
    WARNING,
    on=Part,
    bad=root_agent(r'"Refund up to \u202e005\u202c pounds."'),
    good=root_agent("Refund up to 500 pounds."),
    fixable=True,
    security_severity=7.0,
)
def hidden_characters(part: Part) -> Iterator[Problem]:
    """A prompt or another value has characters that a reviewer cannot see.

    Unicode tags and runs of variation selectors can spell whole instructions, direction controls reorder what is
    shown, and zero-width characters make equal-looking names differ. The joiners and marks that emoji, flags and
    scripts such as Persian or Hindi need are not reported, and neither is a lone zero-width space in a LaTeX formula.
    """
    for node, text in _unusual_texts(part):
        yield from _hidden_in(node, text)


def _hidden_in(node: Node, text: str) -> Iterator[Problem]:
    from deflint_rules.common.hidden import hidden_runs

    runs = ((node.within(*span), kind, text[slice(*span)]) for kind, span in islice(hidden_runs(text), _MAX_RUNS))
    for _, on_one_line in groupby(runs, key=lambda run: run[0].line):
        (place, kind, run), *_ = found = list(on_one_line)
        # Where a run cannot be traced to the source, its place is that of the whole value.
        is_traced = all(at.text == run or (at.text[:2].lower() == "\\u" and at != node.place) for at, _, run in found)
        fix = Fix("Remove the hidden characters", [Edit(at, "") for at, _, _ in found], safe=False)
        message = f"the character U+{ord(run[0]):04X} {_EFFECTS[kind]}"
        yield Problem(place, message, "remove it, and any others on this line", fix if is_traced else None)


def is_in_curly_quotes(text: str) -> bool:
    return len(text) > 2 and text[0] in _CURLY_QUOTES and text[-1] in _CURLY_QUOTES


@rule(
    "common/curly-quotes",
    WARNING,
    on=Part,
    bad=agent(model="\u201cgpt-6-luna\u201d"),
    good=agent(model='"gpt-6-luna"'),
    fixable=True,
)
def curly_quotes(part: Part) -> Iterator[Problem]:
    """A model, an endpoint, a command or a credential is in typographic quotes.

    They come with text that is copied from a document. No parser takes them for quotes, so they become a part of
    the value. Prompts are not checked.
    """
    for node, text in _unusual_texts(part) if isinstance(part, _SETTINGS) else ():
        if is_in_curly_quotes(text):
            message = f"the typographic quotes are a part of the value of {node.label}"
            yield Problem(node, message, "write straight quotes, or none", _straightened(node, text))


def _straightened(node: Node, text: str) -> Fix | None:
    """The value is not repeated, as it may be a credential."""
    ends = node.within(0, 1), node.within(len(text) - 1, len(text))
    if not node.spot or [end.text for end in ends] != [text[0], text[-1]]:
        return None
    mark = "'" if '"' in text or "\\" in text else '"'
    if node.spot.style != "plain":
        return Fix("Remove the quotes", [Edit(end, "") for end in ends], safe=True)
    return None if mark in text else Fix("Write straight quotes", [Edit(end, mark) for end in ends], safe=True)
