"""Jinja templates. They are only parsed: compiling one would already work out its constant expressions."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from typing import TYPE_CHECKING

from deflint.api import Node, Place
from deflint_rules.common.limits import MAX_CODE, TOO_MUCH_CODE
from deflint_rules.dify.analysis.sites import is_jinja, messages
from deflint_rules.dify.analysis.steps import Step

if TYPE_CHECKING:
    from jinja2 import Environment, TemplateSyntaxError, nodes

_IMPLICIT = ("loop", "self", "super", "caller", "varargs", "kwargs")
_GUARDS = ("default", "d", "defined", "undefined")


@cache
def environment() -> Environment:
    import jinja2

    return jinja2.Environment()


class Template:
    """A parsed Jinja template. `parts` is empty if there is an `error`, or if it is nested too deeply to tell."""

    def __init__(self, step: Step, node: Node, variables: Node) -> None:
        from jinja2 import TemplateSyntaxError, nodes

        self.step, self.node, self.variables = step, node, variables
        self.text = node.text or ""
        self.parts: list[nodes.Node] = []
        self.error: TemplateSyntaxError | None = None
        try:
            if len(self.text) > MAX_CODE:
                raise TemplateSyntaxError(TOO_MUCH_CODE, 1)
            self.parts = list(environment().parse(self.text).find_all(nodes.Node))
        except TemplateSyntaxError as error:
            self.error = error
        except (RecursionError, ValueError):
            pass

    @cached_property
    def _lines(self) -> list[str]:
        return self.text.split("\n")

    def span(self, number: int, word: str = "") -> tuple[int, int]:
        """The span of a word on a line, or else of the line."""
        index = min(number, len(self._lines)) - 1
        start, line = sum(map(len, self._lines[:index])) + index, self._lines[index]
        found = re.search(rf"\{{[{{%][^}}]*?(?<![\w.])({re.escape(word)})(?!\w)", line[:2000]) if word else None
        return (start + found.start(1), start + found.end(1)) if found else (start, start + len(line))

    def place(self, number: int, word: str = "") -> Place:
        return self.node.within(*self.span(number, word))

    def unknown_functions(self) -> Iterator[tuple[str, nodes.Filter | nodes.Test]]:
        """Each filter and test that Jinja lacks, with which of the two it is."""
        from jinja2 import nodes

        for part in self.parts:
            if isinstance(part, nodes.Filter) and part.name not in environment().filters:
                yield "filter", part
            elif isinstance(part, nodes.Test) and part.name not in environment().tests:
                yield "test", part

    @property
    def has_branches(self) -> bool:
        from jinja2 import nodes

        return any(isinstance(part, nodes.If | nodes.CondExpr) for part in self.parts)

    def names(self) -> list[nodes.Name]:
        """Each use of a name that the template does not set, and that is not Jinja's own."""
        from jinja2 import nodes

        known = {*_IMPLICIT, *environment().globals}
        for part in self.parts:
            if isinstance(part, nodes.Macro) or (isinstance(part, nodes.Name) and part.ctx != "load"):
                known.add(part.name)
        return [part for part in self.parts if isinstance(part, nodes.Name) and part.name not in known]

    def needed_names(self) -> Iterable[nodes.Name]:
        """The first use of each name that the template needs, as no `default` or `is defined` guards it."""
        from jinja2 import nodes

        guards = (part for part in self.parts if isinstance(part, nodes.Filter | nodes.Test) and part.name in _GUARDS)
        optional = {getattr(guard.node, "name", "") for guard in guards}
        return {name.name: name for name in self.names()[::-1] if name.name not in optional}.values()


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
