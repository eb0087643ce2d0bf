"""Runtime 0.7: metrics, the optimizer and test cases."""

from __future__ import annotations

from deflint_rules.common.shapes import (
    ANYTHING,
    BOOLEAN,
    STRING,
    STRINGS,
    TEXT,
    Shape,
    choice,
    either,
    integer,
    list_of,
    map_of,
    mapping,
    number,
    pattern,
    tagged,
    when,
)
from deflint_rules.holodeck.shapes.model import FRACTION, FREE_MAPPING, MODEL

_WORD = r"\p{L}\p{N}_"
_SEGMENT = rf"[A-Za-z_][{_WORD}-]*(\[[0-9]+\])*"
_RAG_METRICS = ("faithfulness", "answer_relevancy", "contextual_relevancy", "contextual_precision", "contextual_recall")
_STANDARD_FLAGS = (
    "case_insensitive",
    "strip_whitespace",
    "strip_punctuation",
    "accept_percent",
    "accept_thousands_separators",
)


def _metric(kind: str, keys: dict[str, Shape]) -> Shape:
    return mapping({"type": choice(kind), **keys, "enabled": BOOLEAN, "fail_on_error": BOOLEAN})


_METRICS = {
    "standard": _metric(
        "standard",
        {
            "metric*": choice(
                *(
                    "groundedness",
                    "relevance",
                    "coherence",
                    "fluency",
                    "bleu",
                    "rouge",
                    "meteor",
                    "equality",
                    "numeric",
                ),
                hints={name: f'write "type: rag" and "metric_type: {name}"' for name in _RAG_METRICS},
            ),
            "threshold?": number(),
            "model?": MODEL,
            **dict.fromkeys(("scale?", "timeout_ms?"), integer(1)),
            "retry_on_failure?": integer(1, 3),
            "custom_prompt?": TEXT,
            **dict.fromkeys(("absolute_tolerance", "relative_tolerance"), number(0)),
            **dict.fromkeys(_STANDARD_FLAGS, BOOLEAN),
            "response_path?": pattern(rf"^{_SEGMENT}(\.{_SEGMENT})*$", "must be a dotted path such as items[0].price"),
        },
    ),
    "geval": _metric(
        "geval",
        {
            "name*": TEXT,
            "criteria*": TEXT,
            "evaluation_steps?": STRINGS,
            "evaluation_params": list_of(
                choice("input", "actual_output", "expected_output", "context", "retrieval_context"), 1
            ),
            "strict_mode": BOOLEAN,
            "threshold?": FRACTION,
            "model?": MODEL,
        },
    ),
    "rag": _metric(
        "rag",
        {
            "metric_type*": choice(*_RAG_METRICS),
            "threshold": FRACTION,
            "include_reason": BOOLEAN,
            "model?": MODEL,
        },
    )
    | {"x-aliases": {"metric": "metric_type"}},
    "code": _metric(
        "code",
        {
            "grader*": pattern(rf"^[{_WORD}.]+:[{_WORD}]+$", "must be of the form module.path:function"),
            "threshold?": number(),
            "name?": STRING,
        },
    ),
}
_NO_BARE_NAME: Shape = {"x-help": {"type": "write a mapping, such as {type: standard, metric: bleu}"}}
_METRIC = tagged("type", _METRICS) | _NO_BARE_NAME


_DECIDING_KEYS = {"criteria": "geval", "metric_type": "rag", "grader": "code", "metric": "standard"}


def _by_keys() -> Shape:
    """Without a type, the key that only one kind of metric has decides."""
    any_key = {key: ANYTHING for metric in _METRICS.values() for key in metric["properties"]}
    shape = mapping({**any_key, "type*": choice(*_METRICS)}) | {
        "x-depends": list(_DECIDING_KEYS),
        "x-message": {"required": 'a metric needs "metric", "criteria", "metric_type" or "grader"'},
        "x-help": {"required": "add the one that fits its kind"},
    }
    for key, kind in _DECIDING_KEYS.items():
        shape = {"if": {"required": [key]}, "then": _METRICS[kind], "else": shape}
    return shape


_CASE_METRIC: Shape = {"if": {"required": ["type"]}, "then": _METRIC, "else": _by_keys()}

_PHASE = mapping({"max_trials*": integer(1), "patience*": integer(1)})
_NUMERIC_AXIS = mapping(
    {"path*": TEXT, "type*": choice("float", "int", "categorical"), "range*": list_of(ANYTHING, 1)},
    when("type", choice("float", "int"), {"properties": {"range": {"minItems": 2, "maxItems": 2}}}),
)
_OPTIMIZER = mapping(
    {
        "loss*": map_of(number(above=0), 1),
        "axes": mapping(
            {"numeric": list_of(_NUMERIC_AXIS), "textual": list_of(mapping({"path*": TEXT, "max_chars": integer(1)}))}
        ),
        "numeric_phase": _PHASE,
        "textual_phase": _PHASE,
        "max_cycles": integer(1),
        "min_delta": number(0),
        "seed": integer(),
    }
)
EVALUATIONS = mapping({"model?": MODEL, "metrics*": list_of(_METRIC, 1), "optimizer?": _OPTIMIZER})

_MATCHER: Shape = {
    "if": {"type": "object", "anyOf": [{"required": ["fuzzy"]}, {"required": ["regex"]}]},
    "then": mapping({"fuzzy": STRING, "regex": STRING}),
}
_EXPECTED_TOOL = mapping(
    {
        "name*": TEXT,
        "count": {"if": {"const": True}, "else": integer(1) | {"x-strict": True}},  # To Python, true is 1.
        "args?": {"type": "object", "additionalProperties": _MATCHER},
    }
)
_FILE = mapping(
    {
        **dict.fromkeys(("path?", "url?", "description?", "sheet?", "range?"), STRING),
        "type*": choice("image", "pdf", "text", "excel", "word", "powerpoint", "csv"),
        "pages?": list_of(integer(1)),
        "cache?": BOOLEAN,
    }
)
_EXCHANGE = {
    "ground_truth?": TEXT,
    "expected_tools?": list_of(either(STRING, _EXPECTED_TOOL)),
    "files?": list_of(_FILE, most=10),
    "retrieval_context?": STRINGS,
    "evaluations?": list_of(_CASE_METRIC),
}
_ALIASES = {
    **dict.fromkeys(("expected_output", "expected", "expected_answer", "answer"), "ground_truth"),
    **dict.fromkeys(("prompt", "query", "question"), "input"),
    "tools": "expected_tools",
    "metrics": "evaluations",
    "context": "retrieval_context",
}
_TURN = mapping({"input*": TEXT, **_EXCHANGE, "turn_config?": FREE_MAPPING}, aliases=_ALIASES)
TEST_CASES = list_of(
    mapping({"name?": TEXT, "input?": TEXT, **_EXCHANGE, "turns?": list_of(_TURN, 1)}, aliases=_ALIASES), most=1000
)
