"""The shapes that CrewAI trips over while it resolves names, which it does in unused entries too."""

from __future__ import annotations

import re
from collections.abc import Iterator

from deflint.api import Node, Problem, describe, near_miss, quote, replace_value, wrap_value
from deflint_rules.crewai.data import AGENTS, REQUIRED
from deflint_rules.crewai.shapes import ENTRY, NAME_KEYS, NAME_LIST_KEYS

_TAG = "wrong-type"


def not_entries(root: Node) -> Problem:
    found = "is empty" if root.value is None else f"holds {describe(root.value)}"
    message = f"the file must be a mapping from names to entries, but it {found}"
    return Problem(root, message, "start each entry with its name and a colon, at the left margin", tag=_TAG)


def problems(entry: Node, kind: str) -> Iterator[tuple[Node, Problem]]:
    """Each problem, with the entry or the value of the entry that it is about."""
    if not entry.is_mapping:
        yield entry, _not_an_entry(entry, kind)
        return
    for key in resolved_keys(entry, kind):
        node = entry[key]
        if key in NAME_LIST_KEYS[kind]:
            yield from ((node, problem) for problem in _not_names(node, NAME_LIST_KEYS[kind][key]))
        elif node.text is None:
            yield node, _not_a_name(node, NAME_KEYS[kind][key])


def resolved_keys(entry: Node, kind: str) -> set[str]:
    """The keys whose values CrewAI tries to replace with members. It leaves the others to the constructor."""
    assert isinstance(entry.value, dict)
    keys = {key for key in (*NAME_KEYS[kind], *NAME_LIST_KEYS[kind]) if entry.value.get(key)}
    if any(item.text is None for item in entry["tools"].items()):
        keys.remove("tools")
    return keys - {"cache_handler"} if entry["cache_handler"].text is None else keys


def is_group(entry: Node) -> bool:
    """Whether it only holds other entries, which a project's own loader may allow."""
    members = entry.entries() or entry.items()
    keys = [key for required in REQUIRED.values() for key in required]
    return bool(members) and all(any(key in member for key in keys) for member in members)


def is_section(entry: Node, kind: str) -> bool:
    """Whether it has nothing of an agent or a task, nor is one of their keys that has lost its indent."""
    if not entry.is_mapping:
        return entry.key not in ENTRY[kind].definition["properties"] and not (entry.is_list and entry[0].is_mapping)
    return not any(
        key in entry or stray_for(entry, key) for key in (*REQUIRED[kind], "llm" if kind == AGENTS else "agent")
    )


def stray_for(entry: Node, key: str) -> Node | None:
    """The value whose key is a misspelling of an absent one."""
    return None if key in entry else next((node for node in entry.entries() if near_miss(node.key, [key])), None)


def is_named_after(method: str, entry: str) -> bool:
    """As `baker` and `make_baker` are after `baker`."""
    return f"_{entry}_" in f"_{method}_"


def _not_an_entry(entry: Node, kind: str) -> Problem:
    found = "it is left empty" if entry.value is None else f"it is {describe(entry.value)}"
    help = f"remove it; CrewAI takes every top-level key for one of the {kind}"
    if entry.key in ENTRY[kind].definition["properties"]:
        help = "indent it under the entry that it belongs to"
    elif entry.key == kind and entry.is_list:
        help = "remove this wrapper, and make the name of each item a top-level key"
    elif entry.is_list and entry[0].is_mapping:
        help = 'remove the "-" before its keys'
    elif entry.value is None:
        help = f"indent {quote(REQUIRED[kind][0])} and its other keys below it, or remove it"
    return Problem(entry.key_place, f"the entry {entry.label} must be a mapping, but {found}", help, tag=_TAG)


def _not_a_name(node: Node, decorator: str) -> Problem:
    member = "class" if decorator.startswith("output") else "method"
    message = f"{node.label} must be the name of {with_article(decorator)} {member}, not {describe(node.value)}"
    only = node[0].text if len(node.items()) == 1 else None
    return Problem(node, message, f"write {node.key}: {only}" if only else "write just the name", tag=_TAG)


def _not_names(node: Node, decorator: str) -> Iterator[Problem]:
    yield from (_not_a_name(item, decorator) for item in node.items() if item.text is None)
    if node.is_list or node.is_mapping or len(node.text or "") == 1:
        return
    help, fix = f"list names of @{decorator} methods", None
    text, spot = (node.text or "").strip(), node.spot
    if text.lower() == "none":
        help, fix = "write [] for none", replace_value(node, [], safe=True)
    elif re.fullmatch(r"[\w-]+(?:, *[\w-]+)*", text):
        help = f"write it as a list: [{text}]"
        if "," not in text or (spot and spot.style == "plain"):
            fix = wrap_value(node, "[", "]", title="Make it a list", safe=True)
    elif text and decorator == "task":
        help += '; background text belongs in "description"'
    yield Problem(node, f"{node.label} must be a list of names, not {describe(node.value)}", help, fix, tag=_TAG)


def with_article(decorator: str) -> str:
    """A decorator with its article: `an @agent`."""
    return f"{'an' if decorator[0] in 'aol' else 'a'} @{decorator}"
