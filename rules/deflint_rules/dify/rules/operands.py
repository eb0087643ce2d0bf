"""The rules for values that a node cannot work with."""

from __future__ import annotations

from collections.abc import Iterator

from deflint.api import ERROR, WARNING, Example, Problem, quote, rule
from deflint_rules.common.guesses import did_you_mean
from deflint_rules.common.lax import as_bool
from deflint_rules.common.standard import changed
from deflint_rules.dify.analysis.kinds import declared_type, kind_of
from deflint_rules.dify.analysis.references import VariableUse, WrittenName
from deflint_rules.dify.analysis.sites import Effect
from deflint_rules.dify.data import FILE, FILES, LIST, NUMBER, OPERAND_KINDS, TEXT
from deflint_rules.dify.definitions import App
from deflint_rules.dify.rules.examples import IF_ELSE, app, edge

_OPERATOR_FOR_KIND = {(TEXT, "="): "is", (TEXT, "≠"): "is not", (NUMBER, "is"): "=", (NUMBER, "is not"): "≠"}
_INPUTS = {
    "iteration": ((LIST, FILES), "make a list of it in a code node first"),
    "list-operator": ((LIST, FILES), "make a list of it in a code node first"),
    "document-extractor": ((FILE, FILES), 'read a field of type "file" or "file-list", or "sys.files"'),
    "knowledge-retrieval": ((TEXT,), "make a string of it in a template node first"),
}


def _comparing(operator: str) -> Example:
    files = app(IF_ELSE, edges=edge("start", "step") + edge("step", "end", "given"))
    return changed(changed(files, "not empty", f"{operator}, value: bees"), "text-input", "text-input, required: true")


@rule(
    "dify/variable-type",
    ERROR,
    on=App,
    bad=_comparing("'='"),
    good=_comparing("is"),
    fixable=True,
)
def variable_type(app: App) -> Iterator[Problem]:
    """A node reads a variable of a type that it cannot work with.

    An iteration or list operator needs a list, a document extractor needs files, and a retrieval needs a string. `=`
    and `>` compare numbers, `is` compares strings, and an assigner's `append` needs a list. Dify converts nothing, so
    the node fails. The level is that of `dify/unknown-variable`, but a variable that may be left empty gives a warning.
    """
    for use in app.references.uses:
        if (
            use.name
            and not use.site.is_text
            and (kind := kind_of(use))
            and (problem := _type_problem(use, use.name, kind))
        ):
            declared = declared_type(use)
            problem = problem._replace(related=[] if declared is None else [(declared, "its type")])
            yield app.failure(use.step, problem, is_certain=use.site.effect is Effect.FAILS and not _may_be_empty(use))


def _type_problem(use: VariableUse, name: WrittenName, kind: str) -> Problem | None:
    selector, shown = use.site.node, quote(name.written)
    if use.step.kind in _INPUTS and not use.site.is_inside and selector.key != "query_attachment_selector":
        takes, help = _INPUTS[use.step.kind]
        return None if kind in takes else Problem(name.at, f"its input must be {takes[0]}, but {shown} is {kind}", help)
    operator = selector.parent["operation" if use.step.kind == "assigner" else "comparison_operator"]
    if selector.key != "variable_selector" or kind in OPERAND_KINDS.get(operator.text or "", (kind,)):
        return None
    message = f"{operator.shown} does not work on {shown}, which is {kind}"
    problem = Problem(operator, message, "use another operator, or convert the value in a code node first")
    return did_you_mean(problem, _OPERATOR_FOR_KIND.get((kind, operator.text or "")))


def _may_be_empty(use: VariableUse) -> bool:
    """Whether the variable may be left empty. Most nodes then let it pass, whatever its type."""
    declared = declared_type(use)
    if declared is None or use.step.kind == "assigner":
        return False
    return declared.key == "value_type" or (
        "variable" in declared.parent and not as_bool(declared.parent["required"].value)
    )


_NEEDS_CONSTANT = ("set", "+=", "-=", "*=", "/=")
_ASSIGNER = """type: assigner
version: '2'
items: [{variable_selector: [conversation, last], input_type: variable, operation: %s, value: [start, topic]}]"""
_LAST = "conversation_variables: [{name: last, value_type: string, value: ''}]\n"


@rule(
    "dify/assignment",
    ERROR,
    on=App,
    bad=app(_ASSIGNER % "set", workflow=_LAST),
    good=app(_ASSIGNER % "over-write", workflow=_LAST),
    fixable=True,
)
def assignment(app: App) -> Iterator[Problem]:
    """An assigner's `operation` does not go with its `input_type`.

    `set` and arithmetic take a constant, and `over-write` may unless it writes a list. The rest need
    `input_type: variable`. The node fails. It is an error if every run reaches it and it has no error strategy.
    """
    for use in app.references.uses:
        item = use.site.node.parent
        if use.step.kind != "assigner" or use.site.node.key != "variable_selector" or app.validation.is_faulty(item):
            continue
        operation, given = item["operation"], item["input_type"]
        wanted = "constant" if operation.text in _NEEDS_CONSTANT else "variable"
        if given.text == wanted or (operation.text == "over-write" and kind_of(use) not in (LIST, FILES)):
            continue
        message = f'{operation.shown} needs "input_type: {wanted}" here'
        problem = Problem(operation, message, "work the value out in a code node, and assign that node's output")
        if operation.text == "set":
            problem = did_you_mean(problem, "over-write")
        elif operation.text in ("clear", "remove-first", "remove-last"):
            problem = did_you_mean(problem._replace(at=given), wanted)
        yield app.failure(use.step, problem)


_RETRIEVAL = """type: knowledge-retrieval
dataset_ids: [manuals]
retrieval_mode: multiple
multiple_retrieval_config: {top_k: 4}
query_variable_selector: %s"""


@rule("dify/no-query", WARNING, on=App, bad=app(_RETRIEVAL % "[]"), good=app(_RETRIEVAL % "[start, topic]"))
def no_query(app: App) -> Iterator[Problem]:
    """A `knowledge-retrieval` node has neither a query nor an attachment to search by.

    Earlier releases of Dify fail the node. Recent ones search nothing, and set no `result`.
    """
    for step in app.steps("knowledge-retrieval"):
        query = step.data["query_variable_selector"]
        is_given = (query.is_set and query.value) or step.data["query_attachment_selector"].items()
        if not is_given and not app.flow.is_unconnected(step):
            at = query if query.exists else step.data["type"]
            help = 'set "query_variable_selector" to the text to search for, as [node, name]'
            yield Problem(at, f"in {step}: there is no query, so nothing is found", help)
