"""Whether a dropped key may be renamed without a second look. Its value then starts to count."""

from __future__ import annotations

from deflint.api import Node
from deflint_rules.crewai.analysis import structure
from deflint_rules.crewai.analysis.crews import references
from deflint_rules.crewai.analysis.paths import path_problem
from deflint_rules.crewai.analysis.plan import Plan
from deflint_rules.crewai.data import REQUIRED
from deflint_rules.crewai.shapes import CHOICE_KEYS, ENTRY

_PLAIN_TEXT = ("name", "date_format", "system_template", "prompt_template", "response_template", *CHOICE_KEYS)
_OUTPUTS = ("output_json", "output_pydantic")


def passes_as(stray: Node, key: str, kind: str, plans: list[Plan]) -> bool:
    """Whether the value is known to pass under this key, in each of the crews that load it."""
    entry = stray.parent
    renamed = Node(entry.document, entry.path, {key: stray.value})
    if structure.resolved_keys(renamed, kind):
        names = list(references(renamed, kind))
        if not plans or any(structure.problems(renamed, kind)) or any(key in _OUTPUTS and o in entry for o in _OUTPUTS):
            return False
        return all(
            plan.crew.has(found.name, found.mark) and (key != "context" or _comes_first(plan, found.name, entry))
            for plan in plans
            for found in names
        )
    if any(problem.subject not in REQUIRED[kind] for problem in ENTRY[kind].check(renamed).problems):
        return False
    if key == "output_file":
        return path_problem(stray, is_output_file=True) is None
    is_switch = isinstance(stray.value, int | float | None) and key != "async_execution"
    return is_switch or stray.value == [] or key in (*_PLAIN_TEXT, *REQUIRED[kind])


def _comes_first(plan: Plan, name: str, entry: Node) -> bool:
    """Whether a task is synchronous, and precedes the entry both in the file and in every run."""
    task = plan.tasks.get(name)
    if not task or not task.entry or task.is_async or task.entry.key_place.start >= entry.key_place.start:
        return False
    users = [user.name for user in plan.tasks.values() if user.entry and user.entry.key == entry.key]
    orders = [run.order for run in plan.runs if name in run.order]
    return not any(user in order[: order.index(name)] for order in orders for user in users)
