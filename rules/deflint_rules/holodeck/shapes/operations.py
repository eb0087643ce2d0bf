"""Runtime 0.7: execution, the two backends, observability and deployment."""

from __future__ import annotations

from deflint_rules.common import shapes as s
from deflint_rules.common.shapes import Shape
from deflint_rules.holodeck.data.editions import CONTRACT, only_in
from deflint_rules.holodeck.shapes import unless
from deflint_rules.holodeck.shapes.model import FRACTION, NOT_EMPTY

TIMEOUTS = ("file_timeout", "llm_timeout", "download_timeout")
CLOUDS = ("aws", "gcp", "azure")


def _flags(*keys: str) -> dict[str, Shape]:
    return dict.fromkeys(keys, s.BOOLEAN)


EXECUTION = s.mapping(
    {
        **{f"{key}?": s.integer() for key in TIMEOUTS},
        **_flags("cache_enabled?", "verbose?", "quiet?"),
        "cache_dir?": s.STRING,
        "parallel_test_cases?": s.integer(1),
    },
    aliases={"cache_folder": "cache_dir", "cache_path": "cache_dir"},
)

_BACKEND = {
    "max_concurrent_sessions?": s.integer(1, 500),
    "session_memory_estimate_mib": s.integer(50, 2000),
    "effort?": s.choice("low", "medium", "high", "max"),
    "max_budget_usd?": s.number(above=0),
    "fallback_model?": s.STRING,
    "disallowed_tools?": s.STRINGS,
    "i_understand_this_is_unsafe": s.BOOLEAN,
    **dict.fromkeys(("disable_default_hooks", "disable_subprocess_env_scrub"), s.BOOLEAN | {"x-strict": True}),
}
OPENAI = s.mapping(
    {
        **_BACKEND,
        "max_turns": s.integer(1),
        "permissions?": s.mapping({"allowed_tools?": s.STRINGS, "disallowed_tools?": s.STRINGS}),
    }
)
_SUBAGENT = s.mapping(
    {
        "description*": s.TEXT,
        "prompt?": s.TEXT,
        "prompt_file?": s.STRING,
        "tools?": s.STRINGS,
        "model?": s.choice("sonnet", "opus", "haiku", "inherit"),
    }
)
CLAUDE = s.mapping(
    {
        **_BACKEND,
        "max_turns?": s.integer(1),
        "working_directory?": s.STRING,
        "allowed_tools?": s.STRINGS,
        "web_search": s.BOOLEAN,
        "permission_mode": s.choice("manual", "acceptEdits", "acceptAll"),
        "extended_thinking?": s.mapping({"enabled": s.BOOLEAN, "budget_tokens": s.integer(1000, 100000)}),
        "bash?": s.mapping({**_flags("enabled", "allow_unsafe"), "excluded_commands": s.STRINGS}),
        "file_system?": s.mapping(_flags("read", "write", "edit")),
        "setting_sources?": s.list_of(s.choice("user", "project", "local", "all")),
        "agents?": s.map_of(_SUBAGENT),
    },
    hints={"subagents": 'it was removed; declare subagents by name under "agents"'},
)

_EXPORTERS = {
    "console?": s.mapping(_flags("enabled", "pretty_print", "include_timestamps")),
    "otlp?": s.mapping(
        {
            **_flags("enabled", "insecure"),
            "endpoint": s.STRING,
            "protocol": s.choice("grpc", "http"),
            "headers": s.map_of(s.STRING),
            "timeout_ms": s.integer(1000),
            "compression?": s.STRING,
        }
    ),
    "prometheus?": s.mapping(
        {"enabled": s.BOOLEAN, "port": s.integer(1024, 65535), "host": s.STRING, "path": s.STRING}
    ),
    "azure_monitor?": s.mapping(
        {
            **_flags("enabled", "disable_offline_storage"),
            "storage_directory?": s.STRING,
            "connection_string?": s.STRING,
        },
        s.when(
            "enabled",
            {"const": True},
            s.needs("connection_string", NOT_EMPTY, 'an enabled "azure_monitor" needs a "connection_string"'),
        ),
    ),
}
OBSERVABILITY = s.mapping(
    {
        **_flags("enabled", "disable_provider_tracing"),
        "service_name?": s.STRING,
        "resource_attributes": s.map_of(s.STRING),
        "traces": s.mapping(
            {
                **_flags("enabled", "capture_content", "capture_evaluation_content"),
                "sample_rate": FRACTION,
                "redaction_patterns": s.STRINGS,
                **dict.fromkeys(("max_queue_size", "max_export_batch_size"), s.integer(1)),
                "schedule_delay_millis": s.integer(100),
            }
        ),
        "metrics": s.mapping({"enabled": s.BOOLEAN, "export_interval_ms": s.integer(1000)}),
        "logs": s.mapping(
            {
                **_flags("enabled", "include_trace_context"),
                "level": s.choice("DEBUG", "INFO", "WARNING", "ERROR", "CRITICAL"),
                "filter_namespaces": s.STRINGS,
            }
        ),
        "exporters": s.mapping(_EXPORTERS),
    }
)

_REGISTRY = s.mapping(
    {
        "url*": s.STRING,
        "repository*": s.pattern(
            "^[a-z0-9]([a-z0-9._/-]*[a-z0-9])?$", "must be lower-case letters and digits, with ._/- only between them"
        ),
        "tag_strategy": s.choice("git_sha", "git_tag", "latest", "custom"),
        "custom_tag?": s.STRING,
        "credentials_env_prefix?": s.STRING,
    },
    s.when(
        "tag_strategy",
        {"const": "custom"},
        s.needs("custom_tag", NOT_EMPTY, 'the "custom" strategy needs a "custom_tag"'),
    ),
)
_AWS = s.mapping(
    {
        "region*": s.STRING,
        **dict.fromkeys(("cpu", "memory"), s.integer()),
        "health_check_path": s.STRING,
        "ecr_role_arn?": s.pattern(
            r"^arn:aws:iam::\d{12}:role/[\w+=,.@-]+$", "must be of the form arn:aws:iam::ACCOUNT:role/NAME"
        ),
        **dict.fromkeys(("auto_scaling_min", "auto_scaling_max"), s.integer(1, 25)),
    }
)
_GCP = s.mapping(
    {
        "project_id*": s.pattern(
            "^[a-z][a-z0-9-]{4,28}[a-z0-9]$", "must be a project id: 6 to 30 lower-case letters, digits or hyphens"
        ),
        "region": s.STRING,
        "memory": s.pattern(r"^\d+(Mi|Gi)$", "must be a size such as 512Mi or 2Gi"),
        "cpu": s.integer(),
        "concurrency": s.integer(1, 1000),
        "timeout": s.integer(1, 3600),
        "min_instances": s.integer(0),
        "max_instances": s.integer(1),
    }
)
_AZURE = s.mapping(
    {
        "subscription_id*": s.pattern(
            "^[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$", "must be a UUID with hyphens"
        ),
        **dict.fromkeys(("resource_group*", "environment_name?", "location", "memory"), s.STRING),
        "cpu": s.number(0.25, 2) | {"multipleOf": 0.25},
        "ingress_external": s.BOOLEAN,
        "min_replicas": s.integer(0),
        "max_replicas": s.integer(1),
    }
)
_TARGET = s.mapping(
    {"provider*": s.choice(*CLOUDS), "aws?": _AWS, "gcp?": _GCP, "azure?": _AZURE},
    *(
        s.when("provider", {"const": cloud}, s.needs(cloud, s.OBJECT, f'this target needs its "{cloud}" block'))
        for cloud in CLOUDS
    ),
)
DEPLOYMENT = s.mapping(
    {
        "registry": _REGISTRY,
        "target": _TARGET,
        "runtime": s.choice("container"),
        "protocol": s.choice("rest", "ag-ui", "both"),
        "port": s.integer(1, 65535),
        **dict.fromkeys(("health_check_path", "platform"), s.STRING),
        "environment": s.map_of(s.STRING),
    },
    unless("type", {"required": ["registry", "target"]}),
    hints=dict.fromkeys(("type", "settings"), only_in(CONTRACT)),
)
