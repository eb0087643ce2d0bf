"""Four times as much hostile text takes at most six times as long, wherever it stands. Quadratic would be sixteen."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.measuring import Row, compare, faulty_check
from benchmarks.projects import CAXTON, HOLODECK, write_files

_SMALL, _LARGE, _TARGET, _SECONDS = 2**18, 2**20, 6, 10
_UNITS = (
    *("{", "{ ", "{a ", "a} ", "{{a ", "{{!", '{{"', "{{#a}}", "{{/a}}", "{{a b ", "<", "<<a ", "a>> ", "<<<a>>"),
    *("` ``", "```\n", " ", "a-", "a: ", " #", "://", "<" * 7 + " a\n", "\u200b", "a\u200b", "\u2066 "),
    *("sk-", "eyJa.", "a://a?key=a1&", "a://a:b1c@d ", "-----BEGIN PRIVATE KEY-----"),
)
"""Each is repeated to the full size: openers that never close, and the starts of what the scanners look for."""
_CLIENT = CAXTON + "[tool_config.http_client]\n"

Files = dict[str, str]


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _prompt_file(text: str) -> Files:
    return {"agent.yaml": HOLODECK.replace("inline: Answer briefly.", "file: prompt.md"), "prompt.md": text}


def _block(text: str) -> Files:
    block = f"|\nHelp.\n{text}\noutput_key: reply".replace("\n", "\n  ")
    return {"desk/root_agent.yaml": f"name: desk\nmodel: gemini-3.5-flash\ninstruction: {block}\n"}


_PLACES: dict[str, Callable[[str], Files]] = {
    "A prompt file": _prompt_file,
    "A YAML block that ends in a key": _block,
    "A template": lambda text: {"a.toml": f"{CAXTON}[prompt_templates]\na = {_quoted(text)}\n"},
    "A model": lambda text: {"a.toml": f'{CAXTON}[llm]\nprovider = "openai"\nmodel = {_quoted(text)}\n'},
    "An endpoint": lambda text: {"a.toml": f"{_CLIENT}url = {_quoted('http://shop.invalid/' + text)}\n"},
    "A command": lambda text: {"a.toml": f'{_CLIENT}command = "npx"\nargs = [{_quoted(text)}]\n'},
    "A credential": lambda text: {"a.toml": f"{_CLIENT}api_key = {_quoted(text)}\n"},
}


def _seconds(folder: Path, rounds: int, place: Callable[[str], Files], unit: str) -> list[float]:
    texts = ((size, unit * (size // len(unit.encode())) + "!a") for size in (_SMALL, _LARGE))
    jobs = (faulty_check(write_files(folder / str(size), place(text)), "Checked", status=0) for size, text in texts)
    options = ["--select", "common,caxton/template-balance", "--fail-on", "never"]
    only_shared = (job._replace(command=[*job.command, *options]) for job in jobs)
    return [timing.processor_seconds for timing in compare(rounds, *only_shared)]


def measure(scratch: Path, rounds: int) -> Iterator[Row]:
    for work, place in _PLACES.items():
        once = {unit: _seconds(scratch / work, 1, place, unit) for unit in _UNITS}
        _, worst = max((large / small, unit) for unit, (small, large) in once.items())
        small, large = _seconds(scratch / work, rounds, place, worst)
        longest = max(seconds for _, seconds in once.values())
        measured = f"1 MiB of any of {len(_UNITS)} texts: at most {longest:.1f} s"
        outcome = f"at worst {large / small:.1f}x the time of 256 KiB, for {worst!a}"
        is_met = large <= _TARGET * small and longest <= _SECONDS
        yield Row(work, measured, outcome, f"at most {_TARGET}x and {_SECONDS} s", is_met)
