"""The kinds of definition, and how the version bears on what their schemas find."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property

from deflint.api import (
    WARNING,
    AgentFacts,
    Definition,
    Document,
    Fact,
    File,
    Model,
    Node,
    Part,
    Problem,
    Prompt,
    Unknown,
    Validation,
    remove,
)
from deflint.api import Tool as ToolName
from deflint_rules.common.requirements import allow_for_newer
from deflint_rules.objectstack.analysis.machine import State
from deflint_rules.objectstack.analysis.normalising import YAML, Normalised
from deflint_rules.objectstack.analysis.packages import Package
from deflint_rules.objectstack.analysis.versions import Version, package_of, version_of
from deflint_rules.objectstack.data.eras import DROPPED_FORMATS, DROPPED_STEPS, Era
from deflint_rules.objectstack.data.hints import Removal
from deflint_rules.objectstack.recognition import KINDS, SPEC, files_below
from deflint_rules.objectstack.shapes import schema_for

_PROVIDERS = {"openai": "openai", "anthropic": "anthropic"}


class Metadata(Definition):
    dialect = "objectstack"

    def __init__(
        self,
        document: Document,
        shape: str,
        *,
        undefined: Unknown | None = None,
        is_conditional: bool = False,
        is_validated: bool = True,
    ) -> None:
        self.shape = shape
        self.is_conditional = is_conditional
        """It is made inside a function or a test, so it may never be registered."""
        self.is_validated = is_validated
        """False inside a stack that turns validation off."""
        self.version: Version = version_of(document.file)
        self._schema = schema_for(shape, self.version.era)
        self.normalised = Normalised(document.root, self._schema.definition, undefined)
        super().__init__(self.normalised.node)

    def block(self, shape: str, key: str) -> Node:
        """An agent's block, or this definition if it is such a block on its own. Otherwise an absent node."""
        return self.node if self.shape == shape else self.node[key if self.shape == "agent" else None]

    def parts(self) -> Iterator[Part]:
        yield from (Prompt(self.node[key]) for key in ("instructions", "role", "description") if self.kind in KINDS)
        model = self.block("model", "model")
        yield Model(model["model"], provider=model["provider"])
        yield from map(ToolName, self.node["tools"].items() if self.kind == "skill" else ())
        if self.node["lifecycle"].is_mapping:
            yield from (Prompt(state.node["meta"]["aiInstructions"]) for state in State(self.node["lifecycle"]).walk())

    def parts_in_force(self) -> Iterator[Model]:
        from deflint_rules.common.agents import default_model, unknown_model

        block = self.block("model", "model")
        if block.is_mapping:
            provider = block["provider"]
            if not provider.exists:
                provider = Node(block.document, provider.path, "openai" if block.is_complete else Unknown())
            yield Model(block["model"], provider=provider, providers=_PROVIDERS, settings=[block])
        elif self.shape == "agent" and self.node.is_mapping:
            is_left_out = not block.exists and self.node.is_complete
            yield (default_model if is_left_out else unknown_model)(block if block.exists else self.node["name"])

    @cached_property
    def name(self) -> str | None:
        return self.node["name"].text

    def is_sound(self, node: Node) -> bool:
        """Whether a value is known, and nothing has been said about it yet."""
        return node.is_set and not self.validation.is_faulty(node) and node.path not in self._doubtful_paths

    @cached_property
    def _doubtful_paths(self) -> set[object]:
        return {node.path for node, _ in self.normalised.doubtful}

    def validate(self) -> Validation:
        validation = self._schema.check(self.node)
        validation.problems = [self._for_version(problem) for problem in validation.problems]
        validation.problems += [self._removed(*found) for found in self.normalised.removed]
        for node in self.normalised.not_finite:
            validation.add(Problem(node, f"{node.label} must be a finite number", tag="invalid-value"), node)
        validation.problems = [self.judged(problem) for problem in validation.problems]
        return validation

    def refine(self, problem: Problem) -> Problem:
        is_tolerated = problem.tag == "duplicate-key" and self.node.document.syntax is not YAML
        return problem._replace(level=WARNING) if is_tolerated else problem

    def judged(self, problem: Problem) -> Problem:
        """A refusal by the schema, lowered if nothing applies the schema."""
        return problem if self.is_validated else problem._replace(level=WARNING)

    def _for_version(self, problem: Problem) -> Problem:
        at, version = problem.at, self.version
        if problem.tag == "unknown-key" and ("triggerConditions" in at.path[:-1] or self.shape == "condition"):
            return problem
        if problem.tag == "unknown-key" and version.era == Era.LENIENT and problem.level == WARNING:
            problem = problem._replace(message=f"{problem.message}, and {SPEC} 17 refuses it")
        is_dropped = isinstance(at, Node) and at.text in (*DROPPED_FORMATS, *DROPPED_STEPS)
        if version.era > Era.BASELINE and not is_dropped:
            return allow_for_newer(problem, version.release)
        return problem._replace(because=version.files) if is_dropped or problem.tag == "unknown-key" else problem

    def _removed(self, node: Node, removal: Removal) -> Problem:
        is_lenient = self.version.era == Era.LENIENT
        where = f"in {SPEC} {removal.version}" if removal.version else f"from {SPEC}"
        message = f"{node.label} will be refused by {SPEC} 17" if is_lenient else f"{node.label} was removed {where}"
        is_still_used, is_empty = is_lenient and removal.version == "17", node.value in (None, [], {}, "")
        must_move = node.key == "tools" and not is_empty  # Into a skill, which is a definition of its own.
        fix = None if is_still_used or must_move else remove(node, safe=is_empty)
        level, because = WARNING if is_lenient else None, self.version.files
        return Problem(node.key_place, message, removal.help, fix, level=level, because=because, tag="removed-key")


class Record(Metadata):
    """Something with a name and a label, which a package can protect."""


class Agent(Record):
    kind = "agent"

    def agents(self) -> Iterator[AgentFacts]:
        """The agent, with its skills' tools. A skill that is defined elsewhere stands for its own."""
        from deflint_rules.common.agents import agent_facts, name_of

        tools = [tool["name"] for tool in self.node["tools"].items()]
        prompts: list[Prompt] = []
        for skill in self.node["skills"].items():
            known = package_around(self).records.get(("skill", skill.text or ""))
            unseen = Node(skill.document, skill.path, f"skill:{skill.text}") if skill.text else skill
            tools += known[0].node["tools"].items() if known else [unseen]
            prompts += (Prompt(one.node["instructions"]) for one in known or ())
        if self.node.is_mapping:
            name, parts = (
                self.node["name"],
                [*map(ToolName, tools), *(one for one in self.parts() if isinstance(one, Prompt)), *prompts],
            )
            yield agent_facts(name_of(name), name, self.parts_in_force(), parts, variables=_variables(self.node))


def _variables(agent: Node) -> Iterator[Fact]:
    for node in agent.walk():
        if node.is_unknown and (spot := node.spot):
            source = node.document.text[spot.start : spot.end]
            yield from (Fact(name, node) for name in re.findall(r"\bprocess\.env\??(?:\.|\[['\"])(\w+)", source))


class Skill(Record):
    kind = "skill"


class Tool(Record):
    kind = "tool"


class Stack(Metadata):
    """The top of a project's config. Its agents, skills and tools are definitions of their own."""

    kind = "stack"


class Block(Metadata):
    """A block of an agent or a skill that is checked on its own, such as a model."""

    kind = "part"


def class_for(shape: str) -> type[Metadata]:
    classes: dict[str, type[Metadata]] = {"agent": Agent, "skill": Skill, "tool": Tool, "stack": Stack}
    return classes.get(shape, Block)


def package_around(definition: Metadata) -> Package[Record]:
    file = definition.file
    folder = file.parent.derive(package_of)
    return folder.derive(_packages).get(file.project.deployment_of(file)) or Package(folder)


def _packages(folder: File) -> dict[str, Package[Record]]:
    """A project's packages, by deployment."""
    project, packages = folder.project, dict[str, Package[Record]]()
    found = (definition for file in files_below(folder) for definition in project.load(file))
    for definition in (one for one in found if one.file.parent.derive(package_of) is folder):
        key = project.deployment_of(definition.file)
        package = packages.get(key) or packages.setdefault(key, Package(folder))
        if isinstance(definition, Record) and definition.name:
            package.records.setdefault((definition.kind, definition.name), []).append(definition)
        if isinstance(definition, Skill):
            package.listed.update(item.text for item in definition.node["tools"].items() if item.text)
        package.has_stack |= isinstance(definition, Stack) and not definition.is_conditional
    return packages
