"""Mistakes that only Python can hold: the root that a folder offers, callbacks, and attributes of an agent."""

from __future__ import annotations

from collections.abc import Iterator

from deflint.api import ERROR, WARNING, Example, File, Problem, rule
from deflint_rules.adk.analysis import surroundings
from deflint_rules.adk.analysis.releases import release_for
from deflint_rules.adk.data import releases
from deflint_rules.adk.data.framework import AGENT, APP, CALLBACKS, FRAMEWORK, INSTRUCTIONS, TABLE
from deflint_rules.adk.data.vocabulary import ROOT_NAME
from deflint_rules.adk.definitions import AdkDefinition
from deflint_rules.adk.definitions.python import Module, PythonAgent
from deflint_rules.adk.rules.examples import in_python
from deflint_rules.adk.shapes.python import ROOT
from deflint_rules.common.python.checks import fits, signature_problem, undeclared_problems
from deflint_rules.common.python.defined import class_of, classes_in
from deflint_rules.common.python.imports import importers_of, is_test
from deflint_rules.common.python.nodes import PythonNode, exported_value
from deflint_rules.common.requirements import unless_newer

_BUILD = "{}def build():\n    return Agent(name='clerk')\n\n\nroot_agent = build()\n"
_README = {"README.md": "Start it with `adk web`.\n"}


def _roots(file: File) -> list[PythonNode] | None:
    """The `root_agent` of an `agent.py` and of its package. None if the `adk` command may look elsewhere."""
    folder = file.parent
    if file.name != "agent.py" or folder.join(ROOT_NAME).is_file:
        return None
    modules = [each for each in (file, folder.join("__init__.py")) if each.is_file]
    apps = list(filter(None, (exported_value(module, "app") for module in modules)))
    if any(FRAMEWORK.is_a(app, APP) is not False for app in apps):
        return None
    roots = filter(None, (exported_value(module, "root_agent") for module in modules))
    return [*roots, *(app for app in apps if app.kind == "tuple" and FRAMEWORK.is_a(app[0], APP))]


@rule("adk/wrong-root", ERROR, on=Module, bad=in_python(_BUILD.format("async ")), good=in_python(_BUILD.format("")))
def wrong_root(module: Module) -> Iterator[Problem]:
    """`root_agent` is not an agent.

    The `adk` command tries the package, then `agent.py`, then `root_agent.yaml`, and fails if none gives an agent or an
    `app`. A coroutine worked before google-adk 1.0. It is a warning if the project's own code imports the name.
    """
    roots = module.file.derive(_roots)
    if not roots or any(fits(root, ROOT, FRAMEWORK) for root in roots):
        return
    root, release = roots[0], release_for(module.file)
    is_adks_own = (own := class_of(root)) and "google/adk/" in own.file.project_path
    if is_adks_own or (root.kind == "coroutine" and release.is_before("1")):
        return
    helps = {
        "coroutine": "make the function plain; a toolset connects by itself, when it is first used",
        "tuple": "assign it alone, with no comma after it",
        "function": "call the function",
    }
    help = 'call it "app"' if FRAMEWORK.is_a(root, APP) else helps.get(root.kind, "assign an agent, such as Agent(...)")
    users = (each for each in importers_of(module.file) if each.name != "__init__.py" and not is_test(each))
    is_used = any("root_agent" in each.text for each in users) or "await root_agent" in module.file.text
    if not is_used or surroundings.is_started_with_adk(module.file.parent):
        message = f"{root.label} is {root.noun}, so the adk command finds no agent here"
        yield Problem(root.written, message, help, level=WARNING if is_used else None)


@rule(
    "adk/missing-root",
    WARNING,
    on=Module,
    bad={**in_python("clerk = Agent(name='clerk')\n"), **_README},
    good={**in_python("root_agent = Agent(name='clerk')\n"), **_README},
)
def missing_root(module: Module) -> Iterator[Problem]:
    """An `agent.py` defines no `root_agent` and no `app`, in a project that is started with the `adk` command.

    The command says "No root_agent found". The rule keeps quiet about a module that other code imports, such as a
    sub-agent's, and about one that has a runner of its own.
    """
    file, folder = module.file, module.file.parent
    if file.derive(_roots) != [] or not surroundings.is_started_with_adk(folder):
        return
    is_hidden = any(call.variable == "root_agent" for call in module.calls)
    if surroundings.is_imported_or_run(file, is_guard_enough=not is_hidden):
        return
    made = [call for call in module.calls if AGENT in TABLE.ancestors(call.name)]
    if made and not any(map(surroundings.agent_module, folder.ancestors())):
        help = f"add root_agent = {made[-1].variable}" if made[-1].variable else 'assign the agent to "root_agent"'
        help = 'assign "root_agent" outside any guard or function' if is_hidden else help
        yield Problem(
            made[-1].place, 'nothing is called "root_agent" or "app", so the adk command finds no agent', help
        )


def _with_callback(parameters: str) -> Example:
    return in_python(f"def log({parameters}): ...\n\n\nroot_agent = Agent(name='clerk', before_model_callback=log)\n")


@rule(
    "adk/callback",
    ERROR,
    on=AdkDefinition,
    bad=_with_callback("callback_context"),
    good=_with_callback("callback_context, llm_request"),
)
def callback(definition: AdkDefinition) -> Iterator[Problem]:
    """A callback, or a function that gives the instruction, cannot take what ADK calls it with.

    An agent's callback gets `callback_context`, and a model's also `llm_request` or `llm_response`. A tool's gets
    `tool`, `args` and `tool_context`, and afterwards `tool_response`. A callback for errors also gets `error`. They are
    given by keyword. From google-adk 2.9, parameters with other names get them by position.
    """
    for member in definition.members:
        for key, at, value in member.callbacks():
            if not (problem := signature_problem(value, CALLBACKS[key], by_keyword=True)):
                continue
            release, by_position = release_for(member.file), signature_problem(value, CALLBACKS[key])
            problem = problem._replace(related=[(at, "it is given here")], because=[member.file, *release.files])
            if by_position:
                yield unless_newer(problem, release)
            elif release.is_before(releases.CALLBACKS_BY_POSITION):
                since = f"other names work from {releases.CALLBACKS_BY_POSITION}"
                yield problem._replace(help=f"{problem.help} ({release.in_use}, and {since})")
        for text in (member.node[key] for key in INSTRUCTIONS if member.kind == "LlmAgent"):
            if isinstance(text, PythonNode) and (problem := signature_problem(text, ["context"])):
                yield problem._replace(help=f"{problem.help}, or give its result")


def _with_field(field: str) -> Example:
    constructor = "    def __init__(self):\n        super().__init__(name='clerk')\n        self.visits = 0\n"
    return in_python(f"class Clerk(Agent):\n{field}{constructor}\n\nroot_agent = Clerk()\n")


@rule("adk/undeclared-field", ERROR, on=AdkDefinition, bad=_with_field(""), good=_with_field("    visits: int = 0\n\n"))
def undeclared_field(definition: AdkDefinition) -> Iterator[Problem]:
    """An attribute that is no field is assigned on an agent.

    Agents are Pydantic models, so the assignment raises. Declare the field in the class, or start its name with `_`.
    """
    if isinstance(definition, Module):
        for own in (each for each in classes_in(definition.file) if AGENT in TABLE.ancestors(each.base)):
            methods = (method for method in own.methods.values() if method.is_bound)
            yield from undeclared_problems(
                definition.file, FRAMEWORK, own.base, own, [use for each in methods for use in each.uses_of("self")]
            )
    elif isinstance(definition, PythonAgent) and definition.members and AGENT in definition.classes:
        call = definition.call
        if call.variable and f"{call.variable}." in call.file.text and call.word != "__init__":
            yield from undeclared_problems(call.file, FRAMEWORK, call.name, definition.own_class, list(call.uses))
