"""Runtime 0.7: a model, and the small shapes that the other parts share."""

from __future__ import annotations

from deflint_rules.common.shapes import (
    ANYTHING,
    STRING,
    TEXT,
    Shape,
    choice,
    integer,
    map_of,
    mapping,
    needs,
    number,
    when,
)
from deflint_rules.holodeck.data.editions import RUNTIME
from deflint_rules.holodeck.shapes import provider_choice, unless

FREE_MAPPING = map_of(ANYTHING)
NOT_EMPTY: Shape = {"type": "string", "minLength": 1}
FRACTION = number(0, 1)

_NEEDS_ENDPOINT = needs("endpoint", TEXT, 'an "azure_openai" model needs an "endpoint"')
MODEL = mapping(
    {
        "provider*": provider_choice(RUNTIME),
        "name*": TEXT,
        "temperature?": number(0, 2),
        "max_tokens?": integer(1),
        "top_p?": FRACTION,
        "endpoint?": STRING,
        "api_key?": STRING,
        "api_version?": STRING,
        "auth_provider?": choice("api_key", "oauth_token", "bedrock", "vertex", "foundry", "custom"),
    },
    unless("base_url", when("provider", {"const": "azure_openai"}, _NEEDS_ENDPOINT)),
    aliases={
        **dict.fromkeys(("model", "model_name", "deployment", "deployment_name"), "name"),
        **dict.fromkeys(("url", "api_base", "azure_endpoint", "base_url"), "endpoint"),
    },
    hints={"base_url": 'write "endpoint"; "base_url" exists only in HoloDeck contract-1.0'},
) | {"x-help": {"type": 'write a mapping with "provider" and "name"'}}
