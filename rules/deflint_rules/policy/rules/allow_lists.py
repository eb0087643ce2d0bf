"""Hold each definition to the policy of its own file, wherever the values that it gets are written."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from deflint.api import (
    ERROR,
    WARNING,
    Command,
    Definition,
    Example,
    File,
    Model,
    Node,
    Part,
    Problem,
    quote,
    quote_all,
    rule,
)
from deflint_rules.common.hosts import addresses_in
from deflint_rules.common.launchers import started_by
from deflint_rules.common.models import model_name, spelt

_MAX_SHOWN = 5


class Use(NamedTuple):
    node: Node
    name: str | None
    """None if it is known only at run time."""
    aliases: Sequence[str] = ()
    """Other spellings that a glob may match."""
    interpreter: str = ""
    because: Sequence[File] = ()


def _models(parts: Iterable[Part]) -> Iterator[Use]:
    for model in parts:
        if isinstance(model, Model) and ((model.node.text or "").strip() or model.node.is_unknown):
            name, provider = model_name(model), model.provider or model.node
            at = provider if provider.is_unknown and not model.node.is_unknown else model.node
            yield Use(at, name and str(name), because=[provider.file])


def _hosts(parts: Iterable[Part]) -> Iterator[Use]:
    return (Use(one.node, one.host, [f"{one.host}:{one.port}"]) for one in addresses_in(parts))


def _servers(parts: Iterable[Part]) -> Iterator[Use]:
    for one in (one for part in parts if isinstance(part, Command) for one in started_by(part)):
        yield Use(one.node, one.name, [one.with_version], one.launcher if one.kind == "program" else "")


class AllowList(NamedTuple):
    key: str
    noun: str
    uses: Callable[[Iterable[Part]], Iterator[Use]]
    respell: Callable[[str], str] = str

    def globs(self, definition: Definition) -> list[str] | None:
        globs = definition.file.options("policy").get(self.key)
        return globs if isinstance(globs, list) else None

    def breaches(self, definition: Definition) -> Iterator[Problem]:
        if (globs := self.globs(definition)) is None:
            return
        patterns = [self.respell(glob.lower()) for glob in globs]
        for use in self.uses(definition.parts_in_force()):
            if use.name is None or (use.interpreter and use.interpreter in patterns):
                continue
            if not any(fnmatchcase(name.lower(), glob) for name in (use.name, *use.aliases) for glob in patterns):
                message = f"the policy does not allow the {self.noun} {quote(use.name)}"
                yield Problem(use.node, message, self._help(globs), because=use.because, subject=use.name)

    def _help(self, globs: Sequence[str]) -> str:
        addition = f'have it added to "{self.key}" under [policy]'
        if len(globs) > _MAX_SHOWN:
            return f'use one that "deflint settings" lists, or {addition}'
        return f"use one that matches {quote_all(globs)}, or {addition}" if globs else f"remove it, or {addition}"


_MODELS = AllowList("models", "model", _models, spelt)
_HOSTS = AllowList("hosts", "host", _hosts, lambda glob: re.sub(r"^\w+://|/$", "", glob))
_SERVERS = AllowList("servers", "MCP server", _servers)


def _example(policy: str, *, model: str = "gpt-4o", server: str = "") -> Example:
    agent = f"name: desk\nmodel:\n  provider: openai\n  name: {model}\ninstructions:\n  inline: Answer briefly.\n"
    tools = f"tools:\n  - name: files\n    type: mcp\n    description: Reads files.\n    {server}\n" if server else ""
    return {"deflint.toml": f"[policy]\n{policy}\n", "agent.yaml": agent + tools}


_ONLY_4O = 'models = ["openai/gpt-4o*"]'


@rule("policy/model", ERROR, on=Definition, bad=_example(_ONLY_4O, model="o3"), good=_example(_ONLY_4O))
def model(definition: Definition) -> Iterator[Problem]:
    """An agent gets a model that `models` under `[policy]` does not allow.

    A model is spelt `provider/name` in every dialect, as `deflint agents` shows it. It is judged after inheritance,
    and reported where it is written, which may be a shared config or a crew's Python. Fallback, embedding and
    grading models count too. A value that is known only at run time passes.
    """
    return _MODELS.breaches(definition)


def _reaching(host: str) -> Example:
    return _example('hosts = ["*.example.com"]', server=f"transport: http\n    url: https://{host}/mcp")


@rule("policy/host", ERROR, on=Definition, bad=_reaching("files.example.org"), good=_reaching("files.example.com"))
def host(definition: Definition) -> Iterator[Problem]:
    """A model or an MCP server is reached at a host that `hosts` under `[policy]` does not allow.

    The URL that a bridge such as `mcp-remote` is given counts too, and so does `localhost`. A model without an
    endpoint goes to its provider's own service, which `models` governs.
    """
    return _HOSTS.breaches(definition)


def _starting(package: str) -> Example:
    return _example('servers = ["@acme/*"]', server=f'command: npx\n    args: ["-y", "{package}@1.2.0"]')


@rule("policy/server", ERROR, on=Definition, bad=_starting("files"), good=_starting("@acme/files"))
def server(definition: Definition) -> Iterator[Problem]:
    """An MCP command starts something that `servers` under `[policy]` does not allow.

    That is the package of `npx`, `uvx` and their kin, the image of `docker run`, the script or module of `python`
    and `node`, and otherwise the command itself. Shells and `env` are seen through. A glob may match the name
    alone, or `name@version`.
    """
    return _SERVERS.breaches(definition)


_STRICT = f'{_ONLY_4O}\n\n[rules]\n"policy/unverifiable" = "warning"'


@rule(
    "policy/unverifiable",
    WARNING,
    on=Definition,
    bad=_example(_STRICT, model="${MODEL}"),
    good=_example(_STRICT),
    opt_in=True,
)
def unverifiable(definition: Definition) -> Iterator[Problem]:
    """A model, host or MCP server is known only at run time, so the policy cannot be applied to it.

    That is a variable, a value that code computes, or the model of an agent that names none. Only the kinds for
    which `[policy]` has a list are reported.
    """
    for allowed in (_MODELS, _HOSTS, _SERVERS):
        for use in allowed.uses(definition.parts_in_force()) if allowed.globs(definition) is not None else ():
            if use.name is None:
                message = f"the {allowed.noun} is known only at run time, so the policy cannot be applied to it"
                yield Problem(use.node, message, f"write the {allowed.noun} out", subject=allowed.noun)
