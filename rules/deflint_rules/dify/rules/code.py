"""The rules for code nodes."""

from __future__ import annotations

from collections.abc import Iterator

from deflint.api import ERROR, Node, Problem, quote, quote_all, rule, suggest
from deflint_rules.common.guesses import did_you_mean
from deflint_rules.common.standard import changed
from deflint_rules.dify.analysis.code.main import CodeFault, Main, Return
from deflint_rules.dify.analysis.steps import Step
from deflint_rules.dify.definitions import App
from deflint_rules.dify.rules.examples import CODE, app

_ARTICLES = {"object": "a mapping", "array": "a list", "null": "nothing"}


def _mains(app: App) -> Iterator[tuple[Step, Main]]:
    return ((step, main) for step, main in app.mains.items() if isinstance(main, Main))


@rule("dify/code-main", ERROR, on=App, bad=changed(app(CODE), "def main", "def count"), good=app(CODE))
def code_main(app: App) -> Iterator[Problem]:
    """A code node's code has no `main` to call, or is not valid Python.

    The node fails. It is an error if every run reaches the node and it has no error strategy. The code is parsed,
    never run. The syntax of JavaScript is not judged.
    """
    for step, error in app.mains.items():
        if isinstance(error, CodeFault):
            code = step.data["code"]
            yield app.failure(
                step, Problem(code.within(*error.span) if error.span else code.key_place, error.message, error.help)
            )


@rule(
    "dify/code-arguments",
    ERROR,
    on=App,
    bad=changed(app(CODE), "[{variable: topic, v", "[{variable: text, v"),
    good=app(CODE),
    fixable=True,
)
def code_arguments(app: App) -> Iterator[Problem]:
    """The parameters of a Python `main` do not match the node's `variables`.

    `main` is called with one keyword for each variable, so one that it does not take fails the node. So does a
    parameter with neither a variable nor a default. It is an error if every run reaches the node and it has no error
    strategy.
    """
    for step, main in _mains(app):
        variables = step.data["variables"]
        names = [item["variable"] for item in variables.items()]
        if not variables.is_list or any(name.text is None for name in names):
            continue
        given = {name.text for name in names}
        lacking = [name for name in main.needs if name not in given]
        unused = [name for name in main.takes or () if name not in given]
        extra = [name for name in names if main.takes is not None and name.text not in main.takes]
        place = step.data["code"].within(*main.span) if extra or lacking else step.node
        for name in extra:
            guess = suggest(name.text, unused)
            meant = guess.word if guess else lacking[0] if len(lacking) == len(extra) == 1 else None
            lacking = [other for other in lacking if other != meant]
            problem = Problem(
                name,
                f'"main" takes no argument {name.shown}',
                'add it to "main", or remove this variable',
                related=[(place, "its parameters")],
            )
            yield app.failure(step, did_you_mean(problem, meant))
        if lacking:
            message = f'"main" needs {quote_all(lacking, "and")}, which "variables" does not have'
            yield app.failure(
                step, Problem(place, message, "add a variable of that name, or give the parameter a default")
            )


@rule("dify/code-outputs", ERROR, on=App, bad=changed(app(CODE), '{"size"', '{"length"'), good=app(CODE))
def code_outputs(app: App) -> Iterator[Problem]:
    """What `main` returns does not match the node's `outputs`.

    It must be a mapping with exactly those keys, each null or of its type. An extra key fails the node too. Only
    literal results are judged. It is an error if all of them are wrong, every run reaches the node, and it has no error
    strategy. Beside a sound result, one that only reports a failure, such as `{"error": ...}`, is left alone.
    """
    for step, main in _mains(app):
        outputs, code = step.data["outputs"], step.data["code"]
        if not outputs.is_mapping or app.validation.is_faulty(outputs):
            continue
        faults = [_fault(result, outputs) for result in main.results]
        wrong = [(fault, result) for fault, result in zip(faults, main.results, strict=True) if fault]
        firsts = {fault: result for fault, result in wrong[::-1] if all(faults) or not _gives_up(result, outputs)}
        related = [(outputs.key_place, "the outputs")] if firsts or not faults else []
        if not faults:
            problem = Problem(
                code.within(*main.span),
                '"main" returns nothing',
                'return a mapping with each key of "outputs"',
                related=related,
            )
            yield app.failure(step, problem)
        for (message, help), result in firsts.items():
            problem = Problem(code.within(*result.span), message, help, related=related)
            yield app.failure(step, problem, is_certain=all(faults))


def _gives_up(result: Return, outputs: Node) -> bool:
    """Whether a result is only a message or `{"error": ...}`, as on a path where the node has failed anyway."""
    return result.kind == "string" or ("error" in (result.entries or ()) and "error" not in outputs)


def _fault(result: Return, outputs: Node) -> tuple[str, str] | None:
    if result.kind not in (None, "object"):
        return f'"main" returns {_named(result.kind)}, not a mapping', 'return a mapping with each key of "outputs"'
    if result.entries is None:
        return None
    declared = {str(output.key): (output["type"].text or "").partition("[")[0] for output in outputs.entries()}
    missing = [key for key in declared if key not in result.entries]
    extra = [key for key in result.entries if key not in declared]
    if missing and extra:
        return (
            f'"main" returns {quote_all(extra, "and")}, but "outputs" has {quote_all(missing, "and")}',
            "use the same keys in both",
        )
    if missing:
        return (
            f'this result of "main" lacks {quote_all(missing, "and")}',
            'return each key of "outputs", if only as null',
        )
    if extra:
        return (
            f'"main" returns {quote_all(extra, "and")}, which "outputs" does not have',
            'add it to "outputs", or leave it out',
        )
    for key, kind in result.entries.items():
        # The engine makes a number of a boolean, and takes anything for one.
        if (
            kind not in (None, "null", declared[key])
            and declared[key] != "boolean"
            and (kind, declared[key]) != ("boolean", "number")
        ):
            message = f'"main" returns {_named(kind)} as {quote(key)}, whose type is {outputs[key]["type"].shown}'
            return message, "change the value or the type"
    return None


def _named(kind: str | None) -> str:
    return _ARTICLES.get(kind or "", f"a {kind}")
