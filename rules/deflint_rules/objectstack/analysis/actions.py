"""Whether an action can serve as a skill's tool. Importing this loads the TypeScript grammar."""

from __future__ import annotations

from deflint.api import UNDEFINED, Evaluator, File, Node, typescript_module
from deflint_rules.objectstack.recognition import SPEC


def actions_in(file: File) -> dict[str, Node]:
    """The actions that a TypeScript file defines, by name."""
    module = typescript_module(file) if SPEC in file.text else None
    if module is None:
        return {}
    evaluator, values = Evaluator(module), []
    for use in module.uses:
        if use.name.module.startswith(SPEC) and use.name.names and use.expressions and use.form != "collection":
            if use.name.names[-1] in ("defineAction", "Action", "ActionInput"):
                values.append(evaluator.value(use.expressions[0]))
            elif use.name.names[-1] == "defineStack":
                listed = evaluator.value(use.expressions[0]).entries.get("actions")
                values += listed.entries.values() if listed else ()
    nodes = (evaluator.document(value.origin).root for value in values)
    return {node["name"].text or "": node for node in nodes}


def what_it_lacks(action: Node) -> str | None:
    """What certainly keeps an action from being offered to an agent."""

    def is_absent(holder: Node, key: str) -> bool:
        return holder[key].value is UNDEFINED or (holder.is_complete and key not in holder)

    ai, kind = action["ai"], action["type"]
    if is_absent(action, "ai") or is_absent(ai, "exposed") or ai["exposed"].value is False:
        return 'set "exposed" to true under its "ai", with a "description"'
    if is_absent(ai, "description"):
        return 'give it a "description" under its "ai"'
    if kind.text not in (None, "script", "api", "flow"):
        return 'only an action of type "script", "api" or "flow" can be a tool'
    if is_absent(action, "target") and (kind.text in ("api", "flow") or is_absent(action, "body")):
        return 'give it a "target"'
    return None
