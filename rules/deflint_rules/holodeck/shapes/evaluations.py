"""Runtime 0.7: metrics, the optimizer and test cases."""

from __future__ import annotations

from deflint_rules.common import shapes as s
from deflint_rules.common.shapes import Shape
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
    return s.mapping({"type": s.choice(kind), **keys, "enabled": s.BOOLEAN, "fail_on_error": s.BOOLEAN})


_METRICS = {
    "standard": _metric(
        "standard",
        {
            "metric*": s.choice(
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
            "threshold?": s.number(),
            "model?": MODEL,
            **dict.fromkeys(("scale?", "timeout_ms?"), s.integer(1)),
            "retry_on_failure?": s.integer(1, 3),
            "custom_prompt?": s.TEXT,
            **dict.fromkeys(("absolute_tolerance", "relative_tolerance"), s.number(0)),
            **dict.fromkeys(_STANDARD_FLAGS, s.BOOLEAN),
            "response_path?": s.pattern(
                rf"^{_SEGMENT}(\.{_SEGMENT})*$", "must be a dotted path such as items[0].price"
            ),
        },
    ),
    "geval": _metric(
        "geval",
        {
            "name*": s.TEXT,
            "criteria*": s.TEXT,
            "evaluation_steps?": s.STRINGS,
            "evaluation_params": s.list_of(
                s.choice("input", "actual_output", "expected_output", "context", "retrieval_context"), 1
            ),
            "strict_mode": s.BOOLEAN,
            "threshold?": FRACTION,
            "model?": MODEL,
        },
    ),
    "rag": _metric(
        "rag",
        {"metric_type*": s.choice(*_RAG_METRICS), "threshold": FRACTION, "include_reason": s.BOOLEAN, "model?": MODEL},
    )
    | {"x-aliases": {"metric": "metric_type"}},
    "code": _metric(
        "code",
        {
            "grader*": s.pattern(rf"^[{_WORD}.]+:[{_WORD}]+$", "must be of the form module.path:function"),
            "threshold?": s.number(),
            "name?": s.STRING,
        },
    ),
}
_NO_BARE_NAME: Shape = {"x-help": {"type": "write a mapping, such as {type: standard, metric: bleu}"}}
_METRIC = s.tagged("type", _METRICS) | _NO_BARE_NAME


_DECIDING_KEYS = {"criteria": "geval", "metric_type": "rag", "grader": "code", "metric": "standard"}


def _by_keys() -> Shape:
    """The shape of a metric without a type, chosen by the key that only one kind has."""
    any_key = {key: s.ANYTHING for metric in _METRICS.values() for key in metric["properties"]}
    shape = s.mapping({**any_key, "type*": s.choice(*_METRICS)}) | {
        "x-depends": list(_DECIDING_KEYS),
        "x-message": {"required": 'a metric needs "metric", "criteria", "metric_type" or "grader"'},
        "x-help": {"required": "add the one that fits its kind"},
    }
    for key, kind in _DECIDING_KEYS.items():
        shape = {"if": {"required": [key]}, "then": _METRICS[kind], "else": shape}
    return shape


_CASE_METRIC: Shape = {"if": {"required": ["type"]}, "then": _METRIC, "else": _by_keys()}

_PHASE = s.mapping({"max_trials*": s.integer(1), "patience*": s.integer(1)})
_NUMERIC_AXIS = s.mapping(
    {"path*": s.TEXT, "type*": s.choice("float", "int", "categorical"), "range*": s.list_of(s.ANYTHING, 1)},
    s.when("type", s.choice("float", "int"), {"properties": {"range": {"minItems": 2, "maxItems": 2}}}),
)
_OPTIMIZER = s.mapping(
    {
        "loss*": s.map_of(s.number(above=0), 1),
        "axes": s.mapping(
            {
                "numeric": s.list_of(_NUMERIC_AXIS),
                "textual": s.list_of(s.mapping({"path*": s.TEXT, "max_chars": s.integer(1)})),
            }
        ),
        "numeric_phase": _PHASE,
        "textual_phase": _PHASE,
        "max_cycles": s.integer(1),
        "min_delta": s.number(0),
        "seed": s.integer(),
    }
)
EVALUATIONS = s.mapping({"model?": MODEL, "metrics*": s.list_of(_METRIC, 1), "optimizer?": _OPTIMIZER})

_MATCHER: Shape = {
    "if": {"type": "object", "anyOf": [{"required": ["fuzzy"]}, {"required": ["regex"]}]},
    "then": s.mapping({"fuzzy": s.STRING, "regex": s.STRING}),
}
_EXPECTED_TOOL = s.mapping(
    {
        "name*": s.TEXT,
        "count": {"if": {"const": True}, "else": s.integer(1) | {"x-strict": True}},  # To Python, true is 1.
        "args?": {"type": "object", "additionalProperties": _MATCHER},
    }
)
_FILE = s.mapping(
    {
        **dict.fromkeys(("path?", "url?", "description?", "sheet?", "range?"), s.STRING),
        "type*": s.choice("image", "pdf", "text", "excel", "word", "powerpoint", "csv"),
        "pages?": s.list_of(s.integer(1)),
        "cache?": s.BOOLEAN,
    }
)
_EXCHANGE = {
    "ground_truth?": s.TEXT,
    "expected_tools?": s.list_of(s.either(s.STRING, _EXPECTED_TOOL)),
    "files?": s.list_of(_FILE, most=10),
    "retrieval_context?": s.STRINGS,
    "evaluations?": s.list_of(_CASE_METRIC),
}
_ALIASES = {
    **dict.fromkeys(("expected_output", "expected", "expected_answer", "answer"), "ground_truth"),
    **dict.fromkeys(("prompt", "query", "question"), "input"),
    "tools": "expected_tools",
    "metrics": "evaluations",
    "context": "retrieval_context",
}
_TURN = s.mapping({"input*": s.TEXT, **_EXCHANGE, "turn_config?": FREE_MAPPING}, aliases=_ALIASES)
TEST_CASES = s.list_of(
    s.mapping({"name?": s.TEXT, "input?": s.TEXT, **_EXCHANGE, "turns?": s.list_of(_TURN, 1)}, aliases=_ALIASES),
    most=1000,
)
