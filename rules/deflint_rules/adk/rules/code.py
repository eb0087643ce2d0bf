"""Dotted paths to Python. The code is parsed, never imported."""

from __future__ import annotations

from collections.abc import Iterator

from deflint.api import ERROR, WARNING, Edit, File, Fix, Level, Problem, near_miss, quote, rule, suggest
from deflint_rules.adk.analysis import surroundings
from deflint_rules.adk.analysis.imports import is_well_formed
from deflint_rules.adk.analysis.outline import WANTED, Code
from deflint_rules.adk.analysis.releases import unless_older
from deflint_rules.adk.data import releases
from deflint_rules.adk.data import vocabulary as adk
from deflint_rules.adk.definitions import AdkDefinition, Agent
from deflint_rules.adk.rules.examples import with_tool
from deflint_rules.common.guesses import corrected, did_you_mean
from deflint_rules.common.python.defined import function_of
from deflint_rules.common.python.importing import modules_behind, sibling_imports
from deflint_rules.common.python.resolve import Symbol

_GOOD = with_tool("shop.tools.price")
_FOUND = {"function": "a function", "class": "a class", "data": "plain data", "module": "a module"}
_LITERALS_THAT_FIT = {"model": "text", "schema": "mapping"}


def _level(agent: Agent, code: Code, is_certain: bool = True) -> Level | None:
    return None if is_certain and (code.wanted == "class" or agent.class_of(code.body)) else WARNING


@rule("adk/dotted-path", ERROR, on=Agent, bad=with_tool(".tools.price"), good=_GOOD, fixable=True)
def dotted_path(agent: Agent) -> Iterator[Problem]:
    """A reference to code is not of the form `package.module.attribute`.

    A leading dot stands for the file's folder only in `model_code`, `func_code` and workflow edges.
    """
    for code in agent.code:
        node, text = code.node, code.node.text or ""
        if is_well_formed(agent.imports.dotted(code)) or (
            agent.imports.is_relative(code) and is_well_formed(f"a{text}")
        ):
            continue
        message = f"{node.shown} is not a dotted path"
        meant = text.strip().replace(".py:", ".").replace(":", ".").replace("/", ".").removesuffix("()")
        if (text.startswith(".") and is_well_formed(text[1:])) or (text[:1] == "." and text[1:].isidentifier()):
            message = f"{node.shown} cannot start with a dot here"
            meant = (agent.imports.package_path(agent.source.parent) or "") + text
        problem = Problem(node, message, 'write it like "my_agent.module.attribute"', level=_level(agent, code))
        yield corrected(problem, meant) if is_well_formed(meant) else problem


@rule("adk/blocked-module", ERROR, on=Agent, bad=with_tool("os.getcwd"), good=_GOOD)
def blocked_module(agent: Agent) -> Iterator[Problem]:
    """A reference leads into a module that ADK refuses to import.

    It blocks the standard library, a few of its own dependencies and its private parts. It goes by the first
    word, so an agent in a folder called `test` or `calendar` cannot refer to its own code.
    """
    for code in agent.code:
        if is_well_formed(agent.imports.dotted(code)) and (blocked := agent.imports.blocked(code)):
            is_own = any(root.name == blocked for root in agent.imports.root_folders)
            help = "rename the agent's folder" if is_own else "wrap it in a function of your own, and name that"
            problem = Problem(
                code.node, f"ADK refuses to import from {quote(blocked)}", help, level=_level(agent, code)
            )
            yield unless_older(problem, agent.file, releases.BLOCKED_MODULES)


@rule("adk/missing-module", ERROR, on=AdkDefinition, bad=with_tool("tools.price"), good=_GOOD, fixable=True)
def missing_module(agent: AdkDefinition) -> Iterator[Problem]:
    """A dotted path, or an import in an agent's folder, leads to no module.

    Imports start from the parent of the agent's folder, so a path to your own code begins with that folder's
    name. It is a warning where the module may yet be found: it may be installed, or the project sets
    `PYTHONPATH` or starts from a script. A package that the project requires or imports is taken on trust. In Python,
    `from tools import x` needs a dot before `tools`, unless the folder's own script is what starts the agent.
    """
    if agent.kind == "module" and agent.file.name == "agent.py":
        yield from _sibling_imports(agent.file)
    if not isinstance(agent, Agent):
        return
    for code in agent.code:
        dotted = agent.imports.dotted(code)
        if is_well_formed(dotted) and not agent.imports.blocked(code) and not agent.imports.find(code):
            problem = _in_adk(code, dotted) if dotted.startswith("google.") else _missing_module(agent, code, dotted)
            if problem:
                yield problem._replace(level=problem.level or _level(agent, code))


def _sibling_imports(file: File) -> Iterator[Problem]:
    folder = file.parent
    found = [
        (module, *each)
        for module in modules_behind(file)
        if folder in module.ancestors()
        for each in sibling_imports(module, folder)
    ]
    if not found or surroundings.agent_module(folder) is not file or surroundings.has_longer_path(folder):
        return
    is_asked = surroundings.is_started_with_adk(folder)
    has_script = surroundings.has_own_script(folder) or surroundings.is_imported_or_run(file)
    if any("sys.path" in module.text for module in modules_behind(file)) or (has_script and not is_asked):
        return
    for module, place, path, holder in found:
        message = f"{quote(path)} is not found under the adk command: imports start from the folder above the agent's"
        dots = "." * (module.ancestors().index(holder) + 1)
        is_from = module.text[: place.start].rstrip().endswith("from")
        package, _, name = path.rpartition(".")
        help = f"write {quote(dots + path if is_from else f'from {dots}{package} import {name}')}"
        fix = Fix("Make the import relative", [Edit(place, dots + path)], safe=False) if is_from else None
        is_package = folder.join("__init__.py").is_file
        yield Problem(place, message, help, fix, level=None if is_asked and is_package and not has_script else WARNING)


def _in_adk(code: Code, dotted: str) -> Problem | None:
    """The problem with a path into ADK, if it is a slip in a known one."""
    guess = near_miss(dotted, adk.CLASS_SPELLINGS if code.wanted == "class" else adk.TOOL_SPELLINGS)
    if (
        guess is None
        or dotted in adk.TOOL_SPELLINGS
        or guess.word.lower().replace("_", "") == dotted.lower().replace("_", "")
    ):
        return None
    return did_you_mean(Problem(code.node, f"ADK has no {code.node.shown}", level=WARNING), guess.word)


def _missing_module(agent: Agent, code: Code, dotted: str) -> Problem | None:
    imports, node = agent.imports, code.node
    path, _, name = dotted.rpartition(".")
    first, root = path.partition(".")[0], imports.root_folders[0]
    if imports.is_relative(code) and agent.source.parent not in imports.root_folders:
        package = imports.package_path(agent.source.parent)
        message = f"the leading dot stands for {quote(first)}, which is not where imports start"
        level = WARNING if root.derive(surroundings.may_be_import_root) else None
        return did_you_mean(
            Problem(node, message, "write the full path", level=level), package and f"{package}{node.text}"
        )
    if first != root.name and (inside := imports.inside(path)):
        is_on_path = "sys.path" in root.join("__init__.py").text  # The `adk` command imports that first.
        return None if is_on_path else _missing_prefix(agent, code, *inside)
    own = next((each for each in imports.root_folders if each.name == first), None)
    if own:
        return _missing_in_package(code, own, path.split(".")[1:], name)
    if surroundings.is_dependency(first, root):
        return None
    message = f"the module {quote(path)} is not in the repository"
    rest = dotted.partition(".")[2]
    if not root.parent.is_outside and (near_miss(first, [root.name]) or imports.inside(rest.rpartition(".")[0] or "-")):
        return did_you_mean(Problem(node, message, level=WARNING), f"{root.name}.{rest}")
    help = f"correct the path, or add {quote(first)} to the project's requirements"
    return Problem(node, message, help, level=WARNING)


def _missing_prefix(agent: Agent, code: Code, module: File, folder: File) -> Problem:
    root, node = agent.imports.root_folders[0], code.node
    first = (node.text or "").partition(".")[0]
    may_load = root.derive(surroundings.may_be_import_root) or not agent.trees[0].has_root
    if not may_load and agent.imports.resolver.exported(module, (node.text or "").rpartition(".")[2]).kind == "absent":
        may_load = surroundings.is_dependency(first, root)
    help = f"put the name of the agent's folder first: {quote(f'<folder>.{node.text}')}"
    message = f"{node.shown} lacks the agent's folder: imports start from the folder above it"
    problem = Problem(node, message, help, level=WARNING if may_load else None, because=[module])
    package = agent.imports.package_path(folder)
    return corrected(problem, f"{package}.{node.text}") if package else problem


def _missing_in_package(code: Code, package: File, parts: list[str], name: str) -> Problem:
    folder, depth = package, 0
    while depth < len(parts) - 1 and folder.join(parts[depth]).is_folder:
        folder, depth = folder.join(parts[depth]), depth + 1
    part, node = parts[depth] if parts else package.name, code.node
    source = folder.join(f"{part}.py")
    if source.is_file:
        message = f"{node.shown} reaches inside {quote(parts[depth + 1])}, but only the last word can be an attribute"
        return Problem(node, message, f"name something at the top level of {source.name}", because=[source])
    stems = [
        child.name.partition(".")[0]
        for child in folder.children()
        if child.is_folder or child.suffix in (".py", ".pyx", ".so", ".pyd")
    ]
    # Without `__init__.py`, an installed package of the same name would win over the folder.
    marker = package.join("__init__.py")
    is_whole = "__path__" not in marker.text if marker.is_file else not surroundings.is_required(package.name, package)
    is_certain = is_whole and not package.parent.is_outside
    is_certain = is_certain and part not in stems and not source.is_ignored and not folder.join(part).is_outside
    message = f"there is no module {quote('.'.join([package.name, *parts[: depth + 1]]))}"
    help, written = f"add {source.project_path}, or correct the path", (node.text or "").split(".")
    problem = Problem(node, message, help, level=None if is_certain else WARNING, because=[source])
    guess = suggest(part, stems)
    return did_you_mean(problem, guess and ".".join([*written[: depth + 1], guess.word, *written[depth + 2 :]]))


@rule("adk/missing-attribute", ERROR, on=Agent, bad=with_tool("shop.tools.prices"), good=_GOOD, fixable=True)
def missing_attribute(agent: Agent) -> Iterator[Problem]:
    """A dotted path names something that its module does not define.

    Imports within the repository are followed. The rule keeps quiet about a module that has a `__getattr__` or
    a star import from outside.
    """
    for code in agent.code:
        found = agent.imports.find(code)
        if found and found.symbol.kind == "absent":
            symbol = found.symbol
            module = symbol.files[-1]
            help, guess = f"define it at the top level of {module.project_path}, or correct the path", None
            if module.is_folder:
                help = f"name the module too, or import it in {module.project_path}/__init__.py"
            elif len(symbol.files) > 1:
                help = f"{symbol.files[-2].project_path} imports it from there"
            else:
                guess = suggest(symbol.name, agent.imports.resolver.names(module))
            message = f"{module.name if module.is_file else 'the package'} defines no {quote(symbol.name)}"
            problem = Problem(
                code.node,
                message,
                help,
                level=_level(agent, code, found.is_certain),
                because=[*symbol.files, *symbol.consulted],
            )
            yield did_you_mean(problem, guess and (code.node.text or "").removesuffix(symbol.name) + guess.word)


@rule("adk/wrong-attribute", ERROR, on=Agent, bad=with_tool("shop.tools.CURRENCY"), good=_GOOD)
def wrong_attribute(agent: Agent) -> Iterator[Problem]:
    """A dotted path names the wrong kind of thing.

    `code` needs an agent instance and not its class, a tool or callback must be callable, and `agent_class` needs
    a subclass of one of ADK's. A tool function with `args` is called at load with those as its one argument.
    """
    for code in agent.code:
        symbol, node = agent.imports.symbol(code), code.node
        wanted, level = WANTED[code.wanted][0], _level(agent, code)
        if code.key != "tools" and "args" in node.parent and symbol.kind in ("class", "function"):
            continue  # The releases that take "args" call it, and use what it returns.
        if found := _misfit(agent, code, symbol):
            is_class = symbol.kind == "class" and code.wanted in ("agent", "node")
            help = 'name an instance of it, or use it as an "agent_class"' if is_class else f"name {wanted}"
            yield Problem(node, f"{node.shown} is {found}, not {wanted}", help, level=level, because=symbol.files)
        elif (
            code.wanted == "factory"
            and (function := function_of(agent.imports.value(code) or node))
            and not function.accepts(1)
        ):
            message = f'with "args", ADK calls {node.shown} with one argument to make the tool, which it does not take'
            yield Problem(
                node, message, 'remove "args"; the model supplies the arguments', level=level, because=symbol.files
            )


def _misfit(agent: Agent, code: Code, symbol: Symbol) -> str | None:
    if symbol.kind in WANTED[code.wanted][1]:
        value = agent.imports.value(code)
        return None if value and value.kind == _LITERALS_THAT_FIT.get(code.wanted) else _FOUND[symbol.kind]
    if symbol.kind == "class" and code.wanted in ("class", "state"):
        origins = ("object", "pydantic.BaseModel") if code.wanted == "class" else ("object",)
        return "an unrelated class" if agent.imports.resolver.lineage(symbol)[1] in origins else None
    return None
