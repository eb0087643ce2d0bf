"""The HoloDeck files other than agents."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from deflint.api import (
    ERROR,
    PLAIN_TEXT,
    WARNING,
    Command,
    Definition,
    Endpoint,
    File,
    Model,
    Node,
    Part,
    Problem,
    Prompt,
    Safeguard,
    Validation,
)
from deflint_rules.common.credentials import credentials_among, credentials_in
from deflint_rules.common.lax import as_bool
from deflint_rules.common.requirements import allow_for_newer, release_of
from deflint_rules.holodeck import advice
from deflint_rules.holodeck.analysis.agents import is_rerouted
from deflint_rules.holodeck.analysis.editions import config_marks
from deflint_rules.holodeck.data.editions import (
    CONFIG_KEYS,
    CONFIG_NAMES,
    CONTRACT,
    NEWEST_KNOWN,
    PACKAGE,
    RUNTIME,
    SYNTAX,
)

_VARIABLE = "${NAME}"
# Prompts, schemas and tests may talk about passwords without holding one.
_PROSE_SECTIONS = ("instructions", "response_format", "test_cases")


class HoloDeckFile(Definition):
    dialect = "holodeck"

    def __init__(self, node: Node, edition: str) -> None:
        super().__init__(node)
        self.edition = edition

    def refine(self, problem: Problem) -> Problem:
        """Add what only this framework can say about a reader's or schema's problem."""
        if problem.tag == "duplicate-key" and self.edition == CONTRACT and self.file.suffix != ".json":
            return problem._replace(level=ERROR)  # YAML 1.2 forbids it.
        problem = advice.for_any_file(problem)
        is_released = self.edition == RUNTIME and problem.level != WARNING
        return allow_for_newer(problem, release_of(self.file, PACKAGE, NEWEST_KNOWN)) if is_released else problem


class Layer(HoloDeckFile):
    """An agent or a config: the two files that hold models, servers and credentials."""

    @cached_property
    def models(self) -> list[Node]:
        raise NotImplementedError

    def tools(self, *types: str) -> list[Node]:
        """The tools that this file itself declares, of any type unless some are given."""
        raise NotImplementedError

    @property
    def merged(self) -> Node:
        """What the framework validates."""
        return self.node

    def parts(self) -> Iterator[Part]:
        for model in self.models:
            endpoints = [model[key] for key in ("endpoint", "base_url") if key in model and model[key].value]
            yield Model(model["name"], provider=model["provider"], is_rerouted=is_rerouted(model))
            yield from (Endpoint(endpoint, settings=model, is_pasted=True) for endpoint in endpoints)
        for tool in self.tools():
            yield Prompt(tool["description"], is_pasted=True)
            if "keyword_index" in tool:
                yield Endpoint(tool["keyword_index"]["endpoint"], is_pasted=True)
                if as_bool((verifies := tool["keyword_index"]["verify_certs"]).value) is False:
                    yield Safeguard(verifies, effect="certificates are not checked")
        for server in self.tools("mcp"):
            arguments = server["args"].items()
            is_reported = self.edition == RUNTIME and passes_for_localhost(server["url"])
            yield Endpoint(server["url"], is_pasted=True, exempt_from=["common/plain-http"] if is_reported else ())
            yield Command(server["command"], args=arguments)
            yield from credentials_among(arguments, instead=_VARIABLE)
        sections = (section for section in self.node.entries() if section.key not in _PROSE_SECTIONS)
        found = credentials_in(*sections, instead=_VARIABLE, is_pasted=True)
        # Under `parameters` a value only describes.
        yield from (part for part in found if "parameters" not in part.node.path)


def passes_for_localhost(url: Node) -> bool:
    return re.match(r"http://(localhost|127\.0\.0\.1)(?![:/?#]|\d*(?:[:/?#]|$))", url.text or "") is not None


class Config(Layer):
    kind = "config"

    def __init__(self, file: File, edition: str) -> None:
        super().__init__(file.read(SYNTAX[edition]).root, edition)

    @property
    def is_empty(self) -> bool:
        """The loader treats an empty config as absent."""
        return not self.node.value

    def parts_in_force(self) -> Iterable[Part]:
        """No parts, since a config's values count through the agents that inherit them."""
        return ()

    def validate(self) -> Validation:
        if self.is_empty:
            return Validation()
        if self.edition == RUNTIME:
            from deflint_rules.holodeck.shapes import runtime

            return runtime.CONFIG.check(self.node)
        from deflint_rules.holodeck.shapes import contract

        return contract.without_nan(contract.CONFIG.check(self.node), self.models)

    @cached_property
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

    @property
    def is_refused(self) -> bool:
        found = (problem for tag, listed in self.tagged_problems.items() if tag != "misspelt-key" for problem in listed)
        return any(problem.level in (None, ERROR) for problem in found)


class EitherConfig(RuntimeConfig):
    """A config whose edition nothing settles. What only 0.7 refuses in it is a warning."""

    @cached_property
    def doubt(self) -> str | None:
        if self.file.derive(ContractConfig).is_refused:
            return None
        return f'contract 1.0 accepts this file; set target = "{RUNTIME}" or "{CONTRACT}" under [holodeck]'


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


class PromptFile(NamedFile):
    """A prompt that cannot be read as text."""

    def __init__(self, file: File) -> None:
        super().__init__(file.read(PLAIN_TEXT).root, RUNTIME, "prompt")


class Instructions(PromptFile):
    """HoloDeck reads these in the machine's own encoding."""

    def refine(self, problem: Problem) -> Problem:
        if self.file.defect and self.file.defect.is_stray_bytes:
            return problem._replace(level=WARNING, help="save it as UTF-8; as it is, it loads only on Windows")
        return problem


def config_as(file: File, edition: str | None) -> Config:
    """A config in an edition. If none is given and both refuse the file, the one with more marks says why."""
    if edition:
        return file.derive(RuntimeConfig) if edition == RUNTIME else file.derive(ContractConfig)
    marks = config_marks(file)
    if marks[CONTRACT] >= max(marks[RUNTIME], 1) and (contract := file.derive(ContractConfig)).is_refused:
        return contract
    return file.derive(EitherConfig)


def shadowed_config(folder: File) -> ShadowedConfig | None:
    preferred, fallback = map(folder.join, CONFIG_NAMES)
    # One that has none of our keys is another product's, and so is not being missed.
    is_shadowed = preferred.is_file and fallback.is_file and not fallback.top_keys.isdisjoint(CONFIG_KEYS)
    return fallback.derive(ShadowedConfig) if is_shadowed and preferred.real is not fallback.real else None
