"""From a file, a call or a value to its agent. YAML and Python can each name an agent of the other."""

from __future__ import annotations

from deflint.api import File
from deflint_rules.adk.analysis.members import Member
from deflint_rules.adk.analysis.python_members import PythonMember
from deflint_rules.adk.analysis.resolved import Resolved
from deflint_rules.adk.analysis.yaml_members import YamlMember
from deflint_rules.adk.data.framework import KINDS, TABLE
from deflint_rules.common.python.calls import Call, call_of
from deflint_rules.common.python.nodes import PythonNode


def member_of(source: File | Call | PythonNode) -> Member | None:
    """The agent that a YAML file defines, that a call makes, or that a value certainly is."""
    if isinstance(source, File):
        return next(iter(members_in(source)), None)
    call = source if isinstance(source, Call) else call_of(source)
    if call is None:
        return None
    made = call.file.derive(_made)
    if call not in made:
        ancestors = TABLE.ancestors(call.name)
        kind = next((kind for name, kind in KINDS.items() if name in ancestors), None)
        made[call] = PythonMember(call, kind, member_of) if kind else _loaded_by(call)
    return made[call]


def members_in(file: File) -> list[YamlMember]:
    """A YAML file's own agent, then those inside its edges."""
    return file.derive(_members_in)


def _members_in(file: File) -> list[YamlMember]:
    agent = file.derive(Resolved)
    inner = [YamlMember(agent, body, member_of) for body in agent.outline.bodies[1:]]
    return [*(YamlMember(agent, body, member_of, inner) for body in agent.outline.bodies[:1]), *inner]


def _made(_: File) -> dict[Call, Member | None]:
    return {}


def _loaded_by(call: Call) -> Member | None:
    if not (call.name.startswith("google.adk.") and call.name.endswith("config_agent_utils.from_config")):
        return None
    path = call.bind("config_path")["config_path"].path_text or ""
    files = (folder.join(path) for folder in call.file.ancestors())  # The working folder is not known.
    return next((member_of(file.real) for file in files if file.is_file), None)
