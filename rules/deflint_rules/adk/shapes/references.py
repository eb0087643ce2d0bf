"""References to agents and to code, and a workflow's edges."""

from __future__ import annotations

from deflint.api import Schema
from deflint_rules.common import shapes as s
from deflint_rules.common.lax import coerce
from deflint_rules.common.shapes import Shape

ALIASES = dict.fromkeys(("path", "file", "config", "config_file", "$ref", "ref"), "config_path")


def explained(shape: Shape, help: str) -> Shape:
    """The shape, with a help for a value of the wrong type."""
    return {**shape, "x-help": {"type": help}}


AGENT = explained(
    s.mapping(
        {"config_path?": s.STRING, "code?": s.STRING},
        aliases=ALIASES,
        hints=dict.fromkeys(("name", "description"), "remove it; the agent's own definition says that"),
    ),
    'write "config_path: other_agent.yaml", or "code: my_agent.module.agent"',
)
CODE = explained(
    s.mapping({"name*": s.STRING}, hints={"args": "remove it, and name an object that is set up in Python"}),
    'write "name: my_agent.module.attribute"',
)
_ROUTE = s.either(s.STRING, s.integer(), s.BOOLEAN)

REFERENCE = Schema(AGENT)
EDGE = Schema(
    s.mapping(
        {"from_node*": s.ANYTHING, "to_node*": s.ANYTHING, "route?": s.either(_ROUTE, s.list_of(_ROUTE))},
        aliases={"from": "from_node", "source": "from_node", "to": "to_node", "target": "to_node", "when": "route"},
    ),
    coerce,
)
CODE_KEYS = ("model_code", "input_schema", "output_schema")
