"""The shapes of agent packages and `agent` nodes. They are Dify's own, so no table of its engine has them."""

from __future__ import annotations

from deflint_rules.common.shapes import (
    ANYTHING,
    BOOLEAN,
    OBJECT,
    STRING,
    choice,
    integer,
    list_of,
    map_of,
    mapping,
    number,
    when,
)
from deflint_rules.dify.shapes import FALSY, ONLY_WARNS, WORD, unless, with_keys

_MODEL_SETTINGS = {
    **dict.fromkeys(("temperature?", "top_p?", "presence_penalty?", "frequency_penalty?"), number()),
    "max_tokens?": integer(),
}
_MODEL = mapping(
    {
        **dict.fromkeys(("plugin_id*", "model_provider*", "model*"), WORD),
        "credential_ref?": OBJECT,
        "model_settings": mapping(_MODEL_SETTINGS, unknown="near-miss"),
    },
    unknown="near-miss",
    aliases={"provider": "model_provider", "name": "model", "completion_params": "model_settings"},
) | {"x-help": {"type": 'write a mapping with "plugin_id", "model_provider" and "model"'}}
_PROMPT = mapping(
    {"system_prompt": STRING},
    unknown="near-miss",
    aliases=dict.fromkeys(("system", "text", "instruction", "instructions", "pre_prompt"), "system_prompt"),
) | {"x-help": {"type": 'write it as {system_prompt: "..."}'}}
_TOOL = mapping(
    {"enabled": BOOLEAN, "tool_name?": WORD, **dict.fromkeys(("provider_id?", "plugin_id?", "provider?"), STRING)},
    unknown="near-miss",
)
_TOOLS = mapping({"dify_tools": list_of(_TOOL), "cli_tools": list_of(OBJECT)}, unknown="near-miss")
_SOUL = mapping(
    {
        "schema_version": integer(),
        "prompt": _PROMPT,
        "model?": _MODEL,
        "tools": _TOOLS | {"x-help": {"type": "write it as {dify_tools: [...]}"}},
        "env": mapping(dict.fromkeys(("variables", "secret_refs"), list_of(OBJECT)), unknown="near-miss"),
        "config_note": STRING,
        **dict.fromkeys(("knowledge", "human", "files", "sandbox", "memory", "app_features", "misc_legacy"), OBJECT),
        **dict.fromkeys(("config_skills", "config_files", "app_variables"), list_of(OBJECT)),
    }
)
_METADATA = mapping(
    {
        "name*": WORD,
        **dict.fromkeys(("description", "role", "icon_type?", "icon?", "icon_background?"), STRING),
    }
)
_PACKAGE = mapping(
    {
        "schema_version": integer(1),
        "metadata*": _METADATA,
        "soul*": _SOUL,
        "omitted_assets": list_of(with_keys({"kind*": STRING, "name*": STRING})),
        "workspace_skills": list_of(OBJECT),
    }
)
PACKAGES = map_of(_PACKAGE)
AGENT_APP = with_keys({"package_ref*": STRING})

_OUTPUT_TYPE = choice("string", "number", "object", "array", "boolean", "file")
_JOB = mapping(
    {
        "schema_version": integer(),
        "mode": choice("tell_agent_what_to_do", "let_agent_figure_it_out"),
        "workflow_prompt": STRING,
        "declared_outputs": list_of(with_keys({"name*": WORD, "type*": _OUTPUT_TYPE})),
        **dict.fromkeys(("previous_node_output_refs", "human_contacts"), list_of(OBJECT)),
        **dict.fromkeys(("metadata", "output_routes"), ANYTHING),
    }
)
_BINDING = mapping(
    {"package_ref?": STRING, "binding_type": ANYTHING},
    when("package_ref", STRING, with_keys({"binding_type*": choice("inline_agent", "roster_agent")})),
    unknown="near-miss",
)
PACKAGED_AGENT = with_keys(
    {"version*": STRING, "agent_binding?": _BINDING, "agent_job": unless(FALSY, _JOB)},
    # The first releases with such nodes went by the version alone.
    {"required": ["agent_node_kind"]} | ONLY_WARNS,
    when("version", STRING, {"properties": {"version": {"not": {"const": "1"}, "x-message": 'must be "2"'}}}),
)
_PARAMETER = with_keys({"type*": choice("constant", "mixed", "variable"), "value*": ANYTHING})
STRATEGY_AGENT = with_keys(
    {
        **dict.fromkeys(("agent_strategy_provider_name*", "agent_strategy_name*", "agent_strategy_label*"), STRING),
        "agent_parameters*": map_of(_PARAMETER | {"x-help": {"type": "write it as {type: constant, value: ...}"}}),
    }
)
