"""A call that is judged by its signature in the project's release, and by a table of what its keywords take."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import ClassVar

from deflint.api import Definition, Problem, quote
from deflint_rules.common.doubt import as_warning
from deflint_rules.common.python.calls import Call
from deflint_rules.common.python.checks import Takes, keyword_problems, kind_problems
from deflint_rules.common.python.defined import class_called
from deflint_rules.common.python.framework import Made
from deflint_rules.common.python.nodes import PythonNode
from deflint_rules.common.python.recognition import imported_from, is_below


class Tabled(Made):
    """Its node has the positional arguments under their names. The tables are by canonical name."""

    kind = "call"
    takes: ClassVar[Mapping[str, Mapping[str, Takes]]]
    hints: ClassVar[Mapping[str, Mapping[str, str]]]
    """See `keyword_problems`."""

    def __init__(self, call: Call) -> None:
        super().__init__(call)
        table = self.framework.tables[0]
        self.called = self.framework.called(call.name)
        self.release = table.release(call.file)
        signature = table.signature(self.called, self.release)
        self.node = call.bind(*signature.positional if signature else ())

    def loads(self) -> Iterable[Definition]:
        return [*super().loads(), *self._methods_elsewhere]

    @cached_property
    def _methods_elsewhere(self) -> list[Tabled]:
        """Those of an agent that no module reports: where it is imported without the framework, or is a parameter."""
        uses = self.call.uses if self.kind == "agent" and self.is_live and self.call.site is self.call else ()
        modules = self.framework.modules
        calls = [use.call for use in uses if use.call and use.how == "method" and is_below(use.call.name, modules)]
        unseen = (
            call.site if call.site.name else call
            for call in calls
            if not (call.site.name and imported_from(call.file, modules))
        )
        return [*map(self.of_method, dict.fromkeys(unseen))]

    def of_method(self, call: Call) -> Tabled:
        raise NotImplementedError

    def shape_problems(self) -> Iterator[Problem]:
        yield from self.keyword_problems()
        yield from self.kind_problems()
        yield from self._stray_comma()

    def _stray_comma(self) -> Iterator[Problem]:
        """One after the call makes a tuple, which has none of the result's methods."""
        module = self.call.frame.module
        holder = module.parents[self.call.at]
        for use in self.call.uses if isinstance(holder, ast.Tuple) and len(holder.elts) == 1 else ():
            at, frame = use.found.node, use.found.step.frame
            if isinstance(at, ast.Attribute) and not hasattr((), at.attr) and frame.value(at.value).at is holder:
                message, help = f"a tuple has no {quote(at.attr)}", f"remove the comma after {self.call.word}(...)"
                problem = Problem(
                    use.node, message, help, related=[(self.node, "it is written here")], tag="wrong-type"
                )
                yield from filter(None, [self.framework.judged(problem, use)])
                return

    def keyword_problems(self) -> Iterator[Problem]:
        return keyword_problems(self.call, self.framework, name=self.called, hints=self.hints.get(self.called))

    def kind_problems(self) -> Iterator[Problem]:
        """An own subclass may declare a field anew, or change it before it is checked."""
        own = class_called(self.call)
        wanted = {
            key: takes for key, takes in self.takes.get(self.called, {}).items() if not (own and own.defines(key))
        }
        for problem in () if own and own.defines("__post_init__") else kind_problems(self.node, wanted, self.framework):
            yield from filter(
                None, [self.advised(problem, problem.at) if isinstance(problem.at, PythonNode) else problem]
            )

    def advised(self, problem: Problem, value: PythonNode) -> Problem | None:
        """The problem of a value of the wrong kind, with better help or another level."""
        return problem

    def if_chosen(self, problem: Problem, value: PythonNode) -> Problem | None:
        """That of a value which may be one of several. Where callers or turns choose it, it is reported for them."""
        if value.is_certain:
            return problem
        return None if self.variants else problem if problem.level else as_warning(problem, "it may be another")
