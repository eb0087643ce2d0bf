"""What CrewAI asks of the function that is a task's guardrail."""

from __future__ import annotations

from deflint.api import Node, Place, Problem, quote
from deflint_rules.common.python.defined import Function
from deflint_rules.common.python.nodes import PythonNode

_PLAIN_TYPES = ("bool", "str", "int", "float", "dict", "list", "tuple", "optional", "union")


def guardrail_problem(at: Node | Place, function: Function, name: str) -> Problem | None:
    annotation, problem = function.return_annotation, Problem(at, "", because=[function.file])
    if sum(not each.has_default for each in function.parameters) != 1:
        message = f"the guardrail {quote(name)} must have exactly one parameter without a default"
        return problem._replace(message=message, help="let it take the task's output alone")
    if annotation and "from __future__ import annotations" in function.file.text:
        message = f'CrewAI refuses the return annotation of {quote(name)}, which "from __future__" turns into a string'
        return problem._replace(message=message, help="remove that annotation")
    if annotation and _is_other_than_a_verdict(annotation):
        message = f"CrewAI refuses the return annotation of the guardrail {quote(name)}"
        return problem._replace(
            message=message, help="write tuple[bool, Any], and return whether it passes with the result"
        )
    return None


def _is_other_than_a_verdict(annotation: PythonNode) -> bool:
    if _word(annotation) == "tuple" and len(annotation.parameters) == 2:
        first, second = map(_word, annotation.parameters)
        return first in _PLAIN_TYPES[1:] or (second in (*_PLAIN_TYPES[:-1], "object") and second != "str")
    return annotation.kind == "none" or annotation.given_at.text[0] in "\"'" or _word(annotation) in _PLAIN_TYPES


def _word(annotation: PythonNode) -> str:
    return annotation.name.removeprefix("typing.").lower()
