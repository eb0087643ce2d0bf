"""The HoloDeck files other than agents."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property

from deflint.api import ERROR, Definition, File, Node, Problem, Validation
from deflint_rules.holodeck import advice
from deflint_rules.holodeck.editions import CONTRACT, RUNTIME, SYNTAX


class HoloDeckFile(Definition):
    dialect = "holodeck"

    def __init__(self, node: Node, edition: str) -> None:
        super().__init__(node)
        self.edition = edition

    def refine(self, problem: Problem) -> Problem:
        """Add what only this framework can say about a reader's or schema's problem."""
        if problem.tag == "duplicate-key" and self.edition == CONTRACT and self.file.suffix != ".json":
            return problem._replace(level=ERROR)  # YAML 1.2 forbids it.
        return advice.for_any_file(problem)

    @cached_property
    def tagged_problems(self) -> Mapping[str, Sequence[Problem]]:
        return {tag: list(map(self.refine, found)) for tag, found in super().tagged_problems.items()}


class Layer(HoloDeckFile):
    """An agent or a config: the two files that hold models, servers and credentials."""

    def models(self) -> list[Node]:
        raise NotImplementedError

    def tools(self, *types: str) -> list[Node]:
        """The tools that this file itself declares, of any type unless some are given."""
        raise NotImplementedError

    @property
    def merged(self) -> Node:
        """What the framework validates."""
        return self.node


class Config(Layer):
    kind = "config"

    def __init__(self, file: File, edition: str) -> None:
        super().__init__(file.read(SYNTAX[edition]).root, edition)

    @property
    def is_empty(self) -> bool:
        """The loader treats an empty config as absent."""
        return not self.node.value

    def validate(self) -> Validation:
        if self.is_empty:
            return Validation()
        if self.edition == RUNTIME:
            from deflint_rules.holodeck.shapes import runtime

            return runtime.CONFIG.check(self.node)
        from deflint_rules.holodeck.shapes import contract

        return contract.CONFIG.check(self.node)

    def models(self) -> list[Node]:
        return self.node["providers"].entries()

    def tools(self, *types: str) -> list[Node]:
        return self.node["mcp_servers"].items() if not types or "mcp" in types else []


class RuntimeConfig(Config):
    def __init__(self, file: File) -> None:
        super().__init__(file, RUNTIME)


class ContractConfig(Config):
    def __init__(self, file: File) -> None:
        super().__init__(file, CONTRACT)


class ShadowedConfig(Definition):
    """A config.yaml beside a config.yml. It is never read, so nothing in it is a fault."""

    dialect = "holodeck"
    kind = "shadowed-config"

    def __init__(self, file: File) -> None:
        super().__init__(file.read(SYNTAX[RUNTIME]).root)
        self.preferred = file.parent.join("config.yml")


class NamedFile(HoloDeckFile):
    """A response schema or a test-case list. Its content is judged as a part of each agent that names it."""

    def __init__(self, node: Node, edition: str, kind: str) -> None:
        super().__init__(node, edition)
        self.kind = kind

    def refine(self, problem: Problem) -> Problem:
        problem = super().refine(problem)
        if problem.tag != "syntax" or self.kind != "response-format" or problem.error_type:
            return problem
        is_yaml = self.file.suffix in (".yaml", ".yml")
        help = "HoloDeck 0.7 reads a schema file as JSON, whatever its extension" if is_yaml else problem.help
        return problem._replace(error_type="invalid_json_schema", help=help)
