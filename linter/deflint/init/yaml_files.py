"""Additions in YAML: the hook's entry and the workflow.

The entry is spliced in at positions from ruamel.yaml's parser, since dumping a whole file would re-indent it.
"""

from __future__ import annotations

import json
import re
from typing import NamedTuple

from deflint.base.source import Overlay
from deflint.init import CannotEditError, insert_lines
from deflint.init.hooks import HOOK_ID
from deflint.init.origin import PLACEHOLDER_MARK, PLACEHOLDER_REPO, PLACEHOLDER_REV, Origin
from deflint.model.document import Document
from deflint.model.nodes import Node
from deflint.model.tree import Tree
from deflint.syntax.yaml import Yaml

YAML = Yaml("1.1")

_WORKFLOW = """\
name: deflint

on:
  pull_request:
  merge_group:
  push:
    branches: [{branch}]

permissions:
  contents: read

concurrency:
  group: deflint-${{{{ github.ref }}}}
  cancel-in-progress: true

jobs:
  deflint:
    name: deflint
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          fetch-depth: 0  # For the summary of what a pull request does to the agents.
          persist-credentials: false
      - uses: {action}
"""


class Indentation(NamedTuple):
    dash: int = 2
    """From a key to the dashes of its list."""
    item: int = 2
    """From a dash to the keys of its item."""
    margin: int = 0


def workflow_text(origin: Origin, branch: str) -> str:
    # An action is pinned by commit, so the placeholder has the form of one.
    pinned = origin._replace(rev="0" * 40) if origin.rev == PLACEHOLDER_REV else origin
    action = pinned.action or Origin(rev=pinned.rev).action or ""
    is_placeholder = not origin.action or origin.repo == PLACEHOLDER_REPO or origin.rev == PLACEHOLDER_REV
    return _WORKFLOW.format(
        branch=json.dumps(branch), action=_scalar(action) + f"  # {PLACEHOLDER_MARK}" * is_placeholder
    )


def hook_text(origin: Origin, outer: Indentation | None = None, inner: Indentation | None = None) -> str:
    outer = outer or Indentation()
    inner = inner or outer
    start = outer.margin + outer.dash
    keys = " " * (start + outer.item)
    repo, rev = (
        _scalar(value) + f"  # {PLACEHOLDER_MARK}" * (value in (PLACEHOLDER_REPO, PLACEHOLDER_REV)) for value in origin
    )
    return (
        f"{' ' * start}{'-':{outer.item}}repo: {repo}\n"
        f"{keys}rev: {rev}\n"
        f"{keys}hooks:\n"
        f"{keys}{' ' * inner.dash}{'-':{inner.item}}id: {HOOK_ID}\n"
    )


def _scalar(value: str) -> str:
    return value if "/" in value and re.fullmatch(r"[\w/][\w./:@+~%-]*[\w/]", value) else YAML.spell(value, "")


def add_hook(document: Document, origin: Origin) -> str:
    """The text of a pre-commit configuration with our entry at the end of its `repos`."""
    root, repos = document.root, document.root["repos"]
    if not (root.is_mapping or root.value is None) or (repos.is_set and not repos.is_list):
        raise CannotEditError('it does not hold a "repos" list')
    edited = _after_last_entry(repos, origin) if repos.items() else _as_first_entry(repos, origin)
    entry = {**origin._asdict(), "hooks": [{"id": HOOK_ID}]}
    expected = {node.key: node.value for node in root.entries()}
    expected["repos"] = [*(item.value for item in repos.items()), entry]
    if _data_of(edited, document) != expected:
        raise CannotEditError('its "repos" is written in a way that takes no further lines')
    return edited


def _data_of(text: str, original: Document) -> object:
    project, path = original.file.project, original.file.path
    trial = Tree(project.root, Overlay(project.source, {path: text.encode()}))
    document = trial.file(path).read(YAML)
    return None if len(document.problems) > len(original.problems) else document.data


def _as_first_entry(repos: Node, origin: Origin) -> str:
    text, lines, spot = repos.document.text, repos.document.lines, repos.spot
    if spot is None or spot.key is None:
        return insert_lines(text, len(text), "repos:\n" + hook_text(origin))
    margin = lines.position(spot.key[0])[1] - 1
    edited = insert_lines(text, lines.next_start(spot.end), hook_text(origin, Indentation(margin=margin)))
    return edited[: len(text[: spot.start].rstrip())] + edited[spot.end :]  # Without its "[]" or "null".


def _after_last_entry(repos: Node, origin: Origin) -> str:
    text, lines, spot = repos.document.text, repos.document.lines, repos.spot
    outer = _indentation(repos)
    if spot is None or outer is None:
        raise CannotEditError('its "repos" is not a list with an entry on each line')
    # Lines that are indented further, such as a hook that is commented out, still belong to the last entry.
    rest = re.compile(rf"(?:(?:[ \t]*\r?\n)* {{{outer.margin + outer.dash + 1},}}\S[^\n]*(?:\n|\Z))*")
    belonging = rest.match(text, lines.next_start(spot.end))
    assert belonging
    is_spaced = re.search(rf"\n\r?\n(?:[ \t]*#.*\n)* {{{outer.margin + outer.dash}}}-", text[spot.start : spot.end])
    entry = hook_text(origin, outer, _indentation(repos.items()[-1]["hooks"]))
    return insert_lines(text, belonging.end(), "\n" * bool(is_spaced) + entry)


def _indentation(sequence: Node) -> Indentation | None:
    spot, lines = sequence.spot, sequence.document.lines
    if not sequence.items() or spot is None or spot.key is None or spot.style != "lines":
        return None
    first = re.compile(r"(?m)^( *)(- +(?=\S)|-)").search(sequence.document.text, lines.next_start(spot.key[0]))
    margin = lines.position(spot.key[0])[1] - 1
    return Indentation(len(first[1]) - margin, max(len(first[2]), 2), margin) if first else None
