"""Imports, keywords, and the kinds of value that they take."""

from collections.abc import Iterator

from deflint.api import ERROR, Problem, rule
from deflint_rules.common.doubt import as_warning
from deflint_rules.common.python.importing import outranked_imports
from deflint_rules.common.standard import standard_rules
from deflint_rules.openai_agents.data import TABLE
from deflint_rules.openai_agents.definitions import Module, SdkCall
from deflint_rules.openai_agents.rules.examples import GOOD

_IMPORTS = "from agents import Runner\nfrom %s.tuner import tuner\n"

RULES = standard_rules(
    SdkCall,
    GOOD,
    {
        "unknown-key": ("instructions=", "instrutions="),
        "missing-key": ('name="Desk", ', ""),
        "wrong-type": ("tools=[book]", "tools=book"),
        "invalid-value": ("tools=", 'tool_use_behavior="stop_on_frist_tool", tools='),
    },
    fixable=("unknown-key", "wrong-type", "invalid-value"),
)


@rule(
    "openai-agents/hidden-folder",
    ERROR,
    on=Module,
    bad={"main.py": _IMPORTS % "agents", "agents/tuner.py": "tuner = None\n"},
    good={"main.py": _IMPORTS % "desk", "desk/tuner.py": "tuner = None\n"},
)
def hidden_folder(module: Module) -> Iterator[Problem]:
    """A module that uses the SDK also imports from the project's own folder `agents`.

    The SDK wins over a folder without `__init__.py`, so the import fails. It is a warning in a project that can be
    installed, since that puts both into one folder.
    """
    for place in outranked_imports(module.file, "agents"):
        if not TABLE.has_module(place.text.split()[1], TABLE.release(module.file)).is_known:
            problem = Problem(place, '"agents" is the SDK here, not the folder of that name', "rename the folder")
            manifests = (folder.join("pyproject.toml") for folder in module.file.ancestors())
            is_built = any(each.is_file and "[build-system]" in each.text for each in manifests)
            yield as_warning(problem, "the project may be installed over the SDK") if is_built else problem
