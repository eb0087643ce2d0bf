"""The parts of an agent that google-genai defines. Its keys grow from release to release."""

from __future__ import annotations

from collections.abc import Mapping

from deflint.api import near_miss
from deflint_rules.common import shapes as s
from deflint_rules.common.shapes import Shape

_ALIASES = {
    **dict.fromkeys(("max_tokens", "maxTokens", "max_new_tokens", "max_completion_tokens"), "max_output_tokens"),
    "stop": "stop_sequences",
    "n": "candidate_count",
    "temp": "temperature",
    "safety": "safety_settings",
    "response_format": "response_mime_type",
    "thinking": "thinking_config",
    "budget": "thinking_budget",
    "budget_tokens": "thinking_budget",
    "level": "thinking_level",
}
_AGENT_KEYS = ("model", "instruction", "output_key", "output_schema", "sub_agents", "include_contents")
_KNOWN: set[str] = set()

_BASE_64 = {**s.STRING, "pattern": "^[A-Za-z0-9+/_-]*=*$", "x-message": "must be in base64"}


def camel_case(key: str) -> str:
    first, *rest = key.split("_")
    return first + "".join(word.capitalize() for word in rest)


def _model(keys: Mapping[str, Shape], hints: Mapping[str, str] | None = None) -> Shape:
    """A mapping whose keys are optional and may be in camelCase. That spelling is a pattern, and never suggested."""
    _KNOWN.update(keys)
    shape = s.mapping({f"{key}?": value for key, value in keys.items()}, aliases=_ALIASES, hints=hints)
    others = {f"^{camel_case(key)}$": s.nullable(value) for key, value in keys.items() if "_" in key}
    return {**shape, "patternProperties": others} if others else shape


def _all(shape: Shape, *keys: str) -> dict[str, Shape]:
    return dict.fromkeys(keys, shape)


def is_mistake(key: object) -> bool:
    """Whether an unknown key is surely wrong, and not one of a newer release."""
    if not isinstance(key, str):
        return True
    return key in _KNOWN or key in _ALIASES or key in _AGENT_KEYS or near_miss(key, sorted(_KNOWN)) is not None


_PART = {
    **_all(s.STRING, "text", "thought_signature", "media_processing"),
    "thought": s.BOOLEAN,
    "file_data": _model(_all(s.STRING, "file_uri", "mime_type", "display_name")),
    "inline_data": _model({"data": s.ANYTHING, **_all(s.STRING, "mime_type", "display_name")}),
    **_all(s.OBJECT, "media_resolution", "code_execution_result", "executable_code", "function_call"),
    **_all(s.OBJECT, "function_response", "video_metadata", "tool_call", "tool_response", "part_metadata"),
    **_all(s.OBJECT, "audio_transcription", "speech_metadata", "document_metadata", "spreadsheet_metadata"),
    **_all(s.OBJECT, "audio_metadata", "image_metadata"),
}
_FILE = {
    **_all(s.STRING, "name", "display_name", "mime_type", "sha256_hash", "uri", "download_uri", "state", "source"),
    **_all(s.ANYTHING, "size_bytes", "create_time", "expiration_time", "update_time", "error"),
}
_CONTENT = {"parts": s.list_of(_model(_PART)), "role": s.STRING}
CONTENT = _model(_CONTENT)
ANY_CONTENT = s.either(
    s.STRING, _model({**_CONTENT, **_PART, **_FILE}), s.list_of(s.either(s.STRING, _model({**_PART, **_FILE})))
)

_HTTP_OPTIONS = {
    **_all(s.STRING, "base_url", "base_url_resource_scope", "api_version"),
    **_all(s.OBJECT, "client_args", "async_client_args", "extra_body"),
    "headers": s.map_of(s.STRING),
    "timeout": s.integer(),
    "retry_options": _model(
        {
            "attempts": s.integer(),
            **_all(s.number(), "initial_delay", "max_delay", "exp_base", "jitter"),
            "http_status_codes": s.list_of(s.integer()),
        }
    ),
}
_TOOL_CONFIG = {
    "retrieval_config": s.OBJECT,
    "include_server_side_tool_invocations": s.BOOLEAN,
    "function_calling_config": _model(
        {"mode": s.STRING, "allowed_function_names": s.STRINGS, "stream_function_call_arguments": s.BOOLEAN}
    ),
}
_SPEECH = {
    "voice_config": _model(
        {
            "prebuilt_voice_config": _model({"voice_name": s.STRING}),
            "replicated_voice_config": s.OBJECT,
            "voice": s.ANYTHING,
        }
    ),
    "multi_speaker_voice_config": _model({"speaker_voice_configs": s.list_of(s.OBJECT)}),
    "language_code": s.STRING,
    "text_normalization": s.ANYTHING,
}
_IMAGE = {
    **_all(s.STRING, "aspect_ratio", "image_size", "person_generation", "prominent_people", "output_mime_type"),
    **_all(s.ANYTHING, "background", "task"),
    "output_compression_quality": s.integer(),
    "image_output_options": s.OBJECT,
}
_TRANSCRIPTION = {
    **_all(s.STRINGS, "language_codes", "custom_vocabulary", "adaptation_phrases"),
    **_all(s.OBJECT, "language_auto", "language_hints"),
    **_all(s.BOOLEAN, "word_timestamp", "diarization"),
    **_all(s.STRING, "mode", "source_text"),
}
GENERATION = _model(
    {
        **_all(s.number(), "temperature", "top_p", "top_k", "presence_penalty", "frequency_penalty"),
        **_all(s.integer(), "max_output_tokens", "candidate_count", "logprobs", "seed"),
        **_all(s.BOOLEAN, "response_logprobs", "audio_timestamp", "enable_enhanced_civic_answers", "store"),
        **_all(s.BOOLEAN, "should_return_http_response", "automatic_continuation"),
        **_all(s.STRING, "response_mime_type", "cached_content", "media_resolution", "service_tier"),
        "continuation_token": _BASE_64,
        **_all(s.STRINGS, "stop_sequences", "response_modalities"),
        **_all(s.ANYTHING, "response_json_schema", "tools", "system_instruction", "response_schema"),
        "safety_settings": s.list_of(_model(_all(s.STRING, "category", "threshold", "method"))),
        "thinking_config": _model(
            {"include_thoughts": s.BOOLEAN, "thinking_budget": s.integer(), "thinking_level": s.STRING}
        ),
        "http_options": _model(_HTTP_OPTIONS),
        "tool_config": _model(_TOOL_CONFIG),
        "labels": s.map_of(s.STRING),
        "routing_config": _model(
            {
                "auto_mode": _model({"model_routing_preference": s.STRING}),
                "manual_mode": _model({"model_name": s.STRING}),
            }
        ),
        "model_selection_config": _model({"feature_selection_preference": s.STRING}),
        "speech_config": s.either(s.STRING, _model(_SPEECH)),
        "automatic_function_calling": _model(
            {"disable": s.BOOLEAN, "maximum_remote_calls": s.integer(), "ignore_call_history": s.BOOLEAN}
        ),
        "image_config": _model(_IMAGE),
        "model_armor_config": _model(_all(s.STRING, "prompt_template_name", "response_template_name")),
        "audio_transcription_config": _model(_TRANSCRIPTION),
        "generation_output_config": _model({"output_uri_prefix": s.STRING}),
        "cache_control": _model({"mode": s.STRING}),
    },
    hints=dict.fromkeys(_AGENT_KEYS, "it is a key of the agent, so move it out one level"),
)
