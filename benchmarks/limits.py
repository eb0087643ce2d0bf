"""A file past a limit is refused within 3 s and 1 GiB, in every syntax and wherever in it the limit is passed."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.measuring import Row, WrongOutcomeError, compare, faulty_check
from benchmarks.projects import CAXTON, HOLODECK, write_files

_SECONDS = 3
_OVER, _UNDER = 1_000_100, 990_000
_DEEP = "[" * 101 + "]" * 101
_JSON = '{"name": "helper", "label": "Helper", "role": "Clerk", "instructions": "Be brief.", "x": '
_TYPESCRIPT = "import { defineAgent } from '@objectstack/spec';\nexport default defineAgent({ name: 'helper', x: "


def _each(entry: str, count: int) -> str:
    """The entry with a key of its own each time, in hexadecimal so that a million fit in a file."""
    return "".join(entry % number for number in range(count))


_FILES: dict[str, tuple[str, Callable[[], str]]] = {
    "11 MiB": ("agent.yaml", lambda: HOLODECK + "#" * 11 * 2**20),
    "YAML keys": ("agent.yaml", lambda: HOLODECK + _each("k%x: 1\n", _OVER)),
    "YAML keys (ADK)": ("root_agent.yaml", lambda: "name: helper\ninstruction: Help.\n" + _each("k%x: 1\n", _OVER)),
    "YAML items": ("agent.yaml", lambda: HOLODECK + "x:\n" + "- 1.5\n" * _OVER),
    "YAML mappings": ("agent.yaml", lambda: HOLODECK + "x:\n" + "- a: {}\n" * (_OVER // 2)),
    "YAML anchors": ("agent.yaml", lambda: HOLODECK + "y: &y [1]\nx:\n" + "- a: *y\n" * (_OVER // 3)),
    "YAML nesting at the end": ("agent.yaml", lambda: HOLODECK + _each("k%x: 1\n", _UNDER) + f"x: {_DEEP}"),
    "TOML keys": ("a.toml", lambda: CAXTON + _each("k%x=1\n", _OVER)),
    "TOML items": ("a.toml", lambda: CAXTON + "x = [" + "1," * 5_000_000 + "]"),
    "TOML tables": ("a.toml", lambda: CAXTON + _each("[k%x]\n", _OVER)),
    "TOML dotted keys": ("a.toml", lambda: CAXTON + _each("k%x.a.b.c.d.e.f=1\n", 450_000)),
    "TOML nesting at the end": ("a.toml", lambda: CAXTON + _each("k%x=1\n", _UNDER) + f"x = {_DEEP}"),
    "JSON items": ("a.agent.json", lambda: _JSON + "[" + "{}," * 3_400_000 + "1]}"),
    "JSON nesting at the end": ("a.agent.json", lambda: _JSON + "[" + "{}," * _UNDER + _DEEP + "]}"),
    "TypeScript items": ("a.ts", lambda: _TYPESCRIPT + "[" + "1," * 5_000_000 + "]});"),
    "TypeScript nesting at the end": ("a.ts", lambda: _TYPESCRIPT + "[" + "1," * (_UNDER // 2) + _DEEP + "]});"),
}


def measure(scratch: Path, rounds: int) -> Iterator[Row]:
    target = f"within {_SECONDS} s"
    for work, (name, make) in _FILES.items():
        job = faulty_check(write_files(scratch / work, {name: make()}), "/limit]", is_capped=True)
        try:
            ((_, seconds, mebibytes),) = compare(rounds, job)
            yield Row(work, f"{seconds:.1f} s, {mebibytes:.0f} MiB", "refused", target, seconds <= _SECONDS)
        except WrongOutcomeError as error:
            yield Row(work, "", str(error), target, is_met=False)
