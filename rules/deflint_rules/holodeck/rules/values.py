"""Single values that a schema cannot judge."""

from __future__ import annotations

import math
import re
import warnings
from collections.abc import Hashable, Iterator

from deflint.api import ERROR, WARNING, Node, Problem, Unknown, embedded_secrets, is_secret_key, rule
from deflint_rules.common.lax import as_float, as_int
from deflint_rules.holodeck.agents import RuntimeAgent
from deflint_rules.holodeck.definitions import Layer
from deflint_rules.holodeck.editions import RUNTIME
from deflint_rules.holodeck.rules.examples import agent
from deflint_rules.holodeck.shapes.operations import TIMEOUTS

_REDACTING = "observability:\n  traces:\n    redaction_patterns: ['{}']\n"
# Prompts, schemas and tests may talk about passwords without holding one.
_PROSE_SECTIONS = ("instructions", "response_format", "test_cases")
_PLACEHOLDER = (
    r"(?i)\.\.\.|\$\{?\w|<.*>|your[-_ ]|x{4}|\*{3}|^\s*$|^[.~]{0,2}/\S+\.\w{2,4}$|\.(json|pem)$"
    r"|^(ollama|none|empty|dummy|unused|not.needed|change.?me|todo|true|false)$"
)
_CONNECTION_SECRET = r"(?i)(?:^|[; ])(?:password|pwd|accountkey)=([^; ]+)"


@rule(
    "holodeck/invalid-regex",
    ERROR,
    on=RuntimeAgent,
    bad=agent(_REDACTING.format("*@example")),
    good=agent(_REDACTING.format(".*@example")),
)
def invalid_regex(agent: RuntimeAgent) -> Iterator[Problem]:
    """A redaction pattern or a `regex` matcher is not a Python regular expression.

    HoloDeck compiles these while it loads the agent.
    """
    patterns = agent.node.get("observability", "traces", "redaction_patterns").items()
    for pattern in (*patterns, *(matcher["regex"] for matcher in agent.matchers)):
        if pattern.text is None:
            continue
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                re.compile(pattern.text)
        except (re.error, RecursionError, OverflowError) as error:
            reason = getattr(error, "msg", "it is too complex")
            yield Problem(
                pattern,
                f"{pattern.shown} is not a valid regular expression: {reason}",
                "escape what is meant literally with a backslash",
            )


def _may_hold_credential(key: Hashable, value: object) -> bool:
    """A quick test, made of every scalar."""
    if type(value) is Unknown and not (value.text.startswith("${") and value.text.endswith("}")):
        value = value.text
    if type(value) is not str:
        return False
    if key == "connection_string" or is_secret_key(key):
        return True
    if "://" in value:
        return len(value) < 400 and ("@" in value or "?" in value)
    return 19 <= len(value) < 400 and " " not in value and not value.islower()


def _credentials(node: Node) -> list[str]:
    """The parts of a value that stand where a credential does."""
    text = node.value.text if isinstance(node.value, Unknown) else node.text or ""
    if is_secret_key(node.key):
        return [text]
    found = re.findall(_CONNECTION_SECRET, text) if node.key == "connection_string" else []
    return [*found, *(text[start:end] for start, end in embedded_secrets(text))]


def _candidates(layer: Layer) -> Iterator[tuple[Node, list[str]]]:
    for section in layer.node.entries():
        for node in section.find(_may_hold_credential) if section.key not in _PROSE_SECTIONS else ():
            if "parameters" not in node.path:  # There a value describes, and gives nothing.
                yield node, _credentials(node)
    for tool in layer.tools("mcp"):
        arguments = tool["args"].items()
        for argument, following in zip(arguments, [*arguments[1:], None], strict=False):
            flag, equals, assigned = (argument.text or "").partition("=")
            if not (flag.startswith("--") and is_secret_key(flag)):
                continue
            if equals:
                yield argument, [assigned]
            elif following and following.text and not following.text.startswith("-"):
                yield following, [following.text]


@rule(
    "holodeck/credential",
    WARNING,
    on=Layer,
    bad=agent(model="  api_key: 4f9Qx7Lm2Zp8Rt5V\n"),
    good=agent(model="  api_key: ${OPENAI_API_KEY}\n"),
)
def credential(layer: Layer) -> Iterator[Problem]:
    """A credential is written into the file.

    Everyone who can read the repository, or its history, can use it. HoloDeck replaces `${NAME}` with
    the environment variable of that name. Obvious placeholders such as `sk-...` are not reported.
    """
    if layer.file.project_path.startswith("../"):  # The user's own config is in no repository.
        return
    for node, texts in _candidates(layer):
        if not all(re.search(_PLACEHOLDER, text) for text in texts):
            help = 'write "${NAME}" and set that environment variable; replace the credential if it was committed'
            yield Problem(node, f"{node.label} holds a credential in plain text", help)


@rule(
    "holodeck/suspicious-value",
    WARNING,
    on=Layer,
    bad=agent("execution:\n  llm_timeout: 0\n"),
    good=agent("execution:\n  llm_timeout: 60\n"),
)
def suspicious_value(layer: Layer) -> Iterator[Problem]:
    """A value loads, but can hardly be what was meant.

    These are a timeout of zero or less, a boolean or NaN as a model's number, and a plain `http://` MCP
    address that only begins like localhost, such as `http://localhost.example.com`.
    """
    if layer.edition != RUNTIME:
        return
    for entry in layer.node["execution"].entries():
        if entry.key in TIMEOUTS and (seconds := as_int(entry.value)) is not None and seconds <= 0:
            yield Problem(entry, f"{entry.label} is {entry.shown}, which leaves no time", "give a number of seconds")
    for model in layer.models():
        for key in ("temperature", "top_p", "max_tokens"):
            if key in model and _is_no_number(model[key]) and not layer.validation.is_faulty(model[key]):
                yield Problem(model[key], f"{model[key].label} is {model[key].shown}, not a number", "give a number")
    for tool in layer.tools("mcp"):
        if re.match(r"http://(localhost|127\.0\.0\.1)(?![:/?#]|\d*(?:[:/?#]|$))", tool["url"].text or ""):
            message = "this address passes for localhost, but it is remote and not encrypted"
            yield Problem(tool["url"], message, "use https://")


def _is_no_number(node: Node) -> bool:
    return isinstance(node.value, bool) or math.isnan(as_float(node.value) or 0)
