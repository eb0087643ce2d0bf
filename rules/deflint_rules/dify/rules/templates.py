"""The rules for Jinja: a template node's `template`, and a prompt's `jinja2_text`."""

from __future__ import annotations

from collections.abc import Iterator

from deflint.api import ERROR, WARNING, Problem, quote, rule
from deflint_rules.common.guesses import fixed_within, unknown_name
from deflint_rules.common.standard import changed
from deflint_rules.dify.analysis.jinja import environment
from deflint_rules.dify.analysis.references import PLACEHOLDER
from deflint_rules.dify.definitions import App
from deflint_rules.dify.rules.examples import TEMPLATE, app


@rule("dify/jinja", ERROR, on=App, bad=changed(app(TEMPLATE), "{{ topic }}", "{{#start.topic#}}"), good=app(TEMPLATE))
def jinja(app: App) -> Iterator[Problem]:
    """A Jinja template has a syntax error, or uses a filter or test that Jinja lacks.

    The node fails. It is an error if every run reaches the node and it has no error strategy. `{{#node.name#}}` is a
    syntax error here: a template sees only the node's own variables.
    """
    for template in app.templates:
        if error := template.error:
            start, end = template.span(error.lineno)
            if found := PLACEHOLDER.search(template.text, start, end):
                help = f"add it to {template.variables.label}, and write {quote(f'{{{{ {found[2]} }}}}')}"
                problem = Problem(
                    template.node.within(*found.span()), f"{quote(found[0])} is not valid in a Jinja template", help
                )
            else:
                problem = Problem(template.place(error.lineno), f"invalid Jinja: {(error.message or '').rstrip('.')}")
            yield app.failure(template.step, problem)
        for what, part in template.unknown_functions():
            problem = Problem(
                template.place(part.lineno, part.name),
                f"Jinja has no {what} {quote(part.name)}",
                "do this in a code node",
            )
            known = environment().filters if what == "filter" else environment().tests
            problem = unknown_name(problem, known, name=part.name, is_legal=True)._replace(fix=None)
            # Under a condition, Jinja complains only if it gets there.
            yield app.failure(template.step, problem, is_certain=not template.has_branches)


@rule(
    "dify/jinja-variable",
    WARNING,
    on=App,
    bad=changed(app(TEMPLATE), "{{ topic }}", "{{ topics }}"),
    good=app(TEMPLATE),
    fixable=True,
)
def jinja_variable(app: App) -> Iterator[Problem]:
    """A Jinja template uses a name that is not among its node's variables.

    It is rendered as nothing, and reading an attribute of it fails the node. A name that is given a `default` or is
    tested with `defined` is not reported.
    """
    for template in app.templates:
        variables = template.variables
        given = [item["variable"].text for item in variables.items()]
        if (
            None in given
            or app.validation.is_faulty(variables)
            or app.validation.is_misspelt(variables.parent, variables.key)
        ):
            continue
        for name in (name for name in template.needed_names() if name.name not in given):
            span = template.span(name.lineno, name.name)
            message = f"in {template.step}: the template uses {quote(name.name)}, which is not among its variables"
            problem = Problem(template.node.within(*span), message, f"add it to {variables.label}")
            problem = unknown_name(problem, given, name=name.name)._replace(fix=None)
            is_exact = template.text[slice(*span)] == name.name and str(problem.meant).isidentifier()
            yield fixed_within(problem, template.node, *span) if is_exact else problem
