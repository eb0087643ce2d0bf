"""What an unquoted YAML scalar means under each version."""

from __future__ import annotations

import re

# Private-use characters stand in for a placeholder's braces, which YAML would take for a mapping.
OPEN, CLOSE = "\ue000", "\ue001"
_HIDE = str.maketrans("{}", OPEN + CLOSE)
_REVEAL = str.maketrans(OPEN + CLOSE, "{}")
_NULLS = dict.fromkeys(("", "~", "null", "Null", "NULL"))
_WORDS_1_2: dict[str, object] = {
    **_NULLS,
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}
_WORDS_1_1 = {
    **_WORDS_1_2,
    **dict.fromkeys(("yes", "Yes", "YES", "on", "On", "ON"), True),
    **dict.fromkeys(("no", "No", "NO", "off", "Off", "OFF"), False),
}
_NUMBER_STARTS = frozenset("0123456789+-.")
_SIMPLE_NUMBER = re.compile(r"(?:0|[1-9][0-9]{0,17})(\.[0-9]+)?")


def hide(placeholders: str, text: str) -> str:
    return re.sub(placeholders, lambda match: match[0].translate(_HIDE), text)


def reveal(text: str) -> str:
    return text.translate(_REVEAL)


def resolve_1_1(text: str) -> object:
    """A plain scalar's value. Raises ValueError for what PyYAML takes for a number or date and cannot build."""
    if text[:1] not in _NUMBER_STARTS:
        return _WORDS_1_1.get(text, text)
    if simple := _SIMPLE_NUMBER.fullmatch(text):
        return float(text) if simple[1] else int(text)
    import yaml

    for tag, pattern in yaml.SafeLoader.yaml_implicit_resolvers.get(text[0], ()):
        if pattern.match(text):
            return construct(tag, text)
    return text


def resolve_1_2(text: str) -> object:
    """The core schema."""
    if text[:1] not in _NUMBER_STARTS:
        return _WORDS_1_2.get(text, text)
    if re.fullmatch(r"[-+]?[0-9]+", text):
        return int(text)
    if re.fullmatch(r"0o[0-7]+|0x[0-9a-fA-F]+", text):
        return int(text, 0)
    if re.fullmatch(r"[-+]?(?:\.[0-9]+|[0-9]+(?:\.[0-9]*)?)(?:[eE][-+]?[0-9]+)?", text):
        return float(text)
    if re.fullmatch(r"[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN)", text):
        return float(text.replace(".", ""))
    return text


def construct(tag: str, text: str) -> object:
    """The value of a scalar with a standard tag. Raises ValueError if the text does not fit the tag."""
    import yaml

    if len(text) > 4000 and not tag.endswith(":str"):
        raise ValueError("it is too long")
    try:
        return yaml.constructor.SafeConstructor().construct_object(yaml.ScalarNode(tag, text))
    except (LookupError, AttributeError, OverflowError, yaml.YAMLError):
        raise ValueError(f"it is not a valid {tag.rpartition(':')[2]}") from None
