"""The schemas of the declarations for editors, which see the Python references too."""

from __future__ import annotations

from deflint.api import JsonSchema
from deflint_rules.common import shapes as s
from deflint_rules.common.shapes import Shape
from deflint_rules.crewai.data import AGENTS, CREW, TASKS
from deflint_rules.crewai.shapes import with_several_models
from deflint_rules.crewai.shapes.crews import AGENT_FILE, CREW_FILE, REFERENCE, REFERENCE_KEYS, TASK
from deflint_rules.crewai.shapes.flows import FLOW_FILE


def _with_references(shape: JsonSchema, kind: str) -> Shape:
    keys = with_several_models(dict(shape["properties"]))
    for key in keys.keys() & REFERENCE_KEYS[kind]:
        listed = {"items": {"anyOf": [keys[key]["items"], REFERENCE.definition]}} if "items" in keys[key] else {}
        keys[key] = {"anyOf": [keys[key] | listed, REFERENCE.definition]}
    if "settings" in keys:
        keys["settings"] = _with_references(keys["settings"], kind)
    if kind == CREW:
        keys["tasks"] = s.list_of(_with_references(TASK.definition, TASKS), 1)
    return {**shape, "properties": keys}


_AGENT = _with_references(AGENT_FILE.definition, AGENTS)
_AGENT["anyOf"] = [{"required": _AGENT.pop("required")}, {"required": ["from_repository"]}]
DECLARATIONS = {
    "crewai-crew": {"title": "CrewAI JSON crew", **_with_references(CREW_FILE.definition, CREW)},
    "crewai-agent": {"title": "CrewAI agent", **_AGENT},
    "crewai-flow": {"title": "CrewAI flow", **FLOW_FILE.definition},
}
