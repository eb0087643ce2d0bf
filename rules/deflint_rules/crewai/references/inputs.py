"""What a crew's placeholders refer to: its inputs."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from deflint.api import Reference, Referent
from deflint_rules.common.referring import names, to_name
from deflint_rules.crewai.analysis.braces import braces_in, filled_in
from deflint_rules.crewai.analysis.crews import Crew, Kickoff


def placeholders(crew: Crew, kickoffs: Iterable[Kickoff]) -> Iterator[Reference]:
    given = (pair for kickoff in kickoffs for pair in (kickoff.inputs or {}).items())
    inputs = names((name, Referent(node, "input")) for name, node in given)
    plain = (brace for brace in braces_in(filled_in(crew)) if brace.form == "plain")
    return (to_name(brace.node.within(*brace.name_span), inputs) for brace in plain)
