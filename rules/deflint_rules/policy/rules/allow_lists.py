"""Hold each definition to the policy of its own file, wherever the values that it gets are written."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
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
    Problem,
    quote,
    quote_all,
    rule,
)
from deflint_rules.common.agents import AT_RUN_TIME
from deflint_rules.common.hosts import addresses_in
from deflint_rules.common.launchers import started_by
from deflint_rules.common.model_moves import as_default, move, replacement
from deflint_rules.common.models import DefaultModel, assumed, model_name, spelt

_MAX_SHOWN = 5


class Use(NamedTuple):
    node: Node
    name: str | None
    """None if it is known only at run time."""
    aliases: Sequence[str] = ()
    """Other spellings that a glob may match."""
    interpreter: str = ""
    because: Sequence[File] = ()


def _model_use(model: Model) -> Use:
    name, provider = model_name(model), model.provider or model.node
    at = provider if provider.is_unknown and not model.node.is_unknown else model.node
    return Use(at, name and str(name), because=[provider.file])


def _models(definition: Definition) -> Iterator[Use]:
    present = (one for one in definition.models_in_force if (one.node.text or "").strip() or one.node.is_unknown)
    return map(_model_use, present)


def _hosts(definition: Definition) -> Iterator[Use]:
    return (Use(one.node, one.host, [f"{one.host}:{one.port}"]) for one in addresses_in(definition.parts_in_force()))


def _servers(definition: Definition) -> Iterator[Use]:
    for one in (one for part in definition.parts_in_force() if isinstance(part, Command) for one in started_by(part)):
        yield Use(one.node, one.name, [one.with_version], one.launcher if one.kind == "program" else "")


def _tools(definition: Definition) -> Iterator[Use]:
    for agent in definition.agents():
        steps = (step for wiring in agent.wirings for step in wiring.steps.values())
        for tool in (tool for holder in (agent, *steps) for tool in holder.tools):
            yield Use(tool.node, None if tool.text == AT_RUN_TIME else tool.text, [tool.text.rpartition(".")[2]])


class AllowList(NamedTuple):
    key: str
    noun: str
    uses: Callable[[Definition], Iterator[Use]]
    respell: Callable[[str], str] = str

    def globs(self, definition: Definition) -> list[str] | None:
        globs = definition.file.options("policy").get(self.key)
        return globs if isinstance(globs, list) else None

    def breaches(self, definition: Definition) -> Iterator[Problem]:
        if (globs := self.globs(definition)) is not None:
            yield from filter(None, (self.breach(use, globs) for use in self.uses(definition)))

    def breach(self, use: Use, globs: Sequence[str]) -> Problem | None:
        """The last glob that matches decides."""
        if use.name is None:
            return None
        decisive = next((glob for glob in reversed(globs) if self._matches(use, glob)), None)
        if decisive and not decisive.startswith("!"):
            return None
        message = f"the policy does not allow the {self.noun} {quote(use.name)}"
        return Problem(use.node, message, self._help(globs, decisive), because=use.because, subject=use.name)

    def _matches(self, use: Use, glob: str) -> bool:
        pattern = self.respell(glob.removeprefix("!").lower())
        names = (use.name or "", *use.aliases)
        return pattern == (use.interpreter or None) or any(fnmatchcase(name.lower(), pattern) for name in names)

    def _help(self, globs: Sequence[str], refusal: str | None) -> str:
        if refusal:
            return f'use another, or have {quote(refusal)} taken out of "{self.key}" under [policy]'
        addition, allowed = f'have it added to "{self.key}" under [policy]', [one for one in globs if one[:1] != "!"]
        if globs and not allowed:
            return f'to allow all but the exceptions, start "{self.key}" under [policy] with "*"'
        if len(globs) > _MAX_SHOWN:
            return f'use one that "deflint settings" lists, or {addition}'
        return f"use one that matches {quote_all(allowed)}, or {addition}" if allowed else f"remove it, or {addition}"


_MODELS = AllowList("models", "model", _models, spelt)
_HOSTS = AllowList("hosts", "host", _hosts, lambda glob: re.sub(r"^\w+://|/$", "", glob))
_SERVERS = AllowList("servers", "MCP server", _servers)
_TOOLS = AllowList("tools", "tool", _tools)


def _example(policy: str, *, model: str = "gpt-6-luna", server: str = "") -> Example:
    agent = f"name: desk\nmodel:\n  provider: openai\n  name: {model}\ninstructions:\n  inline: Answer briefly.\n"
    tools = f"tools:\n  - name: files\n    type: mcp\n    description: Reads files.\n    {server}\n" if server else ""
    return {"deflint.toml": f"[policy]\n{policy}\n", "agent.yaml": agent + tools}


_ONLY_6 = 'models = ["openai/gpt-6-*"]'
_MOVING = f'{_ONLY_6}\n\n[policy.replace]\n"openai/gpt-5.5" = "openai/gpt-6-luna"'


@rule(
    "policy/model", ERROR, on=Definition, bad=_example(_MOVING, model="gpt-5.5"), good=_example(_MOVING), fixable=True
)
def model(definition: Definition) -> Iterator[Problem]:
    """An agent gets a model that `models` under `[policy]` does not allow, or that `replace` lists.

    A model is spelt `provider/name` in every dialect, as `deflint agents` shows it. It is judged after inheritance,
    and reported where it is written, which may be a shared config or a crew's Python. Fallback, embedding and
    grading models count too. A value that is known only at run time passes. A framework's default, which the
    environment may override, is a warning. For a model under `[policy.replace]`, the fix writes the new name.
    """
    globs = _MODELS.globs(definition)
    for model in map(assumed, definition.models_in_force):
        use = _model_use(model)
        problem = None if globs is None else _MODELS.breach(use, globs)
        if use.name and (new := replacement(definition.file, use.name)):
            help, fix = move(model, new, safe=True)
            message = f"the policy does not allow the model {quote(use.name)}"
            problem = Problem(use.node, message, help, fix, because=use.because, subject=use.name)
        if problem:
            yield as_default(problem, model)._replace(level=WARNING) if isinstance(model, DefaultModel) else problem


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


def _calling(name: str) -> Example:
    agent = f"name: desk\nmodel: gemini-3.5-flash\ninstruction: Answer briefly.\ntools:\n  - name: {name}\n"
    return {"deflint.toml": '[policy]\ntools = ["*", "!url_context"]\n', "desk/root_agent.yaml": agent}


@rule("policy/tool", ERROR, on=Definition, bad=_calling("url_context"), good=_calling("google_search"))
def tool(definition: Definition) -> Iterator[Problem]:
    """An agent is given a tool that `tools` under `[policy]` does not allow.

    A tool goes by the name that `deflint agents` shows. For a dotted path, a glob may match the last part alone.
    What an MCP server offers cannot be seen, and is a matter for `servers` and `hosts`.
    """
    return _TOOLS.breaches(definition)


@rule("policy/unverifiable", WARNING, on=Definition, bad=_example(_ONLY_6, model="${MODEL}"), good=_example(_ONLY_6))
def unverifiable(definition: Definition) -> Iterator[Problem]:
    """A model, host, MCP server or tool is known only at run time, so the policy cannot be applied to it.

    That is a variable, a value that code computes, or the model of an agent that names none. Only the kinds for
    which `[policy]` has a list are reported.
    """
    for allowed in (_MODELS, _HOSTS, _SERVERS, _TOOLS):
        for use in allowed.uses(definition) if allowed.globs(definition) is not None else ():
            if use.name is None:
                message = f"the {allowed.noun} is known only at run time, so the policy cannot be applied to it"
                yield Problem(use.node, message, f"write the {allowed.noun} out", subject=allowed.noun)
