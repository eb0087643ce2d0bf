"""Find that a large YAML text is past a limit in a fraction of the time that building its data takes."""

from __future__ import annotations

import re
from itertools import islice
from typing import Any

import yaml

from deflint.base.limits import MAX_DEPTH, MAX_NODES
from deflint.syntax.faults import too_deep, too_many

_MAY_NEST = r"""[\[{](?![^\[\]{}"'#!]*+[\]}])|\n[ -]{40}"""
"""A bracket that is not plainly closed at once, or a line that starts far from the margin."""
_LEVELS = {yaml.MappingStartEvent: 1, yaml.SequenceStartEvent: 1, yaml.MappingEndEvent: -1, yaml.SequenceEndEvent: -1}
_EVENTS_AROUND = 4
"""Those of the stream and the document."""


def refuse_oversized(text: str) -> None:
    """Raise ReadError past a limit. A mapping or list counts twice. What this misses is found while building."""
    try:
        events = _count_events(text) - _EVENTS_AROUND if yaml.__with_libyaml__ else 0
    except yaml.YAMLError:
        return
    most_keys = sum(map(text.count, ":?,{" if "{" in text else ":?"))
    if events - min(most_keys, events // 2) > MAX_NODES:
        raise too_many()


def _count_events(text: str) -> int:
    parser: Any = yaml._yaml.CParser(text)
    # libyaml counts quickly by itself, but cannot be stopped, and each open bracket slows every token down.
    if not any(islice(re.finditer(_MAY_NEST, text), MAX_DEPTH // 5, None)):
        return int(parser.raw_parse())
    count = depth = 0
    for event in islice(iter(parser.get_event, None), 3 * MAX_NODES):
        count += 1
        if type(event) in _LEVELS and (depth := depth + _LEVELS[type(event)]) > MAX_DEPTH:
            raise too_deep(event.start_mark.index)
    return count
