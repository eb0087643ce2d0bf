"""Environment variables, which HoloDeck pastes into the raw text before it parses a file."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterator

from deflint.api import WARNING, Edit, Fix, Problem, Unknown, quote, rule, secret_name
from deflint_rules.holodeck.data.editions import RUNTIME, VARIABLE
from deflint_rules.holodeck.definitions.files import HoloDeckFile, Layer
from deflint_rules.holodeck.rules.examples import agent

_UNSUPPORTED = (
    r"\$\{(?P<defaulted>[A-Za-z_]\w*+):?[-=?+][^{}\n]{0,200}\}"
    r"|(?<![\w$])\$(?P<bare>[A-Z][A-Z0-9]*+_[A-Z0-9_]++|[A-Z]{3,}+$)"
    r"|\$\{(?: ++|env[:.])(?P<padded>[A-Za-z_]\w*+) *+\}"
)
_PROSE_KEYS = (
    "instructions",
    "response_format",
    "test_cases",
    "criteria",
    "evaluation_steps",
    "template",
    "prompt",
    "description",
    "custom_prompt",
)


@rule(
    "holodeck/variable-in-comment",
    WARNING,
    on=HoloDeckFile,
    bad=agent(model="  # endpoint: ${PROXY_URL}\n"),
    good=agent(model="  # endpoint: $PROXY_URL\n"),
    fixable=True,
)
def variable_in_comment(file: HoloDeckFile) -> Iterator[Problem]:
    """A comment holds a `${NAME}` that nothing else in the file needs.

    HoloDeck substitutes variables in comments too, and refuses the file wherever one is not set.
    """
    document = file.node.document
    if file.edition != RUNTIME or file.kind == "response-format" or "${" not in document.text:
        return
    if not any("${" in comment for comment in re.findall("#.*", document.text)):
        return
    variable = re.compile(VARIABLE)
    commented = [match for span in document.comments() for match in variable.finditer(document.text, *span)]
    starts = {match.start() for match in commented}
    needed = {match[0] for match in variable.finditer(document.text) if match.start() not in starts}
    for match in commented:
        if match[0] not in needed:
            place, bare = document.place(*match.span()), f"${match[0][2:-1]}"
            message = f"{match[0]} is substituted even in a comment, so the file loads only where it is set"
            fix = Fix(f"Replace with {bare}", [Edit(place, bare)], safe=False)
            yield Problem(place, message, f"write {bare}, or delete the comment", fix)


def _holds_dollar(key: Hashable, value: object) -> bool:
    return "$" in (value if type(value) is str else value.text if type(value) is Unknown else "")


@rule(
    "holodeck/variable-syntax",
    WARNING,
    on=Layer,
    bad=agent(model="  api_key: $OPENAI_API_KEY\n"),
    good=agent(model="  api_key: ${OPENAI_API_KEY}\n"),
    fixable=True,
)
def variable_syntax(layer: Layer) -> Iterator[Problem]:
    """A variable is written in a form that HoloDeck does not substitute.

    Only `${NAME}` is replaced. `$NAME`, `${NAME:-default}` and `${env:NAME}` stay as they are, so the
    literal text is used.
    """
    if not re.search(r"\$(?:[A-Z]|\{(?!\w+\}))", layer.node.document.text):
        return
    for node in layer.node.find(_holds_dollar):
        text = node.value.text if isinstance(node.value, Unknown) else node.text or ""
        if any(key in _PROSE_KEYS for key in node.path) or layer.validation.is_faulty(node):
            continue
        for match in re.finditer(_UNSUPPORTED, text):
            place, wanted = node.within(*match.span()), f"${{{match[match.lastindex or 0]}}}"
            # A default may be a credential.
            found = "this variable" if match["defaulted"] and secret_name(node.key) else quote(match[0])
            help = f"write {wanted}" + ("; a default is not supported" if match["defaulted"] else "")
            fix = Fix(f"Replace with {wanted}", [Edit(place, wanted)], safe=False) if place.text == match[0] else None
            yield Problem(place, f"{found} is not substituted, so it is used as literal text", help, fix)
