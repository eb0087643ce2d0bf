"""What frameworks that make a schema from a function's signature or from a type have in common."""

from __future__ import annotations

import builtins
from collections.abc import Iterable, Iterator

from deflint.api import Edit, Fix, Problem, quote
from deflint_rules.common.python.calls import call_of
from deflint_rules.common.python.defined import Class, Function, Parameter, class_of, function_of
from deflint_rules.common.python.framework import Framework
from deflint_rules.common.python.nodes import PythonNode

_STANDARD = ("typing.", "typing_extensions.", "collections.")
_MAPPINGS = ("dict", "Dict", "Mapping", "MutableMapping", "defaultdict", "DefaultDict", "OrderedDict")
_HOLDERS = (
    *("list", "List", "Sequence", "set", "Set", "frozenset", "tuple", "Tuple"),
    *("Optional", "Union", "Required", "NotRequired", *_MAPPINGS),
)
_WITH_FIELDS = ("BaseModel", "TypedDict", "NamedTuple")
_NEUTRAL_BASES = ("Generic", "ABC", "object")
_OWN_SCHEMA = ("__get_pydantic_core_schema__", "__get_pydantic_json_schema__", "__get_validators__")
_CONTEXT_NAMES = ("ctx", "wrapper", "run_context", "run_ctx", "tool_context", "context")


def _standard_name(annotation: PythonNode) -> str:
    """The last word of a built-in type's name, or of one from `typing`. Empty for any other."""
    name = annotation.name if annotation.kind == "external" else ""
    return name.rpartition(".")[2] if name.startswith(_STANDARD) or hasattr(builtins, name) else ""


def inspected(value: PythonNode) -> Function | None:
    """The project's function that a value is, unless `functools.wraps` gives it the signature and name of another."""
    function = function_of(value)
    return None if function and any(each.word == "wraps" for each in function.decorators) else function


def certain_name(tool: PythonNode, keyword: str) -> str | None:
    """That of a function, or of the tool which a call makes of one, where nothing can have changed it."""
    if call := call_of(tool):
        given = call.node[keyword]
        if given.exists and given.kind != "none":
            return given.text
        return certain_name(call.node[0], keyword) if call.node.is_complete and function_of(call.node[0]) else None
    function = inspected(tool)
    return (
        function.name if function and function.name.isidentifier() and ".__name__ =" not in function.file.text else None
    )


def is_mapping(annotation: PythonNode) -> bool:
    return _standard_name(annotation) in _MAPPINGS


def types_within(annotations: Iterable[PythonNode | None]) -> Iterator[PythonNode]:
    """Each type that is certain to be in their schema, through containers and the fields of the project's classes."""
    pending, seen = [each for each in annotations if each], set[Class]()
    for each in pending:  # The list grows as it is walked.
        yield each
        word, inner = _standard_name(each), each.parameters
        own = class_of(each) if each.kind == "class" else None
        if word in _HOLDERS:
            pending += inner
        elif word == "Annotated" and all(one.text or one.name.endswith(".Field") for one in inner[1:]):
            pending += inner[:1]
        elif own and own not in seen and _has_fields(own):
            seen.add(own)
            pending += (field.annotation for name, field in own.fields.items() if field.annotation and name[0] != "_")


def _bases(own: Class) -> set[str] | None:
    """None if its schema may be made in another way."""
    if own.is_open or any(map(own.defines, _OWN_SCHEMA)):
        return None
    return {name.rpartition(".")[2] for name in own.external_bases}.difference(_NEUTRAL_BASES)


def _has_fields(own: Class) -> bool:
    bases, marks = _bases(own), {each.word for each in own.decorators}
    return bases is not None and bases.issubset(_WITH_FIELDS) and marks <= {"dataclass"} and bool(bases or marks)


def allows_extras(annotation: PythonNode) -> bool:
    """Whether it is a Pydantic model with `extra="allow"`."""
    own = class_of(annotation) if annotation.kind == "class" else None
    if not (own and _has_fields(own)):
        return False
    settings = (
        setting
        for each in own.lineage
        for setting in (
            each.keywords.get("extra"),
            each.member("model_config")["extra"] if each.defines("model_config") else None,
            each.classes["Config"].member("extra") if "Config" in each.classes else None,
        )
    )
    return next((each.text == "allow" for each in settings if each and each.exists), False)


def plain_classes(annotations: Iterable[PythonNode | None]) -> Iterator[Problem]:
    """For the project's classes among some types of which Pydantic can make no schema."""
    for each in types_within(annotations):
        own = class_of(each) if each.kind == "class" else None
        if own and _bases(own) == set() and not any(one.decorators or one.keywords for one in own.lineage):
            message = f"no schema can be made of the plain class {quote(own.name)}"
            help = "derive it from pydantic.BaseModel, or make it a dataclass"
            yield Problem(each, message, help, related=[(own.place, "it is defined here")])


def is_context(parameter: Parameter, framework: Framework, *contexts: str) -> bool | None:
    """Whether it is annotated with one of these classes. None if it has no annotation, or that may be an alias."""
    annotation = parameter.annotation
    if annotation and _standard_name(annotation) == "Annotated" and annotation.parameters:
        annotation = annotation.parameters[0]
    if annotation is None or annotation.kind not in ("class", "external"):
        return None
    if own := class_of(annotation):
        return None if own.is_open or framework.canonical(own.base) in contexts else False
    if framework.canonical(annotation.name) in contexts:
        return True
    return False if _standard_name(annotation) else None


def late_contexts(function: Function, framework: Framework, *contexts: str) -> Iterator[Problem]:
    for parameter in function.parameters[1:]:
        if is_context(parameter, framework, *contexts):
            first = function.parameters[0].name
            help = "give the tool a bound method, or a function" if first == "self" else f"put it before {quote(first)}"
            yield Problem(parameter.place, f"the context {quote(parameter.name)} must be the first parameter", help)


def untyped_context(function: Function, context: str) -> Iterator[Problem]:
    """For a first parameter without an annotation that is named as a context is. `context` may also be plain text."""
    for first in function.parameters[:1]:
        if first.annotation is None and first.name in _CONTEXT_NAMES:
            is_read = (str(use.name).startswith(("context", "deps", "usage")) for use in function.uses_of(first.name))
            if first.name != "context" or any(is_read):
                is_imported = context in function.file.text and not first.has_default
                edit = Edit(first.place, f"{first.name}: {context}")
                fix = Fix(f"Annotate it with {context}", [edit], safe=False) if is_imported else None
                message = f"{quote(first.name)} has no annotation, so the model is asked to fill it in"
                yield Problem(first.place, message, f"write {first.name}: {context}", fix)


def returning_nothing(function: Function | None) -> Iterator[Problem]:
    """For a function that is to give a prompt and never does, unless its annotation says so."""
    if function is None or function.is_generator or any(each.kind != "none" for each in function.returns):
        return
    annotation = function.return_annotation
    if function.may_fall_through and not (annotation and annotation.kind == "none"):
        yield Problem(function.place, f"{quote(function.name)} returns nothing, so it adds no text", "return the text")
