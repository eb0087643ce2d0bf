"""The definitions in a Python module: the module, each agent, and each other object of ADK's that it makes."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cached_property, partial

from deflint.api import WARNING, AgentFacts, Definition, File, Model, Node, Part, Problem, Tool, quote, quote_all
from deflint_rules.adk import advice
from deflint_rules.adk.analysis import inventory, parts
from deflint_rules.adk.analysis.lookup import member_of
from deflint_rules.adk.analysis.members import Member
from deflint_rules.adk.analysis.models import LITE_LLM_FROM, MCP_FROM
from deflint_rules.adk.analysis.python_graph import PythonGraph
from deflint_rules.adk.analysis.python_members import PythonMember, arguments_of
from deflint_rules.adk.analysis.releases import release_for
from deflint_rules.adk.data import vocabulary as adk
from deflint_rules.adk.data.framework import AGENT, APP, FRAMEWORK, KINDS, LITE_LLM, MCP_TOOLSETS, TABLE
from deflint_rules.adk.data.releases import PACKAGE
from deflint_rules.adk.definitions import AdkDefinition
from deflint_rules.adk.shapes import python as shapes
from deflint_rules.common.agents import agent_facts, name_of
from deflint_rules.common.code import Package, PythonCode
from deflint_rules.common.graphs import reachable
from deflint_rules.common.python.calls import Call, call_of
from deflint_rules.common.python.checks import keyword_problems, kind_problems
from deflint_rules.common.python.defined import class_called, class_of
from deflint_rules.common.python.framework import Made, PythonFile, definitions_in
from deflint_rules.common.python.imports import is_test
from deflint_rules.common.python.nodes import PythonNode
from deflint_rules.common.python.parts import model_parts, tool_parts
from deflint_rules.common.python.releases import Presence
from deflint_rules.common.requirements import allow_for_newer

_WRAPPERS = {
    **{f"{package}.tools.": "LangchainTool" for package in ("langchain", "langchain_core", "langchain_community")},
    **dict.fromkeys(("crewai.tools.", "crewai_tools."), "CrewaiTool"),
}
_APP_OPTIONS = ("name", "plugins", "events_compaction_config", "context_cache_config", "resumability_config")


def definitions_of(file: File) -> list[Definition]:
    kinds = {**dict.fromkeys(KINDS, PythonAgent), **{f"{name}.clone": Clone for name in KINDS}}
    return definitions_in(file, Module, kinds, otherwise=Instance)


class Module(PythonFile, AdkDefinition):
    framework = FRAMEWORK

    def parts(self) -> Iterator[Part]:
        yield from super().parts()
        if self.file.name == "agent.py" and not is_test(self.file):  # The `adk` command imports the package first.
            package = self.file.parent.join("__init__.py")
            yield PythonCode(self.node, module=package, imported=FRAMEWORK.modules, judged=self._if_needed)


class Instance(Made, AdkDefinition):
    """A call of one of ADK's classes or functions."""

    framework = FRAMEWORK
    kind = "instance"

    def __init__(self, call: Call) -> None:
        super().__init__(call)
        self.node, self.classes, self.own_class = arguments_of(call), TABLE.ancestors(call.name), class_called(call)

    def shape_problems(self) -> Iterator[Problem]:
        if not TABLE.covers(self.call.name):
            return  # Those of google-genai are checked where ADK is given them.
        own = self.own_class
        methods = (method for each in (own.lineage if own else ()) for method in each.methods.values())
        if any("validator" in mark.word for method in methods for mark in method.decorators):
            return  # The class may take anything.
        is_workflow = bool(self.members) and self.members[0].kind in adk.RUN_ALL
        hints = shapes.WORKFLOW_HINTS if is_workflow else shapes.HINTS
        signature = TABLE.signature(self.call.name, release_for(self.file))
        problems = list(keyword_problems(self.call, FRAMEWORK, hints=hints))
        lacking = [each for each in problems if each.tag == "missing-key"]
        if signature and len(lacking) > 1:  # The call is written for another interface, which is one mistake.
            problems = [problems[0]._replace(help=f"give {quote_all(sorted(signature.required), 'and')}")]
        yield from problems
        yield from _genai_problems(self.call)
        taken = next((taken for name, taken in shapes.TAKEN.items() if name in self.classes), {})
        keys = signature.keywords.difference(own.fields if own else ()) if signature else frozenset()
        yield from kind_problems(self.node, {key: taken[key] for key in taken if key in keys}, FRAMEWORK)
        if self.members:
            yield from _agent_problems(self.node, keys)
        elif APP in self.classes:
            yield from _app_problems(self.node)
        elif not self.classes.isdisjoint(MCP_TOOLSETS):
            yield from (each._replace(level=WARNING) for each in kind_problems(self.node, shapes.CONNECTION, FRAMEWORK))

    def refine(self, problem: Problem) -> Problem:
        problem = advice.for_python(problem, self.own_class if self.members else None)
        is_ours = problem.tag != "unknown-key" and problem.level is None
        return allow_for_newer(problem, release_for(self.file)) if is_ours else problem

    def held(self) -> Iterator[Part]:
        if LITE_LLM in self.classes:
            yield self._needs(LITE_LLM_FROM)
        elif not self.classes.isdisjoint(MCP_TOOLSETS):
            yield from parts.server_parts(self.node, "read it from the environment")
            if not release_for(self.file).is_before("2"):
                yield self._needs(MCP_FROM)

    def _needs(self, packages: tuple[str, ...]) -> Package:
        at = Node(self.call.callee.document, self.call.callee.path, self.call.name.rpartition(".")[2])
        judged = partial(FRAMEWORK.judged, cause=self.call)
        return Package(at, framework=PACKAGE, any_of=packages, user=self.file, judged=judged)


class PythonAgent(Instance):
    kind = "agent"

    @cached_property
    def members(self) -> list[Member]:
        return list(filter(None, [member_of(self.call)])) if self.is_live else []

    @property
    def workflows(self) -> list[PythonGraph]:
        members = (each for each in self.members if isinstance(each, PythonMember) and each.is_built_in)
        return [member.graph for member in members if member.graph]

    def shape_problems(self) -> Iterator[Problem]:
        yield from super().shape_problems()
        yield from (problem for graph in self.workflows for problem in graph.problems)

    def held(self) -> Iterator[Part]:
        return (part for member in self.members for part in parts.written_parts(member))

    def parts_in_force(self) -> Iterable[Part]:
        members = self.members if self.call.site is self.call else ()
        return (part for member in members for part in parts.parts_in_force(member))

    def facts(self) -> Iterator[AgentFacts]:
        """A factory that is given the name makes one agent for each call."""
        made = [] if self.node["name"].text else list(filter(None, map(member_of, self.call.variants)))
        named = {member.node["name"].text: member for member in made}
        for member in named.values() if any(named) else self.members:
            yield inventory.facts_of(member, member.graph if isinstance(member, PythonMember) else None)


class Clone(Instance):
    """A copy of an agent, with the model, the tools or the name that `update` gives it."""

    @property
    def _update(self) -> PythonNode:
        return self.call.bind("update")["update"]

    def held(self) -> Iterator[Part]:
        yield from model_parts(self._update["model"]) if "model" in self._update else ()
        yield from tool_parts(self._update["tools"]) if "tools" in self._update else ()

    def facts(self) -> Iterator[AgentFacts]:
        original = member_of(self.call.receiver) if self.call.receiver else None
        replaced = tuple(kind for key, kind in (("model", Model), ("tools", Tool)) if key in self._update)
        kept = (part for part in (parts.parts_in_force(original) if original else ()) if not isinstance(part, replaced))
        if "name" in self._update:
            given = [*self.held_parts, *kept]
            models = (part for part in given if isinstance(part, Model))
            yield agent_facts(name_of(self._update["name"]), self.call.place, models, given)


def _agent_problems(node: PythonNode, keys: frozenset[str]) -> Iterator[Problem]:
    yield from (each for each in shapes.VALUES.check(node).problems if each.at.path[-1:] and each.at.path[-1] in keys)
    config = _as_data(node["generate_content_config"])
    if "generate_content_config" in keys and config.is_mapping:
        for problem in shapes.GENERATION.check(config).problems:
            yield advice.for_genai(problem, node.file) if problem.tag == "unknown-key" else problem
    for tool in node["tools"].items() if "tools" in keys else ():
        if FRAMEWORK.is_a(tool, AGENT):
            help = f'write AgentTool(agent={tool.word or "..."}), or move it to "sub_agents"'
            yield Problem(tool.written, "an agent cannot be a tool", help, tag="wrong-type")
        elif tool.kind == "instance" and tool.name.startswith(tuple(_WRAPPERS)):
            wrapper = next(wrapper for start, wrapper in _WRAPPERS.items() if tool.name.startswith(start))
            help = f"wrap it: {wrapper}(tool=...)"
            yield Problem(tool.written, "this is another framework's tool", help, level=WARNING, tag="wrong-type")
        elif tool.kind == "external" and _is_module(tool):
            help = f"import the tool from {quote(tool.name)}"
            yield Problem(tool.written, f"{quote(tool.word)} is a module, not a tool", help, tag="wrong-type")


def _genai_problems(call: Call) -> Iterator[Problem]:
    """Those of the keywords of google-genai's classes among its arguments, however deep."""
    for inner in reachable(_genai_calls(call), _genai_calls):
        for problem in keyword_problems(inner, FRAMEWORK):
            yield advice.for_genai(problem, inner.file) if problem.subject else problem


def _genai_calls(call: Call) -> Iterator[Call]:
    """An agent's config is left to its schema."""
    values = (each for each in call.node.entries() if each.key != "generate_content_config")
    given = (item for each in values for item in each.items() or [each])
    return filter(None, (call_of(each) for each in given if each.name.startswith("google.genai.")))


def _is_module(value: PythonNode) -> bool:
    is_plain = TABLE.canonical(value.name) == value.name
    return is_plain and TABLE.has_module(value.name, release_for(value.file)).presence is Presence.PRESENT


def _as_data(value: PythonNode) -> Node:
    """A value with the arguments of each of google-genai's classes in place of the instance."""
    call = call_of(value)
    is_model = call and call.name.startswith("google.genai.") and call.word[:1].isupper() and not class_of(value)
    given = value.arguments if is_model else value
    if given.is_list:
        return given.with_items([*map(_as_data, given.items())])
    return given.overlay({each.key: _as_data(each) for each in given.entries()}) if given.is_mapping else given


def _app_problems(node: PythonNode) -> Iterator[Problem]:
    name, release = node["name"], release_for(node.file)
    pattern = r"[A-Za-z][A-Za-z0-9_-]*" if not release.is_before("2") else r"(?!\d)\w+"
    if (
        name.text is not None
        and not release.is_before("1.19")
        and (name.text == "user" or not re.fullmatch(pattern, name.text))
    ):
        help = 'start with a letter, use letters, digits and underscores, and avoid "user"'
        yield Problem(name, f"an app cannot be called {name.shown}", help, tag="invalid-value", because=release.files)
    is_sound = node.is_complete and all(entry.key in _APP_OPTIONS for entry in node.entries())
    if is_sound and not release.is_before("2"):  # Its declaration has a default, which a validator refuses.
        yield Problem(node, 'an App needs "root_agent"', "add root_agent=...", tag="missing-key")
