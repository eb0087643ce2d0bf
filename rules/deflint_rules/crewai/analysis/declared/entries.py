"""One agent, task or crew as the strict loader reads it."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from functools import cached_property
from typing import NamedTuple

from deflint.api import ERROR, WARNING, File, Level, Node, Problem, Schema, Unknown, Validation, near_miss, quote
from deflint_rules.common.doubt import as_warning
from deflint_rules.common.requirements import allow_for_newer
from deflint_rules.crewai.analysis.releases import by_release, dropped_keys, is_before, release_at, several_models
from deflint_rules.crewai.data import AGENTS, REQUIRED, history, vendor
from deflint_rules.crewai.shapes import SEVERAL_MODELS, UNRENDERED_PDF
from deflint_rules.crewai.shapes.crews import (
    CALLABLE,
    CALLABLES,
    FORMAT_REFERENCE,
    MODEL_CLASS,
    OBJECT,
    REFERENCE,
    REFERENCE_KEYS,
)
from deflint_rules.crewai.shapes.flows import CHECKED_AT_LOAD


class PythonReference(NamedTuple):
    """A mapping with the key `python`."""

    node: Node
    wanted: str


class Entry:
    def __init__(self, node: Node, kind: str, schema: Schema, root: File, step: Level | None = None) -> None:
        """`root` is where tools and Python are looked for. In a flow, `step` is the level of what fails at run time."""
        self.kind, self.root = kind, root
        self.level = step or ERROR
        self.is_inline = step is not None
        self.written = node
        self._schema = schema
        settings = node["settings"].entries() if kind == AGENTS else []
        self.node = node.overlay({entry.key: entry for entry in settings}) if settings else node
        """With what `settings` overrides."""

    @cached_property
    def references(self) -> list[PythonReference]:
        wanted = REFERENCE_KEYS[self.kind]
        found: list[PythonReference] = []
        for value in self.node.entries():
            if value.key in wanted and value.key in self._schema.definition["properties"]:
                found += _references_in(value, wanted[str(value.key)])
        servers, peers = self.node["mcps"].items(), self.node["a2a"].items() or [self.node["a2a"]]
        found += (PythonReference(peer["response_model"], MODEL_CLASS) for peer in peers)
        found += (PythonReference(server["tool_filter"], CALLABLE) for server in servers)
        found = [reference for reference in found if "python" in reference.node]
        logins = [server["auth"] for server in servers if "auth" in server]
        is_read = logins and not is_before(self.node.file, history.TAKES_MCP_AUTH)
        return found + [PythonReference(login, OBJECT) for login in logins if is_read]

    def blame(self, problem: Problem) -> Problem:
        return problem._replace(level=problem.level or self.level)

    def lowered(self, problem: Problem) -> Problem:
        return problem if self.level == ERROR or problem.level else as_warning(problem, "the step may not run")

    def check(self) -> Validation:
        name = self.node["name"].text
        validation = self._schema.check(self._as_validated(), called=f"the task {quote(name)}" if name else "")
        for reference in self.references:
            validation.extend(
                (FORMAT_REFERENCE if reference.node.key == "response_format" else REFERENCE).check(reference.node)
            )
        if models := several_models(self.node):
            validation.extend(SEVERAL_MODELS.check(models))
        artifact = self.node["artifact"]
        if artifact["kind"].text == "pdf" and is_before(self.node.file, history.MAY_RENDER_PDF):
            validation.extend(UNRENDERED_PDF.check(artifact))
        kept = filter(None, map(self._for_subclass, validation.problems))
        validation.problems = [*map(self._levelled, kept), *self._too_new()]
        return validation

    def _as_validated(self) -> Node:
        """With unknown values for the references, and for what the constructor never gets."""
        node = self.written
        if not isinstance(node.value, dict):
            return node
        required = REQUIRED[self.kind]
        hidden = {reference.node.path for reference in self.references}
        hidden |= {self.node[key].path for key in dropped_keys(self.node, self.kind)}
        hidden |= {models.path} if (models := several_models(self.node)) else set()
        overridden = (entry for entry in node.entries() if self.node[entry.key].path != entry.path)
        hidden |= {entry.path for entry in overridden if entry.is_set or entry.key not in required}
        if self.is_inline:  # A flow leaves out the nulls.
            nulls = (entry for entry in node.entries() if entry.value is None)
            hidden |= {entry.path for entry in nulls if entry.key not in (*required, "agents", "tasks", "input")}
        data = _with_unknowns(node, hidden)
        assert isinstance(data, dict)
        if self.kind == AGENTS and node["from_repository"].text:
            data |= {key: Unknown() for key in required if data.get(key) is None}
        return Node(node.document, node.path, data)

    def _keys_to(self, problem: Problem) -> tuple[object, ...]:
        return problem.at.path[len(self.written.path) :]

    def _for_subclass(self, problem: Problem) -> Problem | None:
        """A subclass may have keys of its own."""
        is_outermost = self._keys_to(problem)[:-1] in ((), ("settings",))
        if problem.tag != "unknown-key" or "python" not in self.node["type"] or not is_outermost:
            return problem
        if problem.subject in vendor.RUNTIME_KEYS[self.kind]:
            return problem
        is_slip = near_miss(problem.subject, [problem.meant])
        return problem._replace(level=WARNING) if is_slip else None

    def _levelled(self, problem: Problem) -> Problem:
        keys = self._keys_to(problem) + ((problem.subject,) if problem.tag == "missing-key" else ())
        is_shallow = len(keys) == 1 or (len(keys) == 2 and isinstance(keys[1], int))
        is_waived = problem.tag == "missing-key" and keys[-1] in REQUIRED[AGENTS]
        is_typed = is_shallow and keys[0] in CHECKED_AT_LOAD[self.kind] and problem.tag in ("wrong-type", "missing-key")
        level = problem.level or (ERROR if is_typed and not is_waived else self.level)
        return allow_for_newer(problem._replace(level=level), release_at(self.node.file))

    def _too_new(self) -> Iterator[Problem]:
        file = self.node.file
        for key in dropped_keys(self.node, self.kind):
            first = history.FIRST_RELEASE[self.kind][key]
            problem = Problem(
                self.node[key].key_place,
                f"{release_at(file)} does not know {quote(key)}",
                f"remove it, or move to crewai {first} or later",
                level=self.level if is_before(file, history.UNEXAMINED_BEFORE.get(first, first)) else WARNING,
                tag="unknown-key",
                subject=key,
            )
            yield by_release(problem, file)


def _references_in(value: Node, wanted: str) -> Iterator[PythonReference]:
    if wanted == CALLABLES:
        yield from (PythonReference(item, CALLABLE) for item in value.items())
    elif wanted != OBJECT or "python" in value:
        yield PythonReference(value, "class" if value.key == "embedding_callable" else wanted)
    else:
        for inner in value.entries() or value.items():
            yield from _references_in(inner, wanted)


def _with_unknowns(node: Node, paths: Collection[object]) -> object:
    if node.path in paths:
        return Unknown()
    if node.is_mapping:
        return {entry.key: _with_unknowns(entry, paths) for entry in node.entries()}
    return [_with_unknowns(item, paths) for item in node.items()] if node.is_list else node.value
