"""An agent file."""

from __future__ import annotations

import datetime
from collections.abc import Hashable
from functools import cached_property

from deflint.api import TOML, Definition, File, Node, Problem, Validation, replace_value
from deflint_rules.caxton.moving import add_root_line
from deflint_rules.caxton.shapes import COUNTS, DATES, REQUIRED, agent_schema
from deflint_rules.caxton.slips import Slip, find_slips

_TO_ADD = {
    "name": 'name = "my-agent"',
    "version": 'version = "1.0.0"',
    "capabilities": 'capabilities = ["what-it-offers"]',
    "tools": "tools = []",
    "system_prompt": 'system_prompt = "You are ..."',
}


class Agent(Definition):
    dialect = "caxton"
    kind = "agent"

    def __init__(self, file: File) -> None:
        super().__init__(file.read(TOML).root)

    @cached_property
    def slips(self) -> dict[str, Slip]:
        """The root keys that a table header has captured."""
        return find_slips(self.node)

    def meant(self, key: str) -> Node:
        """A root key's value, wherever it has slipped to."""
        return self.slips[key].node if key in self.slips else self.node[key]

    def validate(self) -> Validation:
        validation = agent_schema(frozenset(self.slips).intersection(REQUIRED)).check(self._with_dates_as_text())
        absent = [key for key in REQUIRED if key not in self.node]
        validation.problems = [self._with_line_to_add(problem, absent) for problem in validation.problems]
        for table, key in COUNTS:
            count = self.node[table][key]
            # To JSON Schema, 5.0 is an integer. To TOML it is not.
            if isinstance(count.value, float) and not validation.is_faulty(count):
                whole = int(count.value)
                message = f"{count.label} must be a whole number, not the float {count.shown}"
                fix = replace_value(count, whole, safe=True)
                validation.add(Problem(count, message, f"write it as {whole}", fix, tag="wrong-type"), count)
        return validation

    def _with_dates_as_text(self) -> Node:
        dates: dict[Hashable, Node] = {
            key: Node(self.node.document, (key,), value.isoformat())
            for key in DATES
            if isinstance(value := self.node[key].value, datetime.date)
        }
        return self.node.overlay(dates) if dates else self.node

    def _with_line_to_add(self, problem: Problem, absent: list[str]) -> Problem:
        key = next((key for key in absent if problem.help == f'add "{key}"'), None)
        if key is None:
            return problem
        help = f"add {_TO_ADD[key]} above the first table"
        if key != "tools":
            return problem._replace(help=help)
        # An agent that has settings for tools does use some.
        fix = None if self.node["tool_config"].exists else add_root_line(self.node["capabilities"], _TO_ADD[key])
        return problem._replace(help=f"{help}, and list in it the tools that the agent may use", fix=fix)
