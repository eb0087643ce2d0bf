"""What one module's source binds. Where that cannot be told for certain, the outline says so or allows more."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

_Def = ast.FunctionDef | ast.AsyncFunctionDef
Extras = Literal["refused", "dropped", "taken", "inherited"]
_BINDS_UNSEEN = re.compile(
    r"sys\.modules\[(f?[\"']|__).*\] =|sys\.modules\.setdefault|sys\.meta_path|globals\(\)(\[|\.update)"
)
_FILLS_IN = re.compile(r'for (\w+) in (\w+):\s+globals\(\)\[\1\]|globals\(\)\["(\w+)"\]')


class Parameter(NamedTuple):
    name: str
    annotation: str
    is_required: bool = False
    by_position: bool = False
    names: tuple[str, ...] = ()
    """The keywords that give it."""


class Function(NamedTuple):
    parameters: tuple[Parameter, ...]
    more_positional: bool
    extras: Extras
    words: frozenset[str]
    """The keys that it may read from a mapping of keywords."""
    helpers: frozenset[str]
    """The functions to which it gives that mapping."""
    decorators: tuple[str, ...]


class Class(NamedTuple):
    bases: tuple[str, ...]
    decorators: tuple[str, ...]
    settings: dict[str, str]
    """Its keywords, its decorators' and Pydantic's `model_config`, as source."""
    fields: dict[str, Parameter]
    methods: dict[str, Function]
    members: frozenset[str]


class Import(NamedTuple):
    module: str
    """As written, with any leading dots."""
    name: str = ""


class Value(NamedTuple):
    source: str


Binding = Function | Class | Import | Value


@dataclass
class Outline:
    names: dict[str, Binding] = field(default_factory=dict)
    hints: dict[str, Binding] = field(default_factory=dict)
    """What is imported only for type checkers, or inside `__getattr__`."""
    stars: list[str] = field(default_factory=list)
    exports: set[str] = field(default_factory=set)
    lazy: set[str] = field(default_factory=set)
    is_open: bool = False


def outline(source: str) -> Outline:
    found = Outline()
    try:
        tree = ast.parse(source)
    except SyntaxError:  # A template, or a newer Python.
        return Outline(is_open=True)
    statements = list(_flattened(tree.body))
    for statement, is_hint in statements:
        _bind(statement, found.hints if is_hint else found.names, found)
    values = {name: value for statement, _ in statements for name, value in _assigned(statement)}
    getters = [each for each, _ in statements if isinstance(each, _Def) and each.name == "__getattr__"]
    for getter in getters:
        source = source.replace(ast.get_source_segment(source, getter) or "", "")
        found.is_open |= not _read_getter(getter, values, found)
        for each in (each for each in ast.walk(getter) if isinstance(each, ast.ImportFrom)):
            _bind(each, found.hints, found)
    if made := values.get("__getattr__"):
        keys = _keys(made.args[-1], values) if isinstance(made, ast.Call) and made.args else None
        found.is_open |= keys is None
        found.lazy |= set() if "removed_names" in ast.unparse(made) else keys or set()
    if "__getattr__" in found.names and (found.is_open or not (getters or made)):
        found.is_open = True
        found.lazy |= found.exports
    if _BINDS_UNSEEN.search(source):
        found.is_open |= not _only_fills_in(source, values)
    return found


def _only_fills_in(source: str, values: dict[str, ast.expr]) -> bool:
    """Whether `globals()` is given only names that the module has already, as a put-off import does."""
    for loop in _FILLS_IN.finditer(source):
        names = _keys(ast.Name(loop[2]), values) if loop[2] else {loop[3]}
        source = source.replace(loop[0], "") if names and names <= values.keys() else source
    return not _BINDS_UNSEEN.search(source)


def _flattened(body: list[ast.stmt], is_hint: bool = False) -> Iterator[tuple[ast.stmt, bool]]:
    """Each statement of a scope, and whether only type checkers see it. A fallback comes before what it stands for."""
    for statement in body:
        yield statement, is_hint
        if isinstance(statement, ast.If):
            test = re.fullmatch(r"(not )?(\w+\.)?TYPE_CHECKING", ast.unparse(statement.test))
            yield from _flattened(statement.orelse, is_hint or bool(test and test[1]))
            yield from _flattened(statement.body, is_hint or bool(test and not test[1]))
        elif isinstance(statement, ast.Try):
            fallbacks = [each for handler in statement.handlers for each in handler.body]
            yield from _flattened([*fallbacks, *statement.body, *statement.orelse, *statement.finalbody], is_hint)
        elif isinstance(statement, ast.With | ast.For | ast.While):
            yield from _flattened(statement.body, is_hint)


def _assigned(statement: ast.stmt) -> Iterator[tuple[str, ast.expr]]:
    if isinstance(statement, ast.Assign | ast.AnnAssign | ast.AugAssign) and statement.value:
        for target in statement.targets if isinstance(statement, ast.Assign) else [statement.target]:
            parts = target.elts if isinstance(target, ast.Tuple) else [target]
            yield from ((part.id, statement.value) for part in parts if isinstance(part, ast.Name))


def _bind(statement: ast.stmt, names: dict[str, Binding], found: Outline) -> None:
    if isinstance(statement, ast.Import):
        for alias in statement.names:
            top = alias.name.partition(".")[0]
            names[alias.asname or top] = Import(alias.name if alias.asname else top)
    elif isinstance(statement, ast.ImportFrom):
        module = "." * statement.level + (statement.module or "")
        found.stars += [module for alias in statement.names if alias.name == "*"]
        names |= {each.asname or each.name: Import(module, each.name) for each in statement.names if each.name != "*"}
    elif isinstance(statement, _Def):
        names[statement.name] = _function(statement, names.get(statement.name))
    elif isinstance(statement, ast.ClassDef):
        names[statement.name] = _class(statement)
    elif isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Call):
        found.exports |= _words(statement) if _dotted(statement.value.func).startswith("__all__.") else set()
    for name, value in _assigned(statement):
        found.exports |= _words(value) if name == "__all__" else set()
        if not isinstance(names.get(name), Class | Function):  # `f = wrap(f)` stays what it was.
            names[name] = Value(ast.unparse(value) if _is_type_or_constant(value) else "...")


def _is_type_or_constant(value: ast.expr) -> bool:
    is_short = (value.end_lineno or 0) - value.lineno < 30 and not isinstance(value, ast.JoinedStr)
    return is_short and not isinstance(value, ast.Call | ast.Dict)


def _read_getter(getter: _Def, values: dict[str, ast.expr], found: Outline) -> bool:
    """Note the names that a module's `__getattr__` gives. False if it may give others."""
    asked = getter.args.args[0].arg

    def tested(test: ast.expr, operators: tuple[type, ...]) -> set[str] | None:
        match test:
            case ast.Compare(ast.Name(name), [operator], [choices]) if name == asked and type(operator) in operators:
                return _keys(choices, values)
        return None

    is_closed = True
    for statement in getter.body:
        branch, choices = [statement], []
        while len(branch) == 1 and isinstance(choice := branch[0], ast.If):
            refused = tested(choice.test, (ast.NotIn, ast.NotEq))
            if refused is not None and isinstance(choice.body[-1], ast.Raise):
                found.lazy |= refused
                return is_closed
            choices.append(given := tested(choice.test, (ast.In, ast.Eq)))
            if _returns(choice.body):
                found.lazy |= given or set()
                is_closed &= given is not None
            branch = choice.orelse
        if branch and isinstance(branch[-1], ast.Raise) and None not in choices:
            found.lazy.update(*filter(None, choices))
            return is_closed
        is_closed &= not _returns(branch)
    return is_closed


def _returns(body: list[ast.stmt]) -> bool:
    return any(isinstance(node, ast.Return) for statement in body for node in ast.walk(statement))


def _keys(node: ast.expr, values: dict[str, ast.expr]) -> set[str] | None:
    """The texts of a literal, or its keys. None unless they are all in sight."""
    node = values.get(node.id, node) if isinstance(node, ast.Name) else node
    node = node.args[0] if isinstance(node, ast.Call) and _dotted(node.func) == "frozenset" and node.args else node
    items = node.keys if isinstance(node, ast.Dict) else getattr(node, "elts", [node])
    texts = [str(item.value) for item in items if isinstance(item, ast.Constant)]
    return set(texts) if len(texts) == len(items) else None


def _words(node: ast.AST) -> set[str]:
    texts = (each.value for each in ast.walk(node) if isinstance(each, ast.Constant))
    return {text for text in texts if isinstance(text, str) and text.isidentifier()}


def _dotted(node: ast.expr) -> str:
    """Without arguments and subscripts."""
    if isinstance(node, ast.Call | ast.Subscript):
        return _dotted(node.func if isinstance(node, ast.Call) else node.value)
    return f"{_dotted(node.value)}.{node.attr}" if isinstance(node, ast.Attribute) else getattr(node, "id", "?")


def _function(node: _Def, earlier: Binding | None = None) -> Function:
    arguments = node.args
    ordered = [*arguments.posonlyargs, *arguments.args]
    defaults = [*[None] * (len(ordered) - len(arguments.defaults)), *arguments.defaults, *arguments.kw_defaults]
    parameters = tuple(
        Parameter(
            each.arg,
            ast.unparse(each.annotation) if each.annotation and _is_public(node.name) else "",
            is_required=default is None,
            by_position=each in ordered,
            names=() if each in arguments.posonlyargs else (each.arg,),
        )
        for each, default in zip([*ordered, *arguments.kwonlyargs], defaults, strict=True)
    )
    decorators = tuple(_dotted(each).rpartition(".")[2] for each in node.decorator_list)
    extras, words, helpers = _use_of_extras(node, arguments.kwarg.arg) if arguments.kwarg else ("refused", set(), set())
    is_early = any(re.search(r"_validator\(.*(before|wrap|pre=True)", ast.unparse(d)) for d in node.decorator_list)
    if (is_early and "field_validator" not in decorators) or any("kwargs" in each.arg for each in ordered):
        words |= {word for statement in node.body for word in _keys_read(statement)}
    if isinstance(earlier, Function) and (arguments.kwarg or "overload" in decorators):
        words |= {*earlier.words, *(name for each in earlier.parameters for name in each.names)}
    return Function(parameters, bool(arguments.vararg), extras, frozenset(words), frozenset(helpers), decorators)


def _is_public(name: str) -> bool:
    return name == "__init__" or not name.startswith("_")


def _keys_read(statement: ast.stmt) -> set[str]:
    words: set[str] = set()
    for node in ast.walk(statement):
        match node:
            case ast.Call(ast.Attribute(attr="pop" | "get" | "setdefault"), [key, *_]) | ast.Subscript(slice=key):
                words |= _words(key)
            case ast.Compare(key, [ast.In() | ast.NotIn()]) | ast.For(iter=key):
                words |= _words(key)
    return words


def _use_of_extras(node: _Def, name: str) -> tuple[Extras, set[str], set[str]]:
    """What a function does with its `**name`."""
    words: set[str] = set()
    helpers: set[str] = set()
    unexplained, extras = 0, set()
    for each in ast.walk(node):
        match each:
            case ast.Name(found) if found == name:
                unexplained += 1
            case (
                ast.Call(ast.Attribute(ast.Name(found), "pop" | "get" | "setdefault"), [ast.Constant(str(key)), *_])
                | ast.Subscript(ast.Name(found), ast.Constant(str(key)))
                | ast.Compare(ast.Constant(str(key)), [ast.In() | ast.NotIn()], [ast.Name(found)])
            ) if found == name:
                words.add(key)
                unexplained -= 1
            case ast.If(test, [ast.Raise()]) if ast.unparse(test) in (name, f"len({name}) > 0"):
                extras.add("refused")
            case ast.Call(called, [ast.Name(found), *_]) if found == name:
                helpers.add(_dotted(called))
            case ast.Call(called, _, [*_, ast.keyword(None, ast.Name(found))]) if found == name:
                extras.add("inherited" if _dotted(called) == "super.__init__" else "taken")
    if "refused" in extras or any(helper.endswith("validate_empty_kwargs") for helper in helpers):
        return "refused", words, helpers
    if extras == {"inherited"} and unexplained == 1:
        return "inherited", words, helpers
    return "taken" if unexplained else "dropped", words, helpers


def _class(node: ast.ClassDef) -> Class:
    keywords = [*node.keywords, *(each for called in node.decorator_list for each in getattr(called, "keywords", ()))]
    settings = {each.arg or "": ast.unparse(each.value) for each in keywords}
    fields: dict[str, Parameter] = {}
    methods: dict[str, Function] = {}
    members: set[str] = set()
    by_position = settings.get("kw_only") != "True"
    for statement, is_hint in _flattened(node.body):
        if is_hint and getattr(statement, "name", "") == "__init__":
            continue
        members |= {name for name, _ in _assigned(statement)}
        settings |= _pydantic_settings(statement)
        if isinstance(statement, _Def | ast.ClassDef):
            members.add(statement.name)
        if isinstance(statement, _Def):
            methods[statement.name] = _function(statement, methods.get(statement.name))
        if isinstance(statement, _Def) and statement.name in ("__init__", "__post_init__", "model_post_init"):
            stored = (each for each in ast.walk(statement) if isinstance(each, ast.Attribute))
            members |= {each.attr for each in stored if isinstance(each.ctx, ast.Store)}
        elif isinstance(statement, ast.AnnAssign) and isinstance(statement.target, ast.Name):
            name, annotation = statement.target.id, ast.unparse(statement.annotation)
            members.add(name)
            by_position &= not annotation.endswith("KW_ONLY")
            if name != "model_config" and not re.search(r"ClassVar|KW_ONLY", annotation):
                fields[name] = _field(name, statement, by_position)
    decorators = tuple(_dotted(each).rpartition(".")[2] for each in node.decorator_list)
    return Class(tuple(map(_dotted, node.bases)), decorators, settings, fields, methods, frozenset(members))


def _pydantic_settings(statement: ast.stmt) -> dict[str, str]:
    if isinstance(statement, ast.ClassDef) and statement.name == "Config":
        return {name: ast.unparse(value) for each in statement.body for name, value in _assigned(each)}
    match dict(_assigned(statement)).get("model_config"):
        case ast.Call(keywords=keywords):
            return {each.arg or "": ast.unparse(each.value) for each in keywords}
        case ast.Dict(keys, values):
            return {getattr(key, "value", ""): ast.unparse(value) for key, value in zip(keys, values, strict=True)}
    return {}


def _field(name: str, statement: ast.AnnAssign, by_position: bool) -> Parameter:
    """Of a dataclass or a Pydantic model. Its `Field(...)` may be its value or stand in `Annotated`."""
    calls = [each for each in (statement.value, *ast.walk(statement.annotation)) if isinstance(each, ast.Call)]
    calls = [call for call in calls if _dotted(call.func).lower().endswith("field")]
    options = {each.arg: each.value for call in calls for each in call.keywords}
    defaults = [*(each for call in calls for each in call.args), options.get("default"), options.get("default_factory")]
    defaults += [statement.value] if statement.value not in calls else []
    aliases = {word for key in ("alias", "validation_alias") if key in options for word in _words(options[key])}
    flags = {key: ast.unparse(options[key]) for key in ("init", "kw_only") if key in options}
    is_given = flags.get("init") != "False"
    return Parameter(
        name,
        ast.unparse(statement.annotation),
        is_required=is_given and not aliases and all(not d or getattr(d, "value", None) is ... for d in defaults),
        by_position=is_given and by_position and flags.get("kw_only") != "True",
        names=(name, *sorted(aliases)) if is_given else (),
    )
