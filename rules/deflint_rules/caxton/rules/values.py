"""Values that have the right type, but will not do what was meant."""

from __future__ import annotations

import datetime
import re
from collections.abc import Iterator

from deflint.api import WARNING, Node, Problem, quote, remove, replace_value, rule
from deflint_rules.caxton.definitions import Agent
from deflint_rules.caxton.rules.examples import agent
from deflint_rules.caxton.shapes import COUNTS, DATES
from deflint_rules.common.guesses import unknown_name
from deflint_rules.common.naming import repeats

_AMOUNT = r"[0-9]++(?:\.[0-9]++)?"
_DURATION = rf"(?:{_AMOUNT} ?(?:ms|[smhdy]))++"
_SIZE = rf"(?i){_AMOUNT} ?(?:[KMGT]i?)?B"
_TIME_WORDS = {
    **dict.fromkeys(("msec", "millisecond"), "ms"),
    **dict.fromkeys(("sec", "second"), "s"),
    **dict.fromkeys(("min", "minute"), "m"),
    **dict.fromkeys(("hr", "hour"), "h"),
    "day": "d",
}
_SIZE_WORDS = {"kilobyte": "KB", "megabyte": "MB", "gigabyte": "GB", "terabyte": "TB"}


@rule(
    "caxton/value-format",
    WARNING,
    on=Agent,
    bad=agent('\n[performance]\nmax_execution_time = "90 seconds"\n'),
    good=agent('\n[performance]\nmax_execution_time = "90s"\n'),
    fixable=True,
)
def value_format(agent: Agent) -> Iterator[Problem]:
    """A duration, a size or a date is not written the way Caxton's specification shows.

    A duration is a number with `ms`, `s`, `m`, `h`, `d` or `y`. A size is a number with a unit such as `MB` or
    `GiB`. `created` and `updated` are ISO 8601, in quotes or as a TOML date.
    """
    time, size = (agent.node["performance"][key] for key in ("max_execution_time", "max_memory_usage"))
    if time.text is not None and not re.fullmatch(_DURATION, time.text):
        yield _misformed(time, "a duration", '"30s" or "5m"', _abbreviated(time.text, _TIME_WORDS))
    if size.text is not None and not re.fullmatch(_SIZE, size.text):
        yield _misformed(size, "a size", '"256MB" or "1GB"', _abbreviated(size.text, _SIZE_WORDS))
    for date in (agent.node[key] for key in DATES):
        if date.text is not None and not _is_iso_date(date.text):
            yield _misformed(date, "an ISO 8601 date", '"2025-01-21" or "2025-01-21T09:30:00Z"', _as_iso(date.text))


def _misformed(node: Node, kind: str, examples: str, meant: str | None) -> Problem:
    message = f"{node.label} should be {kind}, not {node.shown}"
    if meant is None:
        return Problem(node, message, f"write it like {examples}")
    return Problem(node, message, f"write {quote(meant)}", replace_value(node, meant, safe=True))


def _abbreviated(text: str, units: dict[str, str]) -> str | None:
    match = re.fullmatch(rf"({_AMOUNT}) *([a-z]+)", text.strip().lower())
    unit = match and units.get(match[2].removesuffix("s"))
    return match[1] + unit if match and unit else None


def _is_iso_date(text: str) -> bool:
    try:
        datetime.datetime.fromisoformat(text)
    except ValueError:
        return re.fullmatch(r"[0-9]{4}(-(0[1-9]|1[0-2]))?", text) is not None
    return True


def _as_iso(text: str) -> str | None:
    """A date in ISO form, if it starts with its year. Only then has it one reading."""
    match = re.fullmatch(r"([0-9]{4})[-/.]([0-9]{1,2})[-/.]([0-9]{1,2})", text)
    meant = match and f"{match[1]}-{match[2]:0>2}-{match[3]:0>2}"
    return meant if meant and _is_iso_date(meant) else None


@rule(
    "caxton/suspicious-value",
    WARNING,
    on=Agent,
    bad=agent("\n[conversation]\nmax_turns = 0\n"),
    good=agent("\n[conversation]\nmax_turns = 20\n"),
)
def suspicious_value(agent: Agent) -> Iterator[Problem]:
    """A value is allowed, but can hardly be what was meant.

    These are a limit of zero, a blank `system_prompt`, a temperature outside 0 to 2, and a comment after the
    opening quotes of a prompt, which TOML reads as the prompt's first line.
    """
    yield from agent.tagged_problems.get("suspicious-value", ())
    for table, key in COUNTS:
        count = agent.node[table][key]
        if count.number == 0 and not agent.validation.is_faulty(count):
            yield Problem(count, f"{count.label} is 0, which allows nothing", "give a limit of 1 or more, or remove it")
    prompt = agent.node["system_prompt"]
    if prompt.text is not None and not prompt.text.strip():
        yield Problem(prompt, '"system_prompt" is blank', "say what the agent is for and how it should behave")
    for node in (prompt, agent.node["user_prompt_template"]):
        comment = re.match(r"[ \t]++(#.*)\n", node.text or "")
        if comment and (place := node.within(*comment.span(1))).line == node.key_place.line:
            yield Problem(place, f"this comment is part of the text of {node.label}", "move it above the key")


@rule(
    "caxton/duplicate-item",
    WARNING,
    on=Agent,
    bad=agent('tags = ["sea", "travel", "sea"]\n'),
    good=agent('tags = ["sea", "travel"]\n'),
    fixable=True,
)
def duplicate_item(agent: Agent) -> Iterator[Problem]:
    """A capability, requirement, tool or tag is listed twice.

    The second one adds nothing, and may be a copy that was meant to be edited.
    """
    for key in ("capabilities", "requires", "tools", "tags"):
        for item, first in repeats(agent.node[key].items()):
            message = f"{item.shown} is listed twice in {quote(key)}"
            yield Problem(item, message, "remove it", remove(item, safe=False), [(first, "first listed here")])


@rule(
    "caxton/unlisted-tool",
    WARNING,
    on=Agent,
    bad=agent('\n[tool_config.http-client]\ntimeout = "30s"\n'),
    good=agent('\n[tool_config.http_client]\ntimeout = "30s"\n'),
    fixable=True,
)
def unlisted_tool(agent: Agent) -> Iterator[Problem]:
    """`tool_config` has settings for a tool that is not in `tools`.

    An agent may use only the tools that it lists, so the settings have no effect.
    """
    tools, configs = agent.meant("tools"), agent.node["tool_config"]
    if not tools.is_list or agent.validation.is_faulty(tools):
        return
    listed = {item.text for item in tools.items() if item.text}
    unconfigured = sorted(name for name in listed if name not in configs)
    # [tool_config.a.b] is how a tool named "a.b" is most often written.
    prefixes = {name.partition(".")[0]: name for name in unconfigured}
    for config in configs.entries():
        if not config.is_mapping or config.key in listed:
            continue
        help = 'add it to "tools", or remove its settings'
        problem = Problem(config.key_place, f'{config.label} has settings, but is not in "tools"', help)
        if dotted := prefixes.get(str(config.key)):
            problem = problem._replace(help=f"a name with a dot needs quotes: [tool_config.{quote(dotted)}]")
        else:
            problem = unknown_name(problem, unconfigured, name=config.key, is_legal=True)
        # Sub-tables have headers of their own, which would keep the old name.
        yield problem._replace(fix=None) if problem.fix and agent.file.text.count(str(config.key)) != 1 else problem
