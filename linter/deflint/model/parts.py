"""What a definition holds, in terms that every framework shares. Rules on parts serve all dialects at once."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Literal

from deflint.base.values import Unknown
from deflint.model.nodes import Node
from deflint.model.validation import Validation


@dataclass(eq=False, repr=False)
class Part:
    """One value of a definition. Its fields say how the framework treats it."""

    node: Node
    """Where it is written, which may be in another file."""
    _: KW_ONLY
    is_pasted: bool = False
    """Whether an unknown value here is text with variables pasted into it, so that the rest can be judged."""
    exempt_from: Collection[str] = ()
    """The ids of the shared rules that pass it over, such as where a rule of the dialect's own says the same."""

    @property
    def text(self) -> str:
        """The value, or as much of it as is known. Empty if it is no string."""
        value = self.node.value
        return value if isinstance(value, str) else value.text if self.is_pasted and isinstance(value, Unknown) else ""

    def is_sound(self, validation: Validation) -> bool:
        """Whether rules are to see it: it is known, and the schema has not faulted it."""
        is_known = type(self.node.value) is str or self.node.is_set or bool(self.text)
        return is_known and not (validation.problems and validation.is_faulty(self.node))


@dataclass(eq=False, repr=False, kw_only=True)
class Prompt(Part):
    """Text that reaches a model. For a prompt in a file, the node is `file.read(PLAIN_TEXT).root`."""

    placeholders: Literal["{{x}}", "{x}", "other"] | None = None
    """The form of placeholder that the framework fills in it. The shared rules leave the braces of `other` alone."""
    takes_extra_braces: bool = False
    """Whether `{{x}` and `{x}}` are filled as `{x}` is."""
    variables: Collection[object] = ()
    """The names that are declared for those placeholders."""
    named_by: Node | None = None
    """For a prompt in a file, the value that names the file."""


class Code(Part):
    """A program's source text, written in the definition."""


@dataclass(eq=False, repr=False, kw_only=True)
class Model(Part):
    """A model's name."""

    provider: Node | None = None
    """Where the provider is written apart from the name."""
    default_provider: str = ""
    """Who gets a name that has no provider and belongs to no vendor's family."""
    is_rerouted: bool = False
    """Whether calls may go elsewhere than to the provider's own service, where a model can have any name."""
    prefixes: Literal["any case", "lower case"] | None = None
    """Whether the framework takes the provider from the start of the name, as in `openai/gpt-6-luna`."""
    refused_prefixes: Mapping[str, str] | None = None
    """Prefixes that work elsewhere but not in this framework, each with the one to write, which may be empty."""
    providers: Mapping[str, str] | None = None
    """What to write here for each provider that the framework takes, so that a fix can change it. That is the value
    of `provider` if it is written apart, and otherwise what goes in front of the name, such as `gemini/`."""
    settings: Sequence[Node] = ()
    """The mappings that hold its `temperature`, `max_tokens`, `api_key` and the like. Of two, the later wins."""


@dataclass(eq=False, repr=False, kw_only=True)
class Endpoint(Part):
    """The address of a model, a server or a collector."""

    serves: Literal["model", "server"] = "model"
    """Among the parts in force, whether a model or an MCP server is behind it."""
    settings: Node | None = None
    """Where the keys and headers that are sent to it are, if not in the mapping around it."""


@dataclass(eq=False, repr=False, kw_only=True)
class Command(Part):
    """A program that the framework starts, such as an MCP server."""

    args: Sequence[Node] = ()
    """Its arguments, in order."""


@dataclass(eq=False, repr=False, kw_only=True)
class Credential(Part):
    """A value that stands where a credential does, or that has one inside it."""

    name: str = ""
    """The key, header, variable or flag that it is given for."""
    instead: str = ""
    """What to write so that the framework takes it from the environment, such as `${NAME}`. Empty if nothing does."""
    advice: str = ""
    """What to do with it, where there is no such thing to write."""
    may_be_ordinary: bool = False
    """Whether other values stand here too, so that a secret's name is not enough."""
    is_marked: bool = False
    """Whether the definition marks it as a secret, so that it is one whatever its name."""
    is_only_masked: bool = False
    """Whether it only may hold a credential anywhere, so that all of it is masked and it is no finding in itself."""

    def is_sound(self, validation: Validation) -> bool:
        """A credential has leaked even if the schema refuses its key."""
        return bool(self.text)


class Tool(Part):
    """The name of a tool that an agent may call."""


@dataclass(eq=False, repr=False, kw_only=True)
class Safeguard(Part):
    """A setting that turns a protection off. Declare it only when it has such a value."""

    effect: str
    """What follows from it, as a clause: "certificates are not checked"."""
