"""How an item of `tools` finds its class."""

from __future__ import annotations

from collections.abc import Iterator

from deflint.api import WARNING, File, Node, Problem, near_miss, python_module, quote, suggest
from deflint_rules.common.code import PythonCode
from deflint_rules.common.guesses import did_you_mean
from deflint_rules.common.naming import joined_words
from deflint_rules.crewai.analysis.declared.entries import Entry
from deflint_rules.crewai.analysis.declared.python import TOOL_CLASS, Sources, imported_code, imported_problem
from deflint_rules.crewai.data import AGENTS
from deflint_rules.crewai.data.tools import library_tools
from deflint_rules.crewai.recognition.declarations import json_file

CUSTOM = "custom:"


def library_tool(text: str) -> str | None:
    """The class of `crewai_tools` that a name stands for."""
    pascal = "".join(word.capitalize() for word in text.split("_"))
    return next((name for name in (text, f"{text}Tool", f"{pascal}Tool") if name in library_tools()), None)


def name_problem(item: Node, root: File) -> Problem | None:
    """If the name leads nowhere."""
    text = item.text or ""
    if text == "platform:":
        return Problem(item, '"platform:" names no application', 'add one, as in "platform:gmail"')
    if text.startswith(CUSTOM):
        return _absent_file(item, text.removeprefix(CUSTOM), root)
    if text.lower().startswith(CUSTOM):
        stem = text[len(CUSTOM) :]
        return did_you_mean(
            Problem(item, f'the prefix "{CUSTOM}" is in lower case'), CUSTOM + (_file_for(stem, root) or stem)
        )
    if not text or ":" in text or library_tool(text):
        return None
    help = 'name a class of crewai_tools, or write "custom:name" for tools/name.py'
    problem = Problem(item, f"crewai_tools has no tool {item.shown}", help)
    if own := _file_for(text, root):
        return did_you_mean(problem, CUSTOM + own)
    if json_file(root.join(AGENTS), text):
        return problem._replace(help='it is an agent; remove it, and set "allow_delegation" to reach other agents')
    if same := next((name for name in library_tools() if _folded(name) == _folded(text)), None):
        return did_you_mean(problem, near_miss(text, [same]) or same, is_built_in=True)
    guess = suggest(text, library_tools())
    # The list grows, so a name that could be a class may be one.
    return did_you_mean(problem._replace(level=WARNING if text.isidentifier() else None), guess and guess.word)


def _folded(name: str) -> str:
    return joined_words(name, "").removesuffix("tool")


def tool_files(root: File) -> dict[str, File]:
    files = (file for file in root.join("tools").children() if file.suffix == ".py" and file.name != "__init__.py")
    return {stem: file for file in files if (stem := file.name.removesuffix(".py")).isidentifier()}


def _file_for(name: str, root: File) -> str | None:
    """The file in `tools/` that has this name in another spelling, or that gives the class of this name."""
    files, name = tool_files(root), name.removeprefix("tools/").removeprefix("tools.").removesuffix(".py")
    by_class = (stem for stem, file in files.items() if name in file.text and tool_classes(file, root)[:1] == [name])
    return next(by_class, None) or next((stem for stem in files if _folded(stem) == _folded(name)), None)


def _absent_file(item: Node, stem: str, root: File) -> Problem | None:
    file = root.join(f"tools/{stem}.py")
    is_name = stem.isidentifier() and stem.isascii()
    if is_name and not file.is_absent:
        return None
    message = f"there is no file {quote(f'tools/{stem}.py')}" if is_name else f"{quote(stem)} is not a plain name"
    help = f'"{CUSTOM}" takes the name of a file in tools/, which holds one subclass of BaseTool'
    problem = Problem(item, message, help, level=WARNING if is_name and file.is_ignored else None)
    if own := _file_for(stem, root):
        return did_you_mean(problem, CUSTOM + own)
    guess = suggest(stem, tool_files(root))
    return did_you_mean(problem, CUSTOM + guess.word if guess else stem if stem in library_tools() else None)


def class_problem(item: Node, root: File) -> Problem | None:
    """If the Python that the item leads to holds no tool, or another than it seems to."""
    text = item.text or ""
    if item["tool_type"].text is not None:
        return imported_problem(item["tool_type"], TOOL_CLASS, ".")
    if not text.startswith(CUSTOM):
        return imported_problem(item, TOOL_CLASS) if ":" in text and not text.startswith("platform:") else None
    file = tool_files(root).get(text.removeprefix(CUSTOM))
    if not file or not python_module(file) or "import *" in file.text:
        return None
    shown, classes = quote(f"tools/{file.name}"), tool_classes(file, root)
    if not classes:
        help = "write a class that derives from BaseTool, of crewai.tools; a @tool function is not found"
        return Problem(item, f"{shown} has no subclass of CrewAI's BaseTool", help, because=[file])
    own = [name for name in classes if f"class {name}(" in file.text]
    meant = next((name for name in own if _folded(name) == _folded(file.name[:-3])), own[0] if own else classes[0])
    if meant == classes[0] or not classes[0].endswith("Tool"):
        return None
    message = f"{shown} gives {quote(classes[0])}, not {quote(meant)}: CrewAI takes the first tool class by name"
    return Problem(item, message, f'write "tools.{file.name[:-3]}:{meant}"', level=WARNING, because=[file])


def code_named_by(entry: Entry) -> Iterator[PythonCode]:
    """The project's modules that are imported for its tools and references."""
    for item in entry.node["tools"].items():
        if (text := item.text or "").startswith(CUSTOM):
            yield PythonCode(item, module=entry.root.join(f"tools/{text.removeprefix(CUSTOM)}.py"))
        else:
            yield from imported_code(item["tool_type"], ".") if item.is_mapping else imported_code(item)
    for reference in entry.references:
        yield from imported_code(reference.node["python"], ".", Sources([entry.root]))


def tool_classes(file: File, root: File) -> list[str]:
    """The names in a module that may be classes of tools, in the order in which CrewAI tries them."""
    sources = Sources([root, root.join("src")])

    def may_be_one(name: str) -> bool:
        symbol = sources.resolver.exported(file, name)
        if symbol.kind == "class":
            return sources.may_derive(symbol, TOOL_CLASS) and not name.endswith(("Error", "Exception"))
        if symbol.kind == "external":
            is_library = symbol.name.startswith("crewai_tools.") and symbol.name.rpartition(".")[2] in library_tools()
            return is_library or (symbol.name.endswith("Tool") and not symbol.name.startswith(("crewai.", "langchain")))
        return (
            symbol.kind in ("unknown", "instance") and name[0].isupper() and not name.isupper() and name != TOOL_CLASS
        )

    return sorted(filter(may_be_one, sources.resolver.names(file)))
