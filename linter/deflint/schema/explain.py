"""Turn schema failures into one problem per mistake."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any

from deflint.base.limits import MAX_FINDINGS
from deflint.base.suggest import Suggestion, near_miss, suggest
from deflint.base.values import describe, quote, quote_all
from deflint.model.edits import rename_key
from deflint.model.findings import Level
from deflint.model.nodes import Node
from deflint.model.problems import Edit, Fix, Problem
from deflint.model.validation import Validation
from deflint.schema import Schema
from deflint.schema.failures import Failure, find_failures, key_of, resolve
from deflint.schema.placing import move, siblings_with_key, unmet_requirement, with_swallowed_key
from deflint.schema.wording import value_problem

_UNKNOWN_KEYS = ("additionalProperties", "unevaluatedProperties")
_MAX_KEYS_LISTED = 14
_MAX_PROBLEMS = 2 * MAX_FINDINGS


def explain(schema: Schema, root: Node, view: Any, called: str) -> Validation:
    by_place: dict[tuple[Hashable, ...], list[Failure]] = {}
    for failure in find_failures(schema, root, view):
        by_place.setdefault(failure.steps, []).append(failure)
    validation = Validation()
    for failures in by_place.values():
        if len(validation.problems) > _MAX_PROBLEMS:
            break
        of_value = [f for f in failures if f.keyword not in (*_UNKNOWN_KEYS, "required", "propertyNames")]
        if of_value:
            # A wrong type makes every other complaint about the value beside the point.
            worst = min(of_value, key=lambda f: (f.keyword != "type", f.annotation("x-level") is not None))
            validation.add(_annotate(worst, value_problem(worst)), worst.node)
        if not any(failure.keyword == "type" for failure in of_value):
            _Keys(schema, failures, validation, "" if failures[0].steps else called).explain()
    return validation


def _annotate(failure: Failure, problem: Problem) -> Problem:
    level = failure.annotation("x-level")
    return problem._replace(
        tag=failure.annotation("x-rule") or problem.tag, level=Level(level) if level else problem.level
    )


class _Keys:
    """The unknown and missing keys of one mapping, which are often two sides of one mistake."""

    def __init__(self, schema: Schema, failures: list[Failure], validation: Validation, called: str) -> None:
        self._schema = schema
        self._failures = failures
        self._validation = validation
        self._mapping = failures[0].node
        self._inside = f" in {called or self._mapping.label}" if self._mapping.path else ""
        self._missing = {f.details["property"]: f for f in failures if f.keyword == "required"}
        self._reported: set[Hashable] = set()

    def explain(self) -> None:
        for failure in self._failures:
            if failure.keyword in _UNKNOWN_KEYS:
                for name in failure.details["unexpected"][:_MAX_PROBLEMS]:
                    self._unknown(failure, self._mapping[key_of(self._mapping, name)])
            elif failure.keyword == "propertyNames":
                self._bad_name(failure, self._mapping[key_of(self._mapping, failure.details["error"].instance)])
        for key, failure in list(self._missing.items()):
            self._absent(failure, key)

    def _add(self, problem: Problem, entry: Node, meant: Hashable = None) -> None:
        if entry.key not in self._reported:
            self._reported.add(entry.key)
            self._validation.add(problem._replace(meant=meant or problem.meant), entry, meant)

    def _unknown(self, failure: Failure, entry: Node) -> None:
        subschema, policy = failure.subschema, failure.subschema.get("x-open")
        known = [key for key, part in subschema.get("properties", {}).items() if part is not False]
        hint = subschema.get("x-hints", {}).get(entry.key)
        guess = None if hint else self._guess(failure, entry, [key for key in known if key not in self._mapping])
        if guess and policy and guess.word in self._missing:
            self._misspelt(self._missing.pop(guess.word), entry, guess)
            return
        if policy == "near-miss" and not (guess or hint):
            return
        if guess:
            self._missing.pop(guess.word, None)
            help, fix = self._rename(failure, entry, guess)
        else:
            help, fix = hint or self._advice(failure, entry, known), None
        problem = Problem(
            entry.key_place,
            f"unknown key {quote(entry.key)}{self._inside}{' has no effect' if policy else ''}",
            help,
            fix,
            level=Level.WARNING if policy == "report" else None,
            tag="misspelt-key" if policy == "near-miss" else "unknown-key",
            subject=entry.key,
            meant=subschema.get("x-aliases", {}).get(entry.key) if hint else None,
        )
        is_own = [isinstance(subschema.get(name), dict) for name in ("x-rule", "x-level")]
        self._add(_annotate(failure, problem) if any(is_own) else problem, entry, guess.word if guess else None)

    def _guess(self, failure: Failure, entry: Node, absent: list[str]) -> Suggestion | None:
        aliases = failure.subschema.get("x-aliases", {})
        if failure.subschema.get("x-open") == "near-miss":
            alias = aliases.get(entry.key)
            return Suggestion(alias, certain=False) if alias in absent else near_miss(entry.key, absent)
        slip = near_miss(entry.key, [key for key in absent if key in self._missing]) or near_miss(entry.key, absent)
        if slip and (slip.certain or entry.key not in aliases):
            return slip
        if entry.key not in aliases and siblings_with_key(self._schema, failure, entry):
            return None
        return suggest(entry.key, absent, aliases)

    def _rename(self, failure: Failure, entry: Node, guess: Suggestion) -> tuple[str, Fix | None]:
        if wanted := unmet_requirement(self._schema, failure.subschema, guess.word, entry):
            return f"did you mean {quote(guess.word)}? Then {wanted}", None
        return f"did you mean {quote(guess.word)}?", rename_key(entry, guess.word, safe=guess.certain)

    def _advice(self, failure: Failure, entry: Node, known: list[str]) -> str:
        if elsewhere := move(self._schema, failure, entry):
            return elsewhere
        if twin := near_miss(entry.key, known):
            return f"remove it; {quote(twin.word)} is already set"
        unused = [key for key in known if key not in self._mapping]
        if 0 < len(unused) <= _MAX_KEYS_LISTED:
            taken = ", ".join(key for key in known if key in self._mapping)
            listed = ", ".join(unused) + (f" (already set: {taken})" if taken else "")
            return failure.annotation("x-help") or f"remove it, or use one of: {listed}"
        return failure.annotation("x-help") or "remove it"

    def _absent(self, failure: Failure, key: str) -> None:
        if any(self._validation.is_misspelt(self._mapping, other) for other in failure.subschema.get("x-depends", ())):
            return
        for entry in self._mapping.entries():
            is_stray = entry.key not in self._schema.vocabulary and entry.key not in self._reported
            if is_stray and (guess := near_miss(entry.key, [key])):
                self._misspelt(failure, entry, guess)
                return
        wanted = resolve(self._schema.definition, failure.subschema.get("properties", {}).get(key))
        choices = [option for option in wanted.get("enum", ()) if option is not None]
        help = f"add {quote(key)}" + (f" with {quote_all(choices)}" if choices else "")
        problem = Problem(
            self._mapping.key_place,
            failure.annotation("x-message") or f"missing required key {quote(key)}{self._inside}",
            failure.annotation("x-help") or help,
            tag="missing-key",
            subject=key,
        )
        problem = with_swallowed_key(_annotate(failure, problem), self._mapping, key)
        self._validation.add(problem, self._mapping[key])

    def _misspelt(self, missing: Failure, entry: Node, guess: Suggestion) -> None:
        problem = Problem(
            entry.key_place,
            f"found {quote(entry.key)} where the key {quote(guess.word)} is required",
            *self._rename(missing, entry, guess),
            tag="missing-key",
            subject=guess.word,
        )
        self._add(_annotate(missing, problem), entry, guess.word)

    def _bad_name(self, failure: Failure, entry: Node) -> None:
        place = entry.key_place
        if isinstance(entry.key, str):
            self._add(Problem(place, f"the key {quote(entry.key)} is not an allowed name", tag="unknown-key"), entry)
            return
        message = f"a key{self._inside} must be a string, but this reads as {describe(entry.key)}"
        ends = place._replace(end=place.start), place._replace(start=place.end)
        fix = Fix("Add quotes", [Edit(end, '"') for end in ends], safe=True) if place.text[:1] not in "*!" else None
        self._add(Problem(place, message, f"put it in quotes: {quote(place.text)}", fix, tag="wrong-type"), entry)
