"""Prompts that lose text, or take in text that is not theirs."""

from __future__ import annotations

import re
from collections.abc import Iterator

from deflint.api import ERROR, WARNING, Code, Definition, Edit, File, Fix, Place, Problem, Prompt, quote, rule
from deflint_rules.common.rules.examples import root_agent, with_prompt_file

_BEFORE_COLON = r"\s([a-z_][\w-]*+):(?!\S)"
_BEFORE_HASH = r" #(?<=(\S) #)"
_CUT_OFF = r" #(?:(?!(?i:todo|fixme|note|noqa|deflint|nosec|pragma|yamllint)\b)(?P<word>[^\W_])| +\S)[^\r\n]*+"
_MARKER = r"(?m)^(?:<{7}|>{7}) (?!(?:SEARCH|REPLACE)\b)\S[^\r\n]*+"
_TWO_LINES = "|\n  Book piano tunings.\n  Confirm each by its date."


@rule(
    "common/swallowed-key",
    WARNING,
    on=Definition,
    bad=root_agent(_TWO_LINES, "  output_key: booking\n"),
    good=root_agent(_TWO_LINES, "output_key: booking\n"),
    fixable=True,
)
def swallowed_key(definition: Definition) -> Iterator[Problem]:
    """A setting is indented too far, and has become the end of the prompt or the code above it.

    The file loads without the setting, and the model reads it as text. The lines are reported only if each key is
    legal and absent beside the text, with a value of the right type. An example that a colon introduces is not, and
    neither is prose such as `context: the album was lost`.
    """
    if not definition.node.document.syntax.nests_by_indentation:
        return
    for part in (*definition.parts_of(Prompt), *definition.parts_of(Code)):
        words = _possible_keys(part.text) if ":" in part.text and part.node.path else None
        if words and "common/swallowed-key" not in part.exempt_from:
            from deflint_rules.common.swallowed import swallowed_keys

            yield from swallowed_keys(part, words, definition.validation)


def _possible_keys(text: str) -> set[str]:
    """The words that a colon follows, if the text ends as a mapping can."""
    last_line = text.rstrip().rpartition("\n")[2]
    return set(re.findall(_BEFORE_COLON, text)) if ":" in last_line or last_line[0] in " -#" else set()


@rule(
    "common/comment-in-prompt",
    WARNING,
    on=Prompt,
    bad=root_agent("Be the #1 piano tuner in town."),
    good=root_agent('"Be the #1 piano tuner in town."'),
    fixable=True,
)
def comment_in_prompt(prompt: Prompt) -> Iterator[Problem]:
    """A `#` in an unquoted prompt starts a YAML comment, which cuts the prompt short.

    This is reported where the `#` joins a word or a number after one space, or follows "a", "an", "the", "with" or
    "by". A comment after two spaces or after the end of a sentence is left alone, and so are `#TODO` and its kin.
    """
    node = prompt.node
    document = node.document
    if not document.syntax.nests_by_indentation or not (cuts := document.file.derive(_ends_before_a_hash)):
        return
    text = prompt.text
    if text[-1:] not in cuts or (spot := node.spot) is None or spot.style != "plain":
        return
    lost = re.compile(_CUT_OFF).match(document.text, spot.end)
    if lost and (lost["word"] or text.split()[-1].lower() in ("a", "an", "the", "with", "by")):
        place = node.place._replace(start=spot.end + 1, end=spot.end + len(lost[0].rstrip()))
        message = f"YAML reads {quote(place.text)} as a comment, so {node.label} ends before it"
        help = "put the whole text in quotes; before a real comment, write two spaces"
        is_alone = (around := node.parent.spot) and around.style == "lines"
        yield Problem(place, message, help, _in_quotes(place._replace(start=spot.start)) if is_alone else None)


def _ends_before_a_hash(file: File) -> set[str]:
    """Spares most files the work of finding where their values are written."""
    return set(re.findall(_BEFORE_HASH, file.text)).difference(".!?。！？")  # noqa: RUF001


def _in_quotes(place: Place) -> Fix:
    mark = "'" if '"' in place.text or "\\" in place.text else '"'
    inner = (place.start + found.start() for found in re.finditer(mark, place.text))
    edits = [Edit(place.document.place(at, at), mark) for at in (place.start, *inner, place.end)]
    return Fix("Put the text in quotes", edits, safe=False)


@rule(
    "common/merge-conflict",
    ERROR,
    on=Prompt,
    bad=with_prompt_file(f"{'<' * 7} HEAD\nTune to 440 Hz.\n{'=' * 7}\nTune to 442 Hz.\n{'>' * 7} concert\n"),
    good=with_prompt_file("Tune to 442 Hz.\n"),
)
def merge_conflict(prompt: Prompt) -> Iterator[Problem]:
    """A prompt has the markers of a merge conflict.

    They break no syntax in a prompt file or a long string, so the model gets both sides. Only markers at the very
    start of a line of the file count. Those in a Markdown fence are left alone, and so are `SEARCH` and
    `REPLACE` blocks.
    """
    if "<" * 7 in prompt.text or ">" * 7 in prompt.text:
        from deflint_rules.common.markdown import without_code

        is_open = False
        for marker in re.finditer(_MARKER, without_code(prompt.text)):
            was_open, is_open = is_open, marker[0][0] == "<"
            place = prompt.node.within(*marker.span())
            if (is_open or not was_open) and place.document.lines.around(place.start)[0] == place.start:
                help = "keep the text that is right, and remove the markers"
                yield Problem(place, "this merge conflict is not resolved", help)


@rule(
    "common/empty-prompt-file",
    WARNING,
    on=Prompt,
    bad=with_prompt_file("\n"),
    good=with_prompt_file("Book piano tunings.\n"),
)
def empty_prompt_file(prompt: Prompt) -> Iterator[Problem]:
    """A prompt file has no text.

    The agent loads, and runs without that prompt.
    """
    if prompt.named_by and not prompt.text.strip():
        message = f"the prompt file {prompt.named_by.shown} is empty"
        yield Problem(prompt.named_by, message, "write the prompt in it", because=[prompt.node.file])
