"""The files and functions that an agent refers to."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from typing import Literal

from deflint.api import ERROR, WARNING, File, Node, Problem, quote, replace_value, rule
from deflint_rules.common.guesses import unknown_name
from deflint_rules.common.references import missing_file, resolve
from deflint_rules.holodeck.definitions.agents import Agent, RuntimeAgent
from deflint_rules.holodeck.rules.examples import DOCS, DOCS_TOOL, agent

_FUNCTION_TOOL = (
    "tools:\n  - name: price\n    type: function\n    description: Look up a price.\n"
    "    file: shop.py\n    function: {}\n"
)
_SHOP = {"shop.py": "def price(item):\n    return 3\n"}
_SCHEMA = {"reply.json": '{"type": "object"}\n'}


def _is_wanting(agent: Agent, reference: Node, folders: list[File], wanted: Literal["file", "any"] = "file") -> bool:
    return resolve(reference, folders, wanted).is_absent and not agent.validation.is_faulty(reference)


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
    schema = agent.node["response_format"]
    is_blank = schema.text == "" and not agent.validation.is_faulty(schema)
    if is_blank or (schema.text and _is_wanting(agent, schema, agent.schema_folders)):
        is_mode = schema.text in ("", "text", "json", "json_object", "json_schema", "auto")
        help = "a string here is a path; write a JSON Schema, or null for free text" if is_mode else ""
        yield missing_file(schema, agent.folder, "schema file", help)
    if isinstance(agent, RuntimeAgent):
        yield from _needed_files(agent)
        yield from _sources(agent)
        yield from _optional_files(agent)


def _needed_files(agent: RuntimeAgent) -> Iterator[Problem]:
    node = agent.node
    functions = (tool["file"] for tool in agent.tools("function"))
    for reference in (node.get("instructions", "file"), node["test_cases_file"], *functions):
        if _is_wanting(agent, reference, [agent.folder]):
            yield missing_file(reference, agent.folder)
    for subagent in node.get("claude", "agents").entries():
        reference = subagent["prompt_file"]
        if reference.text == "" or _is_wanting(agent, reference, agent.working_folders):
            yield missing_file(reference, agent.folder)
        elif reference.text and (file := agent.folder.join(reference.text)).is_file and not file.text.strip():
            yield Problem(
                reference, f"the prompt file {reference.shown} is blank", "write the prompt in it", because=[file]
            )


def _sources(agent: RuntimeAgent) -> Iterator[Problem]:
    for tool in agent.tools("vectorstore", "hierarchical_document"):
        source = tool["source"]
        if "://" not in (source.text or "") and _is_wanting(agent, source, [agent.folder], "any"):
            help = "patterns are not expanded; name the folder" if "*" in (source.text or "") else ""
            yield missing_file(source, agent.folder, "source", help)


def _optional_files(agent: RuntimeAgent) -> Iterator[Problem]:
    """These are often made just before they are used."""
    inputs = [file["path"] for exchange in agent.exchanges if "files" in exchange for file in exchange["files"].items()]
    for reference in (*inputs, *(tool["env_file"] for tool in agent.tools("mcp") if "env_file" in tool)):
        if (
            _is_wanting(agent, reference, agent.working_folders)
            and not agent.folder.join(reference.text or "").is_ignored
        ):
            yield missing_file(reference, agent.folder)._replace(level=WARNING)
    for argument in (item for tool in agent.tools("mcp") for item in tool["args"].items()):
        path = argument.text or ""
        is_missing = path.startswith(("./", "../")) and _is_wanting(agent, argument, [agent.folder], "any")
        if is_missing and not agent.folder.join(path).is_ignored:
            yield missing_file(argument, agent.folder, "path")._replace(level=WARNING)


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
    for tool in agent.tools("function"):
        if (name := tool["function"].text) and name.strip() and (file := resolve(tool["file"], [agent.folder]).found):
            yield from _undefined(tool["function"], file, name, "")
    for metric in agent.metrics:
        if "grader" in metric and (grader := metric["grader"]).text and not agent.validation.is_faulty(grader):
            yield from _grader(agent, grader, *grader.text.partition(":")[::2])


def _grader(agent: RuntimeAgent, grader: Node, module: str, name: str) -> Iterator[Problem]:
    from deflint_rules.common.python.symbols import module_below

    if (file := module_below(agent.folder, module)) and file.is_file:
        yield from _undefined(grader, file, name, f"{module}:")
    elif module.partition(".")[0] not in (*sys.stdlib_module_names, "holodeck"):
        message = f"the module {quote(module)} is not in the agent's folder"
        help = f"add {module.replace('.', '/')}.py there, unless it is installed; the agent does not load without it"
        yield Problem(grader, message, help, level=WARNING)


def _undefined(reference: Node, file: File, name: str, prefix: str) -> Iterator[Problem]:
    from deflint_rules.common.python.names import module_names

    names = module_names(file)
    if names.lacks(name):
        problem = Problem(reference, f"{file.name} defines no {quote(name)}", "define it at the top level of that file")
        problem = unknown_name(problem._replace(because=[file]), names.bindings, name=name)
        yield (
            problem._replace(fix=replace_value(reference, f"{prefix}{problem.meant}", safe=False))
            if problem.meant
            else problem
        )
    elif names.is_literal(name):
        yield Problem(reference, f"{quote(name)} in {file.name} is not a function", "name a function", because=[file])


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
