"""The parts of an agent that google-genai defines. Its keys grow from release to release."""

from __future__ import annotations

from collections.abc import Mapping

from deflint.api import near_miss
from deflint_rules.common.shapes import (
    ANYTHING,
    BOOLEAN,
    OBJECT,
    STRING,
    STRINGS,
    Shape,
    either,
    integer,
    list_of,
    map_of,
    mapping,
    nullable,
    number,
)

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


def camel_case(key: str) -> str:
    first, *rest = key.split("_")
    return first + "".join(word.capitalize() for word in rest)


def _model(keys: Mapping[str, Shape], hints: Mapping[str, str] | None = None) -> Shape:
    """Every key is optional and may be in camelCase. That spelling is a pattern, so that it is never suggested."""
    _KNOWN.update(keys)
    shape = mapping({f"{key}?": value for key, value in keys.items()}, aliases=_ALIASES, hints=hints)
    others = {f"^{camel_case(key)}$": nullable(value) for key, value in keys.items() if "_" in key}
    return {**shape, "patternProperties": others} if others else shape


def _all(shape: Shape, *keys: str) -> dict[str, Shape]:
    return dict.fromkeys(keys, shape)


def is_mistake(key: object) -> bool:
    """Whether an unknown key is surely wrong, and not one of a newer release."""
    if not isinstance(key, str):
        return True
    return key in _KNOWN or key in _ALIASES or key in _AGENT_KEYS or near_miss(key, sorted(_KNOWN)) is not None


_PART = {
    **_all(STRING, "text", "thought_signature", "media_processing"),
    "thought": BOOLEAN,
    "file_data": _model(_all(STRING, "file_uri", "mime_type", "display_name")),
    "inline_data": _model({"data": ANYTHING, **_all(STRING, "mime_type", "display_name")}),
    **_all(OBJECT, "media_resolution", "code_execution_result", "executable_code", "function_call"),
    **_all(OBJECT, "function_response", "video_metadata", "tool_call", "tool_response", "part_metadata"),
    **_all(OBJECT, "audio_transcription", "speech_metadata", "document_metadata", "spreadsheet_metadata"),
    **_all(OBJECT, "audio_metadata", "image_metadata"),
}
_FILE = {
    **_all(STRING, "name", "display_name", "mime_type", "sha256_hash", "uri", "download_uri", "state", "source"),
    **_all(ANYTHING, "size_bytes", "create_time", "expiration_time", "update_time", "error"),
}
_CONTENT = {"parts": list_of(_model(_PART)), "role": STRING}
CONTENT = _model(_CONTENT)
ANY_CONTENT = either(
    STRING, _model({**_CONTENT, **_PART, **_FILE}), list_of(either(STRING, _model({**_PART, **_FILE})))
)

_HTTP_OPTIONS = {
    **_all(STRING, "base_url", "base_url_resource_scope", "api_version"),
    **_all(OBJECT, "client_args", "async_client_args", "extra_body"),
    "headers": map_of(STRING),
    "timeout": integer(),
    "retry_options": _model(
        {
            "attempts": integer(),
            **_all(number(), "initial_delay", "max_delay", "exp_base", "jitter"),
            "http_status_codes": list_of(integer()),
        }
    ),
}
_TOOL_CONFIG = {
    "retrieval_config": OBJECT,
    "include_server_side_tool_invocations": BOOLEAN,
    "function_calling_config": _model(
        {"mode": STRING, "allowed_function_names": STRINGS, "stream_function_call_arguments": BOOLEAN}
    ),
}
_SPEECH = {
    "voice_config": _model(
        {"prebuilt_voice_config": _model({"voice_name": STRING}), "replicated_voice_config": OBJECT, "voice": ANYTHING}
    ),
    "multi_speaker_voice_config": _model({"speaker_voice_configs": list_of(OBJECT)}),
    "language_code": STRING,
    "text_normalization": ANYTHING,
}
_IMAGE = {
    **_all(STRING, "aspect_ratio", "image_size", "person_generation", "prominent_people", "output_mime_type"),
    **_all(ANYTHING, "background", "task"),
    "output_compression_quality": integer(),
    "image_output_options": OBJECT,
}
_TRANSCRIPTION = {
    **_all(STRINGS, "language_codes", "custom_vocabulary", "adaptation_phrases"),
    **_all(OBJECT, "language_auto", "language_hints"),
    **_all(BOOLEAN, "word_timestamp", "diarization"),
    **_all(STRING, "mode", "source_text"),
}
GENERATION = _model(
    {
        **_all(number(), "temperature", "top_p", "top_k", "presence_penalty", "frequency_penalty"),
        **_all(integer(), "max_output_tokens", "candidate_count", "logprobs", "seed"),
        **_all(BOOLEAN, "response_logprobs", "audio_timestamp", "enable_enhanced_civic_answers", "store"),
        **_all(BOOLEAN, "should_return_http_response", "automatic_continuation"),
        **_all(STRING, "response_mime_type", "cached_content", "media_resolution", "service_tier"),
        "continuation_token": STRING,
        **_all(STRINGS, "stop_sequences", "response_modalities"),
        **_all(ANYTHING, "response_json_schema", "tools", "system_instruction", "response_schema"),
        "safety_settings": list_of(_model(_all(STRING, "category", "threshold", "method"))),
        "thinking_config": _model(
            {"include_thoughts": BOOLEAN, "thinking_budget": integer(), "thinking_level": STRING}
        ),
        "http_options": _model(_HTTP_OPTIONS),
        "tool_config": _model(_TOOL_CONFIG),
        "labels": map_of(STRING),
        "routing_config": _model(
            {"auto_mode": _model({"model_routing_preference": STRING}), "manual_mode": _model({"model_name": STRING})}
        ),
        "model_selection_config": _model({"feature_selection_preference": STRING}),
        "speech_config": either(STRING, _model(_SPEECH)),
        "automatic_function_calling": _model(
            {"disable": BOOLEAN, "maximum_remote_calls": integer(), "ignore_call_history": BOOLEAN}
        ),
        "image_config": _model(_IMAGE),
        "model_armor_config": _model(_all(STRING, "prompt_template_name", "response_template_name")),
        "audio_transcription_config": _model(_TRANSCRIPTION),
        "generation_output_config": _model({"output_uri_prefix": STRING}),
        "cache_control": _model({"mode": STRING}),
    },
    hints=dict.fromkeys(_AGENT_KEYS, "it is a key of the agent, so move it out one level"),
)
