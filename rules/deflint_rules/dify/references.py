"""What an app refers to: its nodes, their handles and their variables, as its rules resolve them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

from deflint.api import Reference, Referent
from deflint_rules.common.referring import names, to_name
from deflint_rules.dify.analysis.references import Names, NameTarget, WrittenName
from deflint_rules.dify.analysis.shared import environment_of, model_selector
from deflint_rules.dify.definitions import App, WrappedApp


def references(app: App | WrappedApp) -> Iterator[Reference]:
    if isinstance(app, WrappedApp):
        return
    packages = names((package.key, Referent(package, "agent")) for package in app.node["agent_packages"].entries())
    yield from (to_name(reference, packages) for reference in app.package_refs)
    variables = environment_of(app.node).items()
    models = names((name, Referent(one["name"], "model")) for name, one in variables if one["value_type"].text == "llm")
    yield from (to_name(name, models) for step in app.steps("llm") for name in model_selector(step).items()[1:2])
    for found in filter(None, _written_names(app)):
        yield Reference(found.at, [_referent(found.target)] if found.target else [], partial(_choices, found.legal))
    for template in app.templates:
        given = names((item["variable"].text, Referent(item, "variable")) for item in template.variables.items())
        places = ((name.name, template.place(name.lineno, name.name)) for name in template.names())
        yield from (to_name(place, given) for name, place in places if place.text == name)


def _written_names(app: App) -> Iterator[WrittenName | None]:
    known = app.references
    for edge in app.flow.edges:
        yield from (known.end(edge, "source"), known.end(edge, "target"), known.handle(edge))
    for step in app.flow.steps:
        yield from (known.container(step), known.body_start(step), *known.unfinished(step))
    for use in known.uses:
        yield from (use.owner, use.name)


def _referent(target: NameTarget) -> Referent:
    declaration, step = target
    label = str(step) if step else "" if declaration else "provided by Dify"
    is_step = step and declaration and declaration.path == step.node["id"].path
    return Referent(step.data if step and is_step else declaration, label)


def _choices(legal: Callable[[], Names | None]) -> dict[str, str]:
    return {name: _referent(target).label for name, target in (legal() or {}).items()}
