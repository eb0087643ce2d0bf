"""The rules for which keys a file has, and where."""

from __future__ import annotations

from collections.abc import Iterator

from deflint.api import ERROR, WARNING, Node, Problem, quote, rule, tagged_rule
from deflint_rules.caxton.analysis.moving import is_below_header, move_to_root
from deflint_rules.caxton.definitions import Agent
from deflint_rules.caxton.rules.examples import agent
from deflint_rules.caxton.shapes import REQUIRED
from deflint_rules.common.standard import DEEP_LIST, changed, standard_rules

STANDARD = standard_rules(
    Agent,
    agent('\n[conversation]\nmax_turns = 20\nmemory_strategy = "summarize"\n'),
    {
        "syntax": ('"summarize"', "summarize"),
        "limit": ("20", DEEP_LIST),
        "misspelt-key": ("max_turns", "max_turn"),
        "missing-key": ('tools = ["http_client"]\n', ""),
        "wrong-type": ("20", '"20"'),
        "invalid-value": ("summarize", "summarise"),
    },
    fixable=("misspelt-key", "missing-key", "wrong-type", "invalid-value"),
)

NONSTANDARD_SCOPE = tagged_rule(
    "caxton/nonstandard-scope",
    WARNING,
    """`memory.scope` has a value that Caxton's guides use but its specification does not list.

    The specification has `agent`, `global` and `session`. The guides also use `workspace` and `agent-only`, so
    those two get this warning instead of an error.
    """,
    on=Agent,
    bad=agent('\n[memory]\nscope = "agent-only"\n'),
    good=agent('\n[memory]\nscope = "agent"\n'),
    fixable=True,
)

_MEMORY = "\n[memory]\nenabled = true\n"


@rule(
    "caxton/misplaced-key",
    ERROR,
    on=Agent,
    bad=changed(agent(), "system_prompt", f"{_MEMORY}\nsystem_prompt"),
    good=agent(_MEMORY),
    fixable=True,
)
def misplaced_key(agent: Agent) -> Iterator[Problem]:
    """A root key is written below a table header, which makes it a key of that table.

    In TOML a table runs to the next header; a blank line does not end it. This is an error for a required key,
    and a warning for an optional one, which is silently lost. A key is suspected only if the root lacks it. The
    fix moves it with its comments, and is safe only for a required key that cannot belong to the table.
    """
    for key, (entry, is_certain) in agent.slips.items():
        is_required, table = key in REQUIRED, entry.parent
        outcome = "so the agent lacks this required key" if is_required else "so it has no effect as the agent's own"
        is_captured = is_below_header(entry)
        yield Problem(
            entry.key_place,
            f"{quote(key)} is inside {_header(table)}, {outcome}",
            "move it above the first table header"
            if is_captured
            else "make it a key of its own, above the first table",
            move_to_root(entry, safe=is_certain and is_required),
            [(table.key_place, "this table runs to the next header")] if is_captured else (),
            None if is_required else WARNING,
        )


def _header(table: Node) -> str:
    name = ".".join(key for key in table.path if isinstance(key, str))
    return f"[[{name}]]" if isinstance(table.key, int) else f"[{name}]"
