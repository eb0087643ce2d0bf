"""Runtime 0.7: a model, and the small shapes that the other parts share."""

from deflint_rules.common import shapes as s
from deflint_rules.common.shapes import Shape
from deflint_rules.holodeck.data.editions import RUNTIME
from deflint_rules.holodeck.shapes import provider_choice, unless

FREE_MAPPING = s.map_of(s.ANYTHING)
NOT_EMPTY: Shape = {"type": "string", "minLength": 1}
FRACTION = s.number(0, 1)

_NEEDS_ENDPOINT = s.needs("endpoint", s.TEXT, 'an "azure_openai" model needs an "endpoint"')
MODEL = s.mapping(
    {
        "provider*": provider_choice(RUNTIME),
        "name*": s.TEXT,
        "temperature?": s.number(0, 2),
        "max_tokens?": s.integer(1),
        "top_p?": FRACTION,
        "endpoint?": s.STRING,
        "api_key?": s.STRING,
        "api_version?": s.STRING,
        "auth_provider?": s.choice("api_key", "oauth_token", "bedrock", "vertex", "foundry", "custom"),
    },
    unless("base_url", s.when("provider", {"const": "azure_openai"}, _NEEDS_ENDPOINT)),
    aliases={
        **dict.fromkeys(("model", "model_name", "deployment", "deployment_name"), "name"),
        **dict.fromkeys(("url", "api_base", "azure_endpoint", "base_url"), "endpoint"),
    },
    hints={"base_url": 'write "endpoint"; "base_url" exists only in HoloDeck contract-1.0'},
) | {"x-help": {"type": 'write a mapping with "provider" and "name"'}}
