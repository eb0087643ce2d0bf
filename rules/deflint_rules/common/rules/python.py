"""Whether the Python behind an agent will import."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from deflint.api import ERROR, WARNING, Example, Problem, quote, rule
from deflint_rules.common.code import Package, PythonCode
from deflint_rules.common.rules.examples import agent

_TOOL = "tools:\n  - {name: diary, type: function, description: The diary, file: shop/diary.py, function: book}\n"
_BOOK = "def book(day):\n    return day\n"
_AGENT = """\
from google.adk.agents import Agent

BRIEF = "Book piano tunings."
root_agent = Agent(name="tuner", model={}, instruction={})
"""
_READING = """\
from pathlib import Path

from google.adk.agents import Agent

root_agent = Agent(name="tuner", instruction=(Path(__file__).parent / "brief.md").read_text())
"""


def _with_tool(code: str) -> Example:
    return {**agent(rest=_TOOL), "shop/diary.py": code, "shop/__init__.py": "", "shop/hours.py": "OPENING = 9\n"}


def _in_python(model: str = '"gemini-3.5-flash"', instruction: str = "BRIEF") -> Example:
    return {"tuner/agent.py": _AGENT.format(model, instruction)}


_SCRIPT = {"main.py": _in_python()["tuner/agent.py"] + 'if __name__ == "__main__":\n    print(root_agent.name)\n'}


@rule("common/invalid-python", ERROR, on=PythonCode, bad=_with_tool(_BOOK.replace("):", ":")), good=_with_tool(_BOOK))
def invalid_python(code: PythonCode) -> Iterable[Problem]:
    """A module that an agent needs does not parse.

    This covers the module that defines or is named by an agent, and the project's modules that it imports at the top,
    however indirectly. The syntax of Python 3.11 to 3.14 is read, whichever of them runs deflint. It is a warning in a
    project that requires a newer one. Templates and notebooks' commands are left alone.
    """
    from deflint_rules.common.python.importing import syntax_problems

    return code.judged(syntax_problems(code.module))


@rule(
    "common/missing-import",
    ERROR,
    on=PythonCode,
    bad=_with_tool("from shop.hour import OPENING\n" + _BOOK),
    good=_with_tool("from shop.hours import OPENING\n" + _BOOK),
    fixable=True,
)
def missing_import(code: PythonCode) -> Iterable[Problem]:
    """A module that an agent needs imports something that the project's own code lacks.

    The module is absent, or it lacks the name. Left alone are imports under `try` or `if`, modules with a
    `__getattr__` or a star import from outside, generated and ignored files, code that changes `sys.path`, and a name
    that is also that of a required package. Two modules that each import a name before the other has defined it are
    reported too. A module such as `prompts` that is neither in the project nor among its requirements is a warning.
    """
    from deflint_rules.common.python.importing import import_problems

    return code.judged(import_problems(code.module, code.name, code.imported))


@rule(
    "common/not-in-release",
    ERROR,
    on=PythonCode,
    bad={path: text.replace("adk.agents", "adk.agent") for path, text in _in_python().items()},
    good=_in_python(),
    fixable=True,
)
def not_in_release(code: PythonCode) -> Iterable[Problem]:
    """The project's release of the framework has no such module, name or method.

    It is an error if another release or another module has it, or if it is a near miss. It is a warning if deflint has
    never seen it, if the release is newer than deflint knows or lies between two that differ, and if the project may
    be using an earlier one that has it. Under `try`, only an import that no release allows gets a warning, unless
    another stands in for it. In a module that makes names on demand, only a slip of the fingers gets one. Left alone
    are imports under `TYPE_CHECKING`, private names, and a project that has its own module of that name.
    """
    return code.judged(code.unoffered())


@rule("common/undefined-name", ERROR, on=PythonCode, bad=_in_python(instruction="BREIF"), good=_in_python())
def undefined_name(code: PythonCode) -> Iterable[Problem]:
    """A call of the framework uses a name that nothing binds, or that is bound only further down.

    Also reported among its arguments are `prompts.NAME` where that module of the project lacks the name, a misspelt
    member of its class or key of its dict, and a call of its function or class with arguments that it cannot take.
    Faults elsewhere are left to ruff and type checkers. A module with a star import is left alone.
    """
    return code.judged(code.undefined())


@rule(
    "common/missing-text-file",
    ERROR,
    on=PythonCode,
    bad={"tuner/agent.py": _READING, "tuner/breif.md": "Book piano tunings.\n"},
    good={"tuner/agent.py": _READING, "tuner/brief.md": "Book piano tunings.\n"},
)
def missing_text_file(code: PythonCode) -> Iterable[Problem]:
    """An argument, such as a prompt, is read from a file that does not exist.

    Only a path that starts from `__file__` is judged, since any other depends on the working folder. Left alone are
    files that git ignores, and a module that tests for files or writes some.
    """
    return code.judged(code.unreadable())


@rule(
    "common/hidden-package",
    ERROR,
    on=PythonCode,
    bad={**_SCRIPT, "google.py": "SITE = 'pianos'\n"},
    good={**_SCRIPT, "search.py": "SITE = 'pianos'\n"},
)
def hidden_package(code: PythonCode) -> Iterable[Problem]:
    """A file beside a script has the name of the framework's package, such as `agents.py` or `crewai.py`.

    A script's own folder is searched first, so the import reads that file. A folder with `__init__.py` is left alone.
    """
    from deflint_rules.common.python.importing import hiding_problems

    return hiding_problems(code.module, code.imported)


@rule(
    "common/missing-package",
    ERROR,
    on=Package,
    bad={
        **_in_python(model='"claude-sonnet-4-6"'),
        "requirements.txt": "google-adk==2.17.1\n    # via -r requirements.in\n",
    },
    good={**_in_python(model='"claude-sonnet-4-6"'), "requirements.txt": "google-adk[extensions]\n"},
)
def missing_package(package: Package) -> Iterator[Problem]:
    """A model's provider needs a package or an extra that the project does not bring.

    It is an error if the lock file lacks it, and a warning if only the requirements do, since another package may bring
    it. With no requirements in sight, nothing is reported.
    """
    from deflint_rules.common.requirements import supply_of

    supply = supply_of(package.user, package.framework, *package.any_of)
    if supply.answer in ("not locked", "not required"):
        subject, needed = (
            package.node.shown if package.node.text else getattr(package.node, "name", "").rpartition(".")[2] or "this",
            quote(package.any_of[0]),
        )
        problem = Problem(
            package.node,
            f"{subject} needs {needed}, which the project does not bring",
            f"add {needed} to its requirements",
            level=None if supply.answer == "not locked" else WARNING,
            because=supply.files,
        )
        yield from filter(None, [package.judged(problem) if package.judged else problem])
