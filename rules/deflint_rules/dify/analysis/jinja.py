"""Jinja templates. They are only parsed: compiling one would already work out its constant expressions."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache, cached_property
from typing import TYPE_CHECKING

from deflint.api import Node, Place
from deflint_rules.dify.analysis.sites import is_jinja, messages
from deflint_rules.dify.analysis.steps import Step

if TYPE_CHECKING:
    from jinja2 import Environment, TemplateSyntaxError, nodes

_IMPLICIT = ("loop", "self", "super", "caller", "varargs", "kwargs")


@cache
def environment() -> Environment:
    import jinja2

    return jinja2.Environment()


class Template:
    """`tree` is None if there is an `error`, or if it is nested too deeply to tell."""

    def __init__(self, step: Step, node: Node, variables: Node) -> None:
        from jinja2 import TemplateSyntaxError, nodes

        self.step, self.node, self.variables = step, node, variables
        self.text = node.text or ""
        self.tree: nodes.Template | None = None
        self.error: TemplateSyntaxError | None = None
        try:
            tree = environment().parse(self.text)
            self.parts = list(tree.find_all(nodes.Node))
            self.tree = tree
        except TemplateSyntaxError as error:
            self.error = error
        except (RecursionError, ValueError):
            pass

    @cached_property
    def _lines(self) -> list[str]:
        return self.text.split("\n")

    def span(self, number: int, word: str = "") -> tuple[int, int]:
        """A word on a line, or else the line."""
        index = min(number, len(self._lines)) - 1
        start, line = sum(map(len, self._lines[:index])) + index, self._lines[index]
        found = re.search(rf"\{{[{{%][^}}]*?(?<![\w.])({re.escape(word)})(?!\w)", line[:2000]) if word else None
        return (start + found.start(1), start + found.end(1)) if found else (start, start + len(line))

    def place(self, number: int, word: str = "") -> Place:
        return self.node.within(*self.span(number, word))

    def unknown_functions(self) -> Iterator[tuple[str, nodes.Filter | nodes.Test]]:
        """Each filter and test that Jinja lacks, with which of the two it is."""
        from jinja2 import nodes

        for part in self.parts if self.tree else ():
            if isinstance(part, nodes.Filter) and part.name not in environment().filters:
                yield "filter", part
            elif isinstance(part, nodes.Test) and part.name not in environment().tests:
                yield "test", part

    @property
    def has_branches(self) -> bool:
        from jinja2 import nodes

        return any(isinstance(part, nodes.If | nodes.CondExpr) for part in self.parts)

    def free_names(self) -> list[nodes.Name]:
        """The first use of each name that the template neither sets nor is prepared to do without."""
        from jinja2 import nodes

        parts = self.parts if self.tree else []
        known = {*_IMPLICIT, *environment().globals}
        for part in parts:
            if isinstance(part, nodes.Macro) or (isinstance(part, nodes.Name) and part.ctx != "load"):
                known.add(part.name)
            elif isinstance(part, nodes.Filter | nodes.Test) and part.name in ("default", "d", "defined", "undefined"):
                known.add(getattr(part.node, "name", ""))
        return list(
            {
                part.name: part for part in parts[::-1] if isinstance(part, nodes.Name) and part.name not in known
            }.values()
        )


def templates_of(step: Step) -> Iterator[Template]:
    data = step.data
    if step.kind == "template-transform":
        texts, variables = [data["template"]], data["variables"]
    else:
        texts = (
            [message["jinja2_text"] for message in messages(data) if is_jinja(message)] if step.kind == "llm" else []
        )
        variables = data["prompt_config"]["jinja2_variables"]
    return (Template(step, text, variables) for text in texts if "{" in (text.text or ""))
