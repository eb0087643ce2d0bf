"""The files and functions that an agent refers to."""

from __future__ import annotations

import sys
from collections.abc import Iterator

from deflint.api import ERROR, WARNING, File, Node, Problem, quote, replace_value, rule
from deflint_rules.common.guesses import unknown_name
from deflint_rules.common.references import missing_file, resolve
from deflint_rules.holodeck.definitions.agents import Agent, RuntimeAgent
from deflint_rules.holodeck.references import Path, paths
from deflint_rules.holodeck.rules.examples import DOCS, DOCS_TOOL, agent

_FUNCTION_TOOL = (
    "tools:\n  - name: price\n    type: function\n    description: Look up a price.\n"
    "    file: shop.py\n    function: {}\n"
)
_SHOP = {"shop.py": "def price(item):\n    return 3\n"}
_SCHEMA = {"reply.json": '{"type": "object"}\n'}


@rule(
    "holodeck/missing-file",
    ERROR,
    on=Agent,
    bad=agent(DOCS_TOOL.replace("docs.md", "doc.md"), files=DOCS),
    good=agent(DOCS_TOOL, files=DOCS),
    error_type="file_not_found",
    fixable=True,
)
def missing_files(agent: Agent) -> Iterator[Problem]:
    """A file that the agent names does not exist.

    Paths start from the agent's folder. Those that HoloDeck resolves from the working directory are also
    accepted from any folder above it. A path that .gitignore covers, a test's input file and an MCP
    server's argument or `env_file` give only a warning. Absolute paths and paths out of the project are not checked.
    """
    for path in paths(agent):
        if path.node.text is not None and not agent.validation.is_faulty(path.node):
            yield from filter(None, [_missing(path, agent.folder)])


def _missing(path: Path, folder: File) -> Problem | None:
    node, role, text = path.node, path.role, path.node.text or ""
    target = folder.join(text)
    if role == "sub-agent prompt" and target.is_file and not target.text.strip():
        return Problem(node, f"the prompt file {node.shown} is blank", "write the prompt in it", because=[target])
    is_blank = not text and role in ("schema", "sub-agent prompt")
    if not (is_blank or resolve(node, path.folders, path.wanted).is_absent):
        return None
    if role == "schema":
        is_mode = text in ("", "text", "json", "json_object", "json_schema", "auto")
        help = "a string here is a path; write a JSON Schema, or null for free text" if is_mode else ""
        return missing_file(node, folder, "schema file", help)
    if role == "source":
        help = "patterns are not expanded; name the folder" if "*" in text else ""
        return None if "://" in text else missing_file(node, folder, "source", help)
    if role in ("input", "argument"):  # These are often made just before they are used.
        problem = missing_file(node, folder, "file" if role == "input" else "path")
        return None if target.is_ignored else problem._replace(level=WARNING)
    return missing_file(node, folder)


@rule(
    "holodeck/missing-function",
    ERROR,
    on=RuntimeAgent,
    bad=agent(_FUNCTION_TOOL.format("prize"), files=_SHOP),
    good=agent(_FUNCTION_TOOL.format("price"), files=_SHOP),
    fixable=True,
)
def missing_function(agent: RuntimeAgent) -> Iterator[Problem]:
    """A function tool or a code metric names a function that its module does not define.

    The module is parsed, never imported. A grader's module that is not in the agent's folder gives a
    warning, since it may be installed.
    """
    for node, file, name, prefix in agent.functions:
        if agent.validation.is_faulty(node) or not (prefix or name.strip()):
            continue
        module = prefix.removesuffix(":")
        if file:
            yield from _undefined(node, file, name, prefix)
        elif prefix and module.partition(".")[0] not in (*sys.stdlib_module_names, "holodeck"):
            message = f"the module {quote(module)} is not in the agent's folder"
            path = f"{module.replace('.', '/')}.py"
            help = f"add {path} there, unless it is installed; the agent does not load without it"
            yield Problem(node, message, help, level=WARNING)


def _undefined(reference: Node, file: File, name: str, prefix: str) -> Iterator[Problem]:
    from deflint_rules.common.python.resolve import Resolver

    resolver = Resolver([file.parent, reference.file.parent])
    symbol = resolver.exported(file, name)
    if symbol.kind == "absent":
        message, help = f"{file.name} defines no {quote(name)}", "define it at the top level of that file"
        if symbol.files[-1] is not file:
            message = f"{file.name} takes {quote(symbol.name)} from {symbol.files[-1].project_path}, which lacks it"
        problem = Problem(reference, message, help, because=symbol.consulted)
        problem = unknown_name(problem, {*resolver.names(file)} - {name}, name=name)
        fix = replace_value(reference, f"{prefix}{problem.meant}", safe=False) if problem.meant else None
        yield problem._replace(fix=fix)
    elif symbol.kind in ("data", "module"):
        message = f"{quote(name)} in {file.name} is not a function"
        yield Problem(reference, message, "name a function", because=symbol.consulted)


@rule(
    "holodeck/working-directory",
    WARNING,
    on=RuntimeAgent,
    bad=agent("response_format: reply.json\n", provider="anthropic", files=_SCHEMA),
    good=agent("response_format:\n  type: object\n", provider="anthropic"),
)
def working_directory(agent: RuntimeAgent) -> Iterator[Problem]:
    """The Claude backend looks for a schema file from the working directory.

    The other backend starts from the agent's folder. With `anthropic` or `ollama`, the agent therefore
    starts from just one folder, and fails from every other.
    """
    reference = agent.node["response_format"]
    if agent.uses_claude_backend and agent.schema_file and not (reference.text or "").startswith("/"):
        message = f"with {quote(agent.provider)}, {reference.shown} is looked up from the working directory"
        yield Problem(reference, message, "write the schema inline, so that the agent starts from any folder")
