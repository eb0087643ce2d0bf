"""Whether the project's release of a framework has the modules, names and methods that a file asks of it."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Protocol

from deflint.api import PYTHON, WARNING, Edit, File, Fix, Place, Problem, near_miss, quote, suggest
from deflint_rules.common.doubt import as_warning
from deflint_rules.common.python.evaluate import frame_at
from deflint_rules.common.python.recognition import imported_from
from deflint_rules.common.python.releases import Answer, Presence, Table
from deflint_rules.common.python.resolve import LIKELY, path_of
from deflint_rules.common.python.running import Runs, runs
from deflint_rules.common.python.scopes import Try, dotted, is_type_checking, module_of
from deflint_rules.common.requirement_files import normalised
from deflint_rules.common.requirements import Release

_LACKING = (Presence.ABSENT, Presence.UNSURE)


class Framework(Protocol):
    """What is needed here of `framework.Framework`, whose module imports this one."""

    @property
    def modules(self) -> tuple[str, ...]: ...
    @property
    def tables(self) -> Sequence[Table]: ...
    @property
    def decorators(self) -> Sequence[str]: ...
    @property
    def results(self) -> Mapping[str, str]: ...
    @property
    def replaced(self) -> Mapping[str, str]: ...
    def canonical(self, name: str) -> str: ...


def doubt_about(answer: Answer, release: Release) -> str | None:
    """Why a project may work, though the release that it seems to use lacks something."""
    if release.is_in_tree:
        return f"the project has the source of {release.package} itself"
    if release.is_newer:
        return f"{release.in_use}, and deflint knows only up to {release.newest_known}"
    if answer.presence is Presence.UNSURE:
        return "the project's release lies between two that differ"
    if not answer.last or release._replace(newest_known=answer.last).is_newer:
        return None
    if not (release.files or release.ranges):
        return f"nothing says which release of {release.package} the project uses"
    # `langchain-core==0.2.1` holds back an open `langchain`.
    capped = rf"""(?im)(?:^|["'])({release.package[:4]}[\w-]*)[^\n#"']*?(?:==|~=|<|= ["'][\^~]?\d)"""
    others = {normalised(name) for file in release.files for name in re.findall(capped, file.text)} - {release.package}
    return f"the pin of {min(others)} may hold {release.package} back" if others else None


def history_of(answer: Answer, release: Release) -> str:
    """Which releases have it. Empty if none does."""
    in_use = release.in_use if release.ranges else f"the newest is {release.newest_known}"
    if release.ranges and not (release.is_before(release.newest_known) or release.is_newer or "=" not in in_use):
        in_use += f", which installs {release.newest_known}"
    if answer.since:
        when = "by" if answer.presence is Presence.UNSURE else "with"
        return f"it came {when} {release.package} {answer.since}, and {in_use}"
    return f"{release.package} {answer.last} had it, and {in_use}" if answer.last else ""


def unoffered(file: File, framework: Framework) -> Iterator[Problem]:
    module, imported = module_of(file), set(imported_from(file, framework.modules))
    for table in framework.tables:
        if not any(map(table.covers, imported)):
            continue
        asking = _Asking(file, framework, table, imported)
        for node, problem, is_futile in asking.problems() if not asking.may_be_own() else ():
            guards = [branch.construct for branch in module.branches(node)]
            if any(is_type_checking(getattr(each, "test", each)) for each in guards):
                continue
            state = runs(node, frame_at(module, node), framework.decorators)
            is_tried = any(isinstance(each, Try) for each in guards) and state is not Runs.ALWAYS
            if state is Runs.ALWAYS or (problem.level == WARNING and state and not is_tried):
                yield problem
            elif state and not is_tried:
                yield as_warning(problem, "this code may not run")
            elif state and is_futile:
                yield problem if problem.level == WARNING else as_warning(problem, "the code may go on without it")


class _Asking:
    """What one file asks of one package."""

    def __init__(self, file: File, framework: Framework, table: Table, imported: set[str]) -> None:
        self._file, self._framework, self._table, self._imported = file, framework, table, imported
        self._module, self._release = module_of(file), table.release(file)

    def may_be_own(self) -> bool:
        """Whether the project may mean its own package, as many do by `agents`."""
        root, table, is_required = self._table.roots[0], self._table, bool(self._release.files)
        if self._release.is_in_tree:
            return True
        if own := LIKELY.module(root, self._file):
            return own.is_file or not is_required
        names = (name for name in self._imported if table.covers(name) and name != root)
        is_distinct = normalised(root) in table.packages
        return not (is_distinct or is_required or any(table.has(name, self._release).is_known for name in names))

    def problems(self) -> Iterator[tuple[ast.AST, Problem, bool]]:
        """Each with whether it is an import that no release allows, and for which no other import stands in."""
        for statement in self._module.all(ast.Import, ast.ImportFrom):
            for alias, answer, problem in self._of_import(statement):
                alike = self._module.scope_of(statement).bindings.get(alias.asname or alias.name, ())
                has_spare = any(type(each) is ast.alias and each is not alias for each in alike)
                yield statement, problem, not (answer.is_known or has_spare)
        for attribute in self._module.nodes[ast.Attribute]:
            if isinstance(attribute.ctx, ast.Load) and (found := self._of_attribute(attribute)):
                yield attribute, found, False

    def _of_import(self, statement: ast.Import | ast.ImportFrom) -> Iterator[tuple[ast.alias, Answer, Problem]]:
        for alias in statement.names:
            path = path_of(self._module, alias)
            whole = f"{path}.{alias.name}".removesuffix(".*").lstrip(".")
            if path.startswith(".") or whole not in self._imported or not self._table.covers(whole):
                continue
            source = path if self._table.covers(path) else whole
            if (answer := self._table.has_module(source, self._release)).presence in _LACKING:
                yield alias, answer, self._no_module(statement, source, answer)
                return
            answer = self._table.has(whole, self._release)
            if answer.presence in _LACKING or (answer.presence is Presence.UNLISTED and self._is_slip(whole)):
                yield alias, answer, self._no_name(statement, alias, path, answer)

    def _is_slip(self, whole: str) -> bool:
        """Whether a name seems to misspell one that its module lists, though that may make others on demand."""
        path, _, name = whole.rpartition(".")
        names = self._table.names(path, self._release) if self._table.never_lists(whole, self._release) else ()
        alike = (each for each in names if each[0].isupper() == name[0].isupper() and each.isupper() >= name.isupper())
        return bool((guess := near_miss(name, alike)) and guess.certain)

    def _no_module(self, statement: ast.Import | ast.ImportFrom, path: str, answer: Answer) -> Problem:
        place = self._place_of(statement, path)
        problem = Problem(place, f"{self._release.package} has no module {quote(path)}", subject=path)
        names = [alias.name for alias in statement.names] if isinstance(statement, ast.ImportFrom) else []
        parent, _, word = path.rpartition(".")
        siblings = (each for each in self._table.names(parent, self._release) if each.islower())
        modules = [each for each in siblings if self._table.has_module(f"{parent}.{each}", self._release).is_known]
        guess = not answer.is_known and near_miss(word, modules)
        homes = self._homes(names, path)
        near = f"{parent}.{guess.word}" if guess else ""
        if meant := near if near and all(self._has(f"{near}.{name}") for name in names) else next(iter(homes), near):
            is_certain = bool(guess and guess.certain and meant == near and homes)
            fix = Fix(f"Replace with {quote(meant)}", [Edit(place, meant)], is_certain) if place.text == path else None
            help = f"did you mean {quote(meant)}?" if meant == near else f"import from {quote(meant)}"
            problem = problem._replace(help=help, fix=fix, meant=meant)
        return self._judged(problem, answer, [*(f"{path}.{name}" for name in names), path])

    def _no_name(self, statement: ast.Import | ast.ImportFrom, alias: ast.alias, path: str, answer: Answer) -> Problem:
        place, name = self._place_of(alias, alias.name), alias.name
        problem = Problem(place, f"{quote(path)} has no {quote(name)}", subject=name)
        names = self._table.names(path, self._release)
        guess = near_miss(name, names) or suggest(
            name, (each for each in names if each[0].isupper() == name[0].isupper())
        )
        if homes := self._homes([name], path):
            fix = self._moved(statement, alias, homes[0])
            problem = problem._replace(help=f"write: from {homes[0]} import {name}", fix=fix, meant=homes[0])
        elif guess and not answer.is_known:
            is_only = not alias.asname and len(self._module.top.bindings.get(name, ())) == 1
            reads = map(self._module.place, self._module.reads.get(name, ()) if is_only else ())
            text = guess.word if is_only or alias.asname else f"{guess.word} as {name}"
            edits = [Edit(each, text) for each in (place, *reads)]
            fix = Fix(
                f"Replace with {quote(guess.word)}", edits, guess.certain and guess.word not in self._module.reads
            )
            meant = guess.word if near_miss(name, [guess.word]) else None
            problem = problem._replace(help=f"did you mean {quote(guess.word)}?", fix=fix, meant=meant)
        return self._judged(problem, answer, [f"{path}.{name}"])

    def _of_attribute(self, attribute: ast.Attribute) -> Problem | None:
        """One of a module or a class; or a method of an object, which may be given other attributes."""
        parent = self._module.parents[attribute]
        is_called = isinstance(parent, ast.Call) and parent.func is attribute
        is_called = is_called or attribute in getattr(parent, "decorator_list", ())
        first = dotted(attribute).partition(".")[0]
        if not (is_called or any(type(each) is ast.alias for each in self._module.top.bindings.get(first, ()))):
            return None
        value = frame_at(self._module, attribute).value(attribute.value)
        if value.kind != "external" and not (value.kind == "instance" and is_called):
            return None
        owner, name = self._framework.canonical(value.name), attribute.attr
        if value.kind == "instance":
            owner = self._framework.results.get(owner, owner)
            if (value.owner and value.owner.kind != "external") or not self._table.is_class(owner):
                return None
        elif self._table.has_module(value.name, self._release).is_known:
            owner = value.name
        answer = self._table.has(f"{owner}.{name}", self._release)
        if (
            answer.presence not in _LACKING
            or any(not isinstance(each.ctx, ast.Load) for each in self._module.attributes[name])
            or not self._has(owner)
            or self._framework.replaced.get(owner) == ""
        ):
            return None
        end = self._module.span(attribute)[1]
        place = self._file.read(PYTHON).place(end - len(name), end)
        title = owner.rpartition(".")[2] if self._table.is_class(owner) else quote(owner)
        problem = Problem(place, f"{title} has no {quote(name)}", subject=name)
        if guess := not answer.is_known and suggest(name, self._table.names(owner, self._release)):
            fix = Fix(f"Replace with {quote(guess.word)}", [Edit(place, guess.word)], guess.certain)
            meant = guess.word if near_miss(name, [guess.word]) else None
            problem = problem._replace(help=f"did you mean {quote(guess.word)}?", fix=fix, meant=meant)
        return self._judged(problem, answer, [f"{owner}.{name}"], self._table.is_class(owner))

    def _has(self, name: str) -> bool:
        return self._table.has(name, self._release).presence is Presence.PRESENT

    def _homes(self, names: Sequence[str], path: str) -> list[str]:
        """The framework's modules that export all the names. The best is first."""
        tables = sorted(self._framework.tables, key=lambda table: table is not self._table)
        for table in tables if names else ():
            release = table.release(self._file)
            first, *others = (table.homes(name, release) for name in names)
            # A name from before a move may also be that of something unrelated.
            old = self._table.canonical(f"{path}.{names[0]}")
            if found := [home for home in first if home != path and all(home in each for each in others)]:
                return sorted(found, key=lambda home: table.canonical(f"{home}.{names[0]}") != old)
        return []

    def _moved(self, statement: ast.Import | ast.ImportFrom, alias: ast.alias, home: str) -> Fix | None:
        document, (start, end) = self._file.read(PYTHON), self._module.span(statement)
        margin = document.text[document.lines.around(start)[0] : start]
        if margin.strip() or "#" in document.text[start:end]:
            return None
        others = ", ".join(ast.unparse(each) for each in statement.names if each is not alias)
        lines = [f"from {path_of(self._module, alias)} import {others}"] * bool(others)
        newline = "\r\n" if "\r\n" in document.text else "\n"
        text = (newline + margin).join([*lines, f"from {home} import {ast.unparse(alias)}"])
        return Fix(f"Import it from {quote(home)}", [Edit(document.place(start, end), text)], safe=False)

    def _place_of(self, node: ast.AST, text: str) -> Place:
        document, span = self._file.read(PYTHON), self._module.span(node)
        start = document.text.find(text, *span)
        return document.place(start, start + len(text)) if start >= 0 else self._module.place(node)

    def _judged(self, problem: Problem, answer: Answer, names: Sequence[str], is_listed: bool = False) -> Problem:
        """With its history and level. `meant` marks a certain mistake, and `is_listed` an owner with no other names."""
        release, replaced = self._release, self._framework.replaced
        paths = (name[: word.end()] for name in names for word in reversed([*re.finditer(r"\w+", name)]))
        advice = None if answer.since else next((replaced[path] for path in paths if path in replaced), None)
        if advice and (
            not problem.meant or " " in replaced.get(names[0], "")
        ):  # Elsewhere the name means another thing.
            problem = problem._replace(help=advice if " " in advice else f"use {quote(advice)}", fix=None)
        history = history_of(answer, release)
        earlier = f'replace it, or require "{release.package}<={answer.last}"' if answer.last else "check the name"
        usual = f'require "{release.package}>={answer.since}"' if answer.since else earlier
        help = (problem.help or usual) + f" ({history})" * bool(history)
        problem = problem._replace(help=help, because=[self._file, *release.files])
        if answer.presence is Presence.UNLISTED or not (answer.is_known or problem.meant or advice or is_listed):
            return as_warning(problem, "it may be new, or made as the package is imported")
        is_slip = not answer.is_known and problem.meant and problem.help.startswith("did you mean")
        doubt = None if is_slip else doubt_about(answer, release)
        return as_warning(problem, doubt) if doubt else problem
