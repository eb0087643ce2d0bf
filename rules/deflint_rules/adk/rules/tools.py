"""Built-in tools."""

from __future__ import annotations

from collections.abc import Iterator

from deflint.api import ERROR, WARNING, Problem, quote, rule, suggest
from deflint_rules.adk.analysis.releases import unless_newer
from deflint_rules.adk.data import vocabulary as adk
from deflint_rules.adk.definitions import Agent
from deflint_rules.adk.rules.examples import with_tool
from deflint_rules.common.guesses import did_you_mean

_ELSEWHERE = {"load_web_page": "google.adk.tools.load_web_page.load_web_page"}
_PYTHON_ONLY = ("APIHubToolset", "ModelConsultTool", "VertexAiLoadProfilesTool")
_ALIASES = {"web_search": "google_search", "search": "google_search", "mcp": "McpToolset"}


@rule("adk/unknown-tool", ERROR, on=Agent, bad=with_tool("google_serch"), good=with_tool("google_search"), fixable=True)
def unknown_tool(agent: Agent) -> Iterator[Problem]:
    """A tool's name has no dot, and is not built in.

    A function of your own needs its dotted path, starting with the agent's folder. It is a warning for the few
    classes that ADK exports but cannot yet make from YAML, such as `APIHubToolset`.
    """
    for tool in agent.tools:
        entry = tool["name"]
        if adk.tool_of(tool) in _PYTHON_ONLY:
            help = 'make an instance in Python, and name it like "my_agent.tools.instance"'
            yield Problem(entry, f"google-adk 2.17 cannot make {entry.shown} from YAML", help, level=WARNING)
        if entry.text is None or adk.tool_of(tool):
            continue
        name = entry.text.removeprefix("google.adk.tools.")
        if "." in name:
            continue
        message = f"ADK has no built-in tool {quote(name)}"
        guess = suggest(name, adk.BUILT_IN_TOOLS, _ALIASES)
        meant = _ELSEWHERE.get(name) or _own_function(agent, name)
        problem = Problem(entry, message, 'name a function of your own by its path, like "my_agent.tools.function"')
        if meant:
            yield did_you_mean(problem, meant)
            continue
        if guess:
            problem = did_you_mean(
                problem, guess._replace(word=entry.text.removesuffix(name) + guess.word), is_built_in=True
            )
        elif "code_exec" in name:
            problem = problem._replace(help='code execution needs "code_executor", which only Python can set')
        yield unless_newer(problem, agent.file)


def _own_function(agent: Agent, name: str) -> str | None:
    """The dotted path of a function of that name in the agent's folder."""
    root = agent.imports.root_folders[0]
    for folder in (root, root.join("tools")):
        for file in folder.children():
            is_candidate = file.suffix == ".py" and name.isidentifier() and f"def {name}(" in file.text
            if (
                is_candidate
                and name in agent.imports.resolver.names(file)
                and (package := agent.imports.package_path(folder))
            ):
                return f"{package}.{file.name[:-3]}.{name}".replace(".__init__.", ".")
    return None


@rule("adk/tool-args", ERROR, on=Agent, bad=with_tool("exit_loop", "reason: done"), good=with_tool("exit_loop"))
def tool_args(agent: Agent) -> Iterator[Problem]:
    """A tool that takes no `args` is given some.

    With `args`, ADK calls a function at load, as a factory that is to return the tool. A ready-made tool such as
    `google_search` ignores them, which is a warning.
    """
    for tool in agent.tools:
        name, args = adk.tool_of(tool), tool["args"]
        if name in adk.BUILT_IN_FUNCTIONS and args.is_mapping:
            yield Problem(args.key_place, f'{quote(name)} takes no "args"', "remove them")
        elif name in adk.BUILT_IN_INSTANCES and args.is_mapping and args.value:
            yield Problem(args.key_place, f'{quote(name)} ignores "args"', "remove them", level=WARNING)
