"""What the project's Python has under a name that a declaration gives."""

from __future__ import annotations

from collections.abc import Sequence

from deflint.api import WARNING, File, Node, Problem, quote
from deflint_rules.common.code import PythonCode
from deflint_rules.common.guesses import did_you_mean, unknown_name
from deflint_rules.common.python.imports import module_below
from deflint_rules.common.python.resolve import Resolver, Symbol
from deflint_rules.common.references import similar_path
from deflint_rules.crewai.shapes.crews import CALLABLE, MODEL_CLASS, OBJECT

TOOL_CLASS = "BaseTool"
_NOUNS = {"function": "a function", "class": "a class", "module": "a module", "data": "a plain value"}
_MISFITS = {OBJECT: ("function", "class", "module"), CALLABLE: ("data", "module")}
_OTHER_BASES = ("object", "typing.", "typing_extensions.", "enum.", "abc.", "langchain")


def misfits(wanted: str) -> tuple[str, ...]:
    """The kinds of symbol that cannot serve."""
    return _MISFITS.get(wanted, ("function", "module", "data"))


class Sources:
    def __init__(self, roots: Sequence[File]) -> None:
        self.roots = roots
        self.resolver = Resolver(roots)

    def module(self, dotted: str) -> File | None:
        return next((file for root in self.roots if (file := module_below(root, dotted)) and file.is_file), None)

    def may_derive(self, symbol: Symbol, base: str) -> bool:
        """Whether a class may have the base of this name."""
        origin = self.resolver.lineage(symbol)[1] or ""
        is_bare_model = origin.startswith("pydantic.")
        if base == MODEL_CLASS:
            return not origin.startswith(_OTHER_BASES[:-1])
        return base == "class" or not (is_bare_model or origin.startswith(_OTHER_BASES))

    def problem(self, at: Node, module: File, name: str, wanted: str | None) -> Problem | None:
        """If the module lacks the name, or has another sort of thing under it than is wanted."""
        symbol = self.resolver.exported(module, name)
        problem = Problem(at, "", because=symbol.consulted)
        if symbol.kind == "absent":
            problem = problem._replace(message=f"{quote(module.project_path)} has no {quote(name)}", help="define it")
            guess = unknown_name(problem, self.resolver.names(module), name=name).meant
            return did_you_mean(problem, str(guess).join((at.text or "").rsplit(name, 1)) if guess else None)
        if wanted is None:
            return None
        noun = _NOUNS.get(symbol.kind)
        if noun in map(_NOUNS.get, misfits(wanted)):
            needed = {OBJECT: "an instance", CALLABLE: "a function"}.get(wanted, "a class")
            message = f"{quote(name)} is {noun}, and {needed} is needed here"
            return problem._replace(message=message, help=f"name {needed} that the module has at its top level")
        if symbol.kind == "class" and wanted not in _MISFITS and not self.may_derive(symbol, wanted):
            owner = "pydantic" if wanted == MODEL_CLASS else "CrewAI"
            message = f"{quote(name)} is not a subclass of {wanted}"
            return problem._replace(message=message, help=f"derive it from {owner}'s {wanted}")
        return None

    def similar_module(self, dotted: str) -> str | None:
        stem = dotted.replace(".", "/")
        paths = (similar_path(root, path) for root in self.roots for path in (f"{stem}.py", f"{stem}/__init__.py"))
        names = (path.removesuffix(".py").removesuffix("/__init__").replace("/", ".") for path in filter(None, paths))
        return next((name for name in names if name != dotted and self.module(name)), None)


def dotted_problem(at: Node, root: File, wanted: str) -> Problem | None:
    """For the text of `{"python": "module.name"}`. Only the root is searched."""
    sources, (dotted, _, name) = Sources([root]), (at.text or "").strip().rpartition(".")
    if module := sources.module(dotted):
        return sources.problem(at, module, name, wanted)
    file = root.join(f"{dotted.replace('.', '/')}.py")
    if file.is_outside:
        return None
    base = "the project root" if root.project_path == "." else quote(root.project_path)
    problem = Problem(
        at,
        f"there is no module {quote(dotted)} in {base}",
        f"create {file.project_path}; neither src/ nor installed packages are searched",
        level=WARNING if file.is_ignored else None,
    )
    folders = (folder.name for folder in root.children() if folder.name.isidentifier())
    others = (*(f"{folder}.{dotted}" for folder in folders), dotted.partition(".")[2])
    meant = next((other for other in others if other and sources.module(other)), None) or sources.similar_module(dotted)
    return did_you_mean(problem, meant and f"{meant}.{name}")


def imported_problem(at: Node, wanted: str, separator: str = ":") -> Problem | None:
    """For `module:name`, which is imported as usual. A package that is not the project's may be installed."""
    dotted, _, qualified = (at.text or "").rpartition(separator)
    parts = [*dotted.split("."), *qualified.split(".")]
    if not all(parts) or not all(part.isidentifier() for part in qualified.split(".")) or ":" in dotted:
        form = f"module{separator}name"
        problem = Problem(at, f"{at.shown} is not of the form {quote(form)}", f"write {form}")
        return did_you_mean(
            problem, ":".join((at.text or "").rsplit(".", 1)) if qualified.count(".") and not dotted else None
        )
    sources = importable_from(at.file)
    name, _, attribute = qualified.partition(".")
    if module := sources.module(dotted):
        return sources.problem(at, module, name, None if attribute else wanted)
    package, similar = sources.module(parts[0]), sources.similar_module(dotted)
    if not package and not similar:
        return None
    is_sure = package is not None and "__path__" not in package.text and not package.parent.is_ignored
    problem = Problem(at, f"the project has no module {quote(dotted)}", "create it", level=None if is_sure else WARNING)
    return did_you_mean(problem, similar and f"{similar}{separator}{qualified}")


def imported_code(at: Node, separator: str = ":", sources: Sources | None = None) -> list[PythonCode]:
    """The project's module in `module:name`, if it has one."""
    dotted, _, name = (at.text or "").strip().rpartition(separator)
    module = dotted and (sources or importable_from(at.file)).module(dotted)
    return [PythonCode(at, module=module, name=name.partition(".")[0])] if module else []


def importable_from(file: File) -> Sources:
    """`crewai run` imports from the folder of `pyproject.toml` and its `src`. Without one, any folder above may do."""
    folders = file.ancestors()
    tops = [folder for folder in folders if folder.join("pyproject.toml").is_file][:1] or folders
    return Sources([root for top in tops for root in (top, top.join("src"))])
