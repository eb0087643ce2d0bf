"""The checks that every framework's calls need: keywords, kinds of value, and functions that will be called."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from deflint.api import ERROR, WARNING, Edit, File, Fix, Problem, join_words, quote, rename_key, suggest
from deflint_rules.common.doubt import as_warning
from deflint_rules.common.guesses import unknown_name
from deflint_rules.common.python.calls import Call, Use
from deflint_rules.common.python.defined import Class, class_called, class_of, decorated_by, function_of
from deflint_rules.common.python.framework import Framework, Made
from deflint_rules.common.python.nodes import PythonNode, possible_nodes
from deflint_rules.common.python.offered import doubt_about, history_of
from deflint_rules.common.python.releases import Presence, Signature, Table
from deflint_rules.common.requirements import Release, unless_newer


def keyword_problems(
    call: Call,
    framework: Framework,
    *,
    name: str = "",
    hints: Mapping[str, str] | None = None,
    supplied: Collection[str] | None = (),
    extras: str = "",
    required: Collection[str] = (),
) -> Iterator[Problem]:
    """Those tagged `unknown-key` and `missing-key`, by the table of the project's release.

    `name` is what to look up, for a method at the end of a chain. `hints` maps a wrong keyword to the right one, or to
    a help text. `supplied` are the keys that come from elsewhere, or None if any may. `extras` overrides the table's,
    and `required` adds what a validator asks for.
    """
    name, own = name or call.name, class_called(call)
    table = framework.table_of(name)
    release = table and table.release(call.file)
    signature = table and release and table.signature(name, release)
    if not (table and release and signature) or (
        own and (own.is_open or own.defines("model_config") or own.defines("Config"))
    ):
        return
    if own and call.word != "__init__" and own.defines("__init__"):  # That makes the call, with what it chooses.
        return
    if extras or required:
        signature = signature._replace(extras=extras or signature.extras, required=signature.required.union(required))
    if own:
        fields = own.fields
        defaults = {key for key, field in fields.items() if field.default}
        signature = signature._replace(
            keywords=signature.keywords.union(fields), required=signature.required - defaults
        )
    node, title = (
        call.bind(*signature.positional),
        (name if call.word == "__init__" else f".{call.word}").rpartition(".")[2],
    )
    given = [each for each in node.entries() if each.is_certain]
    lacking = (
        []
        if supplied is None or not node.is_complete
        else [key for key in sorted(signature.required) if key not in node and key not in supplied]
    )
    for entry in given:
        if isinstance(entry.key, int) and not signature.more_positional and not own:
            count = len(signature.positional)
            message = (
                f"{title} takes {f'only {count}' if count else 'no'} positional argument{'' if count == 1 else 's'}"
            )
            yield Problem(entry.written, message, "give it by keyword", tag="unknown-key", because=[call.file])
            return
        if isinstance(entry.key, str) and entry.key not in signature.keywords and entry.key not in signature.positional:
            problem = _unknown(entry.written, node, title, signature, (hints or {}).get(entry.key, ""), lacking)
            yield from _by_release(problem, table, name, release, signature)
            named = (key for key in lacking if key == problem.meant or f" {key}=" in problem.help)
            lacking = lacking if signature.extras == "taken" else sorted(set(lacking).difference(named))
    for key in lacking:
        help, because = f"add {key}=...", [call.file, *release.files]
        yield Problem(node, f"{title} needs {quote(key)}", help, tag="missing-key", subject=key, because=because)


class Helper(Made):
    """A call that makes something for an agent, such as its middleware. Only its keywords are judged."""

    kind = "instance"

    def shape_problems(self) -> Iterator[Problem]:
        # The table cannot tell that a named tuple refuses other keywords.
        name = self.framework.canonical(self.call.name)
        table = self.framework.table_of(name)
        extras = "refused" if table and table.derives(name, "typing.NamedTuple") else ""
        for problem in () if class_called(self.call) else keyword_problems(self.call, self.framework, extras=extras):
            if problem.subject or not decorated_by(self.call):  # A decorator's function counts as an argument.
                yield problem._replace(level=problem.level or ERROR)


def key_problems(
    settings: PythonNode, framework: Framework, name: str, *, extras: str, is_legal: Callable[[str], bool] | None = None
) -> Iterator[Problem]:
    """As `keyword_problems`, for the keys of a mapping that stands for a call of a class, or of such a call."""
    table, given = framework.table_of(name), settings.arguments
    release = table and table.release(settings.entry.module.file)
    if table and release and (signature := table.signature(name, release)):
        signature = signature._replace(extras=extras)
        for entry in given.entries():
            if (
                isinstance(entry.key, str)
                and entry.key not in signature.keywords
                and not (is_legal and is_legal(entry.key))
            ):
                problem = _unknown(entry.written, given, name.rpartition(".")[2], signature, "", ())
                yield from _by_release(problem, table, name, release, signature)


def undeclared_problems(
    file: File, framework: Framework, base: str, own: Class | None, uses: Iterable[Use], noun: str = "an agent"
) -> Iterator[Problem]:
    """For each attribute that is assigned on an instance of a Pydantic model, and is none of its fields."""
    table = framework.table_of(base)
    release = table and table.release(file)
    signature = table and release and table.signature(base, release)
    is_lax = own and (
        own.is_open or len(own.external_bases) > 1 or any(map(own.defines, ("model_config", "Config", "__setattr__")))
    )
    if is_lax or not (release and signature) or signature.positional or signature.extras == "taken":
        return
    for use in (each for each in uses if each.how == "set" and each.is_certain and not each.is_inside):
        name = str(use.name)
        if (
            name.isidentifier()
            and name[0] != "_"
            and name not in signature.keywords
            and not (own and own.defines(name))
        ):
            help = f"declare it in the class, or call it {quote(f'_{name}')}" if own else "keep it elsewhere"
            problem = Problem(use.node.key_place, f"{noun} has no field {quote(name)}", help, subject=name)
            problem = unknown_name(problem, sorted(signature.keywords), name=name, is_legal=True)._replace(fix=None)
            yield from filter(None, [framework.judged(unless_newer(problem, release), use)])


def _unknown(
    entry: PythonNode, node: PythonNode, title: str, signature: Signature, hint: str, lacking: Sequence[str]
) -> Problem:
    key, free = str(entry.key), [each for each in sorted(signature.keywords) if each not in node]
    free.sort(key=lambda each: each.islower() != key.islower())  # Some have a twin in camelCase.
    guess = None if hint else suggest(key, lacking) or suggest(key, free)
    meant = guess.word if guess else hint if hint in free else None
    is_refused = signature.extras == "refused" or meant in lacking
    message = f"{title} has no keyword {quote(key)}" if is_refused else f"{title} ignores the keyword {quote(key)}"
    return Problem(
        entry.key_place,
        message,
        f"did you mean {quote(meant)}?" if meant else hint if " " in hint else "remove it",
        rename_key(entry, meant, safe=bool(guess and guess.certain)) if meant else None,
        level=None if is_refused else WARNING,
        tag="unknown-key",
        subject=key,
        meant=meant,
    )


def _by_release(problem: Problem, table: Table, name: str, release: Release, signature: Signature) -> Iterator[Problem]:
    answer = table.has_keyword(name, str(problem.subject), release)
    if signature.extras == "taken" or answer.presence in (Presence.PRESENT, Presence.UNLISTED):
        return
    problem = problem._replace(because=[problem.at.document.file, *release.files])
    history = history_of(answer, release)
    if answer.since:
        problem = problem._replace(help=f"{history}: upgrade, or remove it", fix=None, meant=None)
    elif answer.last:
        if problem.meant and str(problem.subject).endswith(f"_{problem.meant}"):  # `memory_config` was no `config`.
            problem = problem._replace(help="remove it", fix=None, meant=None)
        problem = problem._replace(help=f"{problem.help} ({history})")
    if not release.is_newer and problem.level is None and (doubt := doubt_about(answer, release)):
        problem = as_warning(problem, doubt)
    yield unless_newer(problem, release)


class Takes(NamedTuple):
    """What may be given for a keyword, or stand in its list."""

    noun: str
    """For a message: `a tool`."""
    kinds: str = ""
    """The kinds of `PythonNode` that pass, apart from instances, with spaces between."""
    classes: Sequence[str] | None = ()
    """The canonical classes whose instances pass. None lets any instance pass."""
    refused: Sequence[str] = ()
    """How the names of other packages' classes and decorators start whose instances certainly do not."""
    items: Takes | None = None
    help: str = ""


TEXT = Takes("text", "text")


def list_of(items: Takes, kinds: str = "list tuple set") -> Takes:
    return Takes("a list", kinds, items=items)


def fits(value: PythonNode, takes: Takes, framework: Framework) -> bool:
    """False only if it certainly does not."""
    kinds = takes.kinds.split()
    if not value.exists or value.kind in ("unknown", *kinds):
        return True
    classes, own = framework.classes_of(value), class_of(value)
    if own and any(base.startswith("enum.") for base in own.external_bases):
        return True  # The reader takes `Choice["A"]` for the class.
    if value.kind == "external":
        return "class" in kinds or classes is None
    if value.kind != "instance" or takes.classes is None:
        return value.kind == "instance"
    if classes is None:
        return not value.name.startswith(tuple(takes.refused)) or bool(framework.is_a(value, *takes.classes))
    return not classes.isdisjoint(takes.classes) or ("function" in kinds and _is_callable(value))


def _around(value: PythonNode, before: str, after: str, title: str) -> Fix | None:
    spot, place = value.spot, value.document.place
    edits = [Edit(place(spot.start, spot.start), before), Edit(place(spot.end, spot.end), after)] if spot else []
    return Fix(title, [edit for edit in edits if edit.text], safe=False) if edits else None


def _is_callable(value: PythonNode) -> bool:
    return bool((own := class_of(value)) and own.defines("__call__"))


def kind_problems(
    node: PythonNode, wanted: Mapping[str, Takes], framework: Framework, tag: str = "wrong-type"
) -> Iterator[Problem]:
    """For the arguments, and the items of their lists, that are of the wrong kind."""
    for key, takes in ((key, wanted[key]) for key in filter(node.__contains__, wanted)):
        if found := _kind_problem(node[key], takes, framework):
            yield found._replace(tag=tag)
        elif takes.items:
            problems = (_kind_problem(each, takes.items, framework) for each in node[key].items())
            yield from (each._replace(tag=tag) for each in problems if each)


def _kind_problem(value: PythonNode, takes: Takes, framework: Framework) -> Problem | None:
    """Also for one of several values, if none of them will do. A parameter is judged with each caller instead."""
    if not fits(value, takes, framework):
        return _misfit(value, takes, framework)
    options = possible_nodes(value) if value.kind == "unknown" and not value.is_parameter else []
    if not options or any(each.kind == "none" or fits(each, takes, framework) for each in options):
        return None
    problem = _misfit(options[0], takes, framework)._replace(at=value.written, fix=None)
    return problem if value.is_certain else as_warning(problem, "it may not be added")


def _misfit(value: PythonNode, takes: Takes, framework: Framework) -> Problem:
    at = value if value.kind in ("text", "number", "boolean") else value.written
    problem = Problem(at, f"{value.label} must be {takes.noun}, not {value.noun}", takes.help or f"give {takes.noun}")
    function = function_of(value)
    results = function.returns if function else []
    if value.kind == "tuple" and len(value.items()) == 1 and fits(value[0], takes, framework):
        related = [(value[0].arguments, "it is written here")]
        return problem._replace(help="remove the comma after the value, which makes it a tuple", related=related)
    if takes.items and value.kind != "none" and fits(value, takes.items, framework):
        return problem._replace(help="put it in a list", fix=_around(value.written, "[", "]", "Put it in a list"))
    is_its_class = not (framework.classes_of(value) or frozenset()).isdisjoint(takes.classes or ())
    if (value.kind in ("class", "external") and is_its_class) or any(
        framework.is_a(each, *takes.classes or ()) for each in results
    ):
        name = function.name if function else value.word
        return problem._replace(help=f"call it: {name}()", fix=_around(value, "", "()", "Call it"))
    if value.kind == "tuple" and "text" in takes.kinds and not takes.help and _holds_texts(value):
        return problem._replace(help="join the pieces: leave out the commas between them")
    if value.kind == "path" and "text" in takes.kinds:
        return problem._replace(help="wrap it in str(...)", fix=_around(value, "str(", ")", "Wrap it in str()"))
    return problem._replace(help="await it, or make the function plain") if value.kind == "coroutine" else problem


def _holds_texts(value: PythonNode) -> bool:
    return {each.kind for each in value.items()} == {"text"}


def signature_problem(value: PythonNode, given: Sequence[str], *, by_keyword: bool = False) -> Problem | None:
    """If the value is one of the project's functions, and cannot be called with these arguments."""
    function = function_of(value)
    if function is None or function.accepts(*((0, given) if by_keyword else (len(given), ()))):
        return None
    wanted = join_words(map(quote, given), "and") if given else "no arguments"
    parameters = ", ".join(["self", *given] if function.is_bound else given)
    return Problem(
        function.place,
        f"{quote(function.name)} cannot be called with {wanted}",
        f"give it the parameters ({parameters})",
        related=[(value, "it is given here")],
        because=[value.file],
    )
