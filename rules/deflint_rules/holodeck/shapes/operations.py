"""Runtime 0.7: execution, the two backends, observability and deployment."""

from __future__ import annotations

from deflint_rules.common.shapes import (
    BOOLEAN,
    OBJECT,
    STRING,
    STRINGS,
    TEXT,
    Shape,
    choice,
    integer,
    list_of,
    map_of,
    mapping,
    needs,
    number,
    pattern,
    when,
)
from deflint_rules.holodeck.data.editions import CONTRACT, only_in
from deflint_rules.holodeck.shapes import unless
from deflint_rules.holodeck.shapes.model import FRACTION, NOT_EMPTY

TIMEOUTS = ("file_timeout", "llm_timeout", "download_timeout")
CLOUDS = ("aws", "gcp", "azure")


def _flags(*keys: str) -> dict[str, Shape]:
    return dict.fromkeys(keys, BOOLEAN)


EXECUTION = mapping(
    {
        **{f"{key}?": integer() for key in TIMEOUTS},
        **_flags("cache_enabled?", "verbose?", "quiet?"),
        "cache_dir?": STRING,
        "parallel_test_cases?": integer(1),
    },
    aliases={"cache_folder": "cache_dir", "cache_path": "cache_dir"},
)

_BACKEND = {
    "max_concurrent_sessions?": integer(1, 500),
    "session_memory_estimate_mib": integer(50, 2000),
    "effort?": choice("low", "medium", "high", "max"),
    "max_budget_usd?": number(above=0),
    "fallback_model?": STRING,
    "disallowed_tools?": STRINGS,
    "i_understand_this_is_unsafe": BOOLEAN,
    **dict.fromkeys(("disable_default_hooks", "disable_subprocess_env_scrub"), BOOLEAN | {"x-strict": True}),
}
OPENAI = mapping(
    {
        **_BACKEND,
        "max_turns": integer(1),
        "permissions?": mapping({"allowed_tools?": STRINGS, "disallowed_tools?": STRINGS}),
    }
)
_SUBAGENT = mapping(
    {
        "description*": TEXT,
        "prompt?": TEXT,
        "prompt_file?": STRING,
        "tools?": STRINGS,
        "model?": choice("sonnet", "opus", "haiku", "inherit"),
    }
)
CLAUDE = mapping(
    {
        **_BACKEND,
        "max_turns?": integer(1),
        "working_directory?": STRING,
        "allowed_tools?": STRINGS,
        "web_search": BOOLEAN,
        "permission_mode": choice("manual", "acceptEdits", "acceptAll"),
        "extended_thinking?": mapping({"enabled": BOOLEAN, "budget_tokens": integer(1000, 100000)}),
        "bash?": mapping({**_flags("enabled", "allow_unsafe"), "excluded_commands": STRINGS}),
        "file_system?": mapping(_flags("read", "write", "edit")),
        "setting_sources?": list_of(choice("user", "project", "local", "all")),
        "agents?": map_of(_SUBAGENT),
    },
    hints={"subagents": 'it was removed; declare subagents by name under "agents"'},
)

_EXPORTERS = {
    "console?": mapping(_flags("enabled", "pretty_print", "include_timestamps")),
    "otlp?": mapping(
        {
            **_flags("enabled", "insecure"),
            "endpoint": STRING,
            "protocol": choice("grpc", "http"),
            "headers": map_of(STRING),
            "timeout_ms": integer(1000),
            "compression?": STRING,
        }
    ),
    "prometheus?": mapping({"enabled": BOOLEAN, "port": integer(1024, 65535), "host": STRING, "path": STRING}),
    "azure_monitor?": mapping(
        {**_flags("enabled", "disable_offline_storage"), "storage_directory?": STRING, "connection_string?": STRING},
        when(
            "enabled",
            {"const": True},
            needs("connection_string", NOT_EMPTY, 'an enabled "azure_monitor" needs a "connection_string"'),
        ),
    ),
}
OBSERVABILITY = mapping(
    {
        **_flags("enabled", "disable_provider_tracing"),
        "service_name?": STRING,
        "resource_attributes": map_of(STRING),
        "traces": mapping(
            {
                **_flags("enabled", "capture_content", "capture_evaluation_content"),
                "sample_rate": FRACTION,
                "redaction_patterns": STRINGS,
                **dict.fromkeys(("max_queue_size", "max_export_batch_size"), integer(1)),
                "schedule_delay_millis": integer(100),
            }
        ),
        "metrics": mapping({"enabled": BOOLEAN, "export_interval_ms": integer(1000)}),
        "logs": mapping(
            {
                **_flags("enabled", "include_trace_context"),
                "level": choice("DEBUG", "INFO", "WARNING", "ERROR", "CRITICAL"),
                "filter_namespaces": STRINGS,
            }
        ),
        "exporters": mapping(_EXPORTERS),
    }
)

_REGISTRY = mapping(
    {
        "url*": STRING,
        "repository*": pattern(
            "^[a-z0-9]([a-z0-9._/-]*[a-z0-9])?$", "must be lower-case letters and digits, with ._/- only between them"
        ),
        "tag_strategy": choice("git_sha", "git_tag", "latest", "custom"),
        "custom_tag?": STRING,
        "credentials_env_prefix?": STRING,
    },
    when(
        "tag_strategy",
        {"const": "custom"},
        needs("custom_tag", NOT_EMPTY, 'the "custom" strategy needs a "custom_tag"'),
    ),
)
_AWS = mapping(
    {
        "region*": STRING,
        **dict.fromkeys(("cpu", "memory"), integer()),
        "health_check_path": STRING,
        "ecr_role_arn?": pattern(
            r"^arn:aws:iam::\d{12}:role/[\w+=,.@-]+$", "must be of the form arn:aws:iam::ACCOUNT:role/NAME"
        ),
        **dict.fromkeys(("auto_scaling_min", "auto_scaling_max"), integer(1, 25)),
    }
)
_GCP = mapping(
    {
        "project_id*": pattern(
            "^[a-z][a-z0-9-]{4,28}[a-z0-9]$", "must be a project id: 6 to 30 lower-case letters, digits or hyphens"
        ),
        "region": STRING,
        "memory": pattern(r"^\d+(Mi|Gi)$", "must be a size such as 512Mi or 2Gi"),
        "cpu": integer(),
        "concurrency": integer(1, 1000),
        "timeout": integer(1, 3600),
        "min_instances": integer(0),
        "max_instances": integer(1),
    }
)
_AZURE = mapping(
    {
        "subscription_id*": pattern(
            "^[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$", "must be a UUID with hyphens"
        ),
        **dict.fromkeys(("resource_group*", "environment_name?", "location", "memory"), STRING),
        "cpu": number(0.25, 2) | {"multipleOf": 0.25},
        "ingress_external": BOOLEAN,
        "min_replicas": integer(0),
        "max_replicas": integer(1),
    }
)
_TARGET = mapping(
    {"provider*": choice(*CLOUDS), "aws?": _AWS, "gcp?": _GCP, "azure?": _AZURE},
    *(
        when("provider", {"const": cloud}, needs(cloud, OBJECT, f'this target needs its "{cloud}" block'))
        for cloud in CLOUDS
    ),
)
DEPLOYMENT = mapping(
    {
        "registry": _REGISTRY,
        "target": _TARGET,
        "runtime": choice("container"),
        "protocol": choice("rest", "ag-ui", "both"),
        "port": integer(1, 65535),
        **dict.fromkeys(("health_check_path", "platform"), STRING),
        "environment": map_of(STRING),
    },
    unless("type", {"required": ["registry", "target"]}),
    hints=dict.fromkeys(("type", "settings"), only_in(CONTRACT)),
)
