"""What a subclass of `BaseTool` needs before it can be made."""

from __future__ import annotations

from collections.abc import Iterator

from deflint.api import ERROR, Node, Problem, quote
from deflint_rules.common.python.calls import call_of
from deflint_rules.common.python.checks import undeclared_problems
from deflint_rules.common.python.defined import Class, class_called
from deflint_rules.crewai.analysis.framework import FRAMEWORK

_BASE = "crewai.tools.BaseTool"
_FIELDS = {"name": "str", "description": "str", "args_schema": "type[BaseModel]"}


def tool_class_problems(tool: Node) -> Iterator[Problem]:
    """Tagged. Only a class whose every member is seen is judged."""
    call = call_of(tool)
    own = class_called(call) if call else None
    if not (call and own and _is_plain_tool(own)):
        return
    name, related = quote(own.name), [(own.place, "the class")]
    if not own.defines("_run"):
        message = f'the tool {name} has no method "_run", so it cannot be made'
        yield Problem(call.place, message, 'do its work in "_run"', related=related, tag="missing-key")
    methods = [method for each in own.lineage for method in each.methods.values()]
    uses = (use for method in methods if method.is_bound for use in method.uses_of("self"))
    for problem in undeclared_problems(own.file, FRAMEWORK, _BASE, own, uses, f"the tool {name}"):
        yield problem._replace(level=problem.level or ERROR, tag="unknown-key")
    may_fill = any(method.name in ("__init__", "__new__") or method.decorators for method in methods)
    for key, annotation in _FIELDS.items():
        field = own.fields.get(key)
        if field and not field.annotation:
            message = f"pydantic refuses {quote(key)} of the tool {name}, which has no annotation"
            yield Problem(field.place, message, f"write {key}: {annotation} = ...", tag="wrong-type")
        elif key != "args_schema" and not (own.defines(key) or may_fill or key in call.node) and call.node.is_complete:
            message = f"the tool {name} has no {quote(key)}, so it cannot be made"
            yield Problem(call.place, message, f"give the class {key}: str = ...", related=related, tag="missing-key")


def _is_plain_tool(own: Class) -> bool:
    bases = {FRAMEWORK.canonical(base) for base in own.external_bases}
    is_seen = not own.is_open and all(each.is_plain and not (each.decorators or each.keywords) for each in own.lineage)
    return bases == {_BASE} and is_seen
