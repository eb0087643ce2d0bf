"""The agents as a CycloneDX 1.6 bill of materials. It has no time or serial number, so one tree gives one text."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import Any
from urllib.parse import quote

from deflint.base import __version__
from deflint.engine.agents import Agent, Directory

Entry = dict[str, Any]
_PACKAGE_TYPES = {"npm": "npm", "pypi": "pypi", "image": "docker"}


def bill_of_materials(agents: Sequence[Agent]) -> Entry:
    directory = Directory(agents)
    entries: dict[str, Entry] = {}
    needs: dict[str, dict[str, None]] = {}
    for agent in agents:
        used = [
            *(_model(name, agent.model_ends.get(name)) for name in agent.models),
            *(_service("model host", host) for host in agent.lists["model_hosts"] if host != "?"),
            *(_server(name, kind) for name, kind in agent.server_kinds.items() if name != "?"),
        ]
        for entry in (_agent(agent), *used):
            entries[entry["bom-ref"]] = entries.get(entry["bom-ref"], {}) | entry
        callees = filter(None, (directory.find(name, agent) for name in agent.lists["sub_agents"]))
        references = (*(entry["bom-ref"] for entry in used), *map(_reference, callees))
        needs.setdefault(_reference(agent), {}).update(dict.fromkeys(references))
    return {
        "$schema": "http://cyclonedx.org/schema/bom-1.6.schema.json",
        "bomFormat": "CycloneDX",
        "specVersion": "1.6",
        "version": 1,
        "metadata": {"tools": {"components": [{"type": "application", "name": "deflint", "version": __version__}]}},
        "components": [entry for entry in entries.values() if "type" in entry],
        "services": [entry for entry in entries.values() if "type" not in entry],
        # What a model or a server needs in turn is not known, which leaving it out says.
        "dependencies": [{"ref": reference, "dependsOn": [*needed]} for reference, needed in needs.items()],
    }


def _properties(pairs: Iterable[tuple[str, str]]) -> list[Entry]:
    return [{"name": f"deflint:{name}", "value": value} for name, value in pairs]


def _reference(agent: Agent) -> str:
    return f"agent:{agent.location.project_path}:{agent.location.line}:{agent.name}"


def _agent(agent: Agent) -> Entry:
    facts = [("kind", "agent"), ("dialect", agent.dialect), ("model_source", agent.model_source)]
    facts += ((noun, item) for noun in ("tool", "variable") for item in agent.lists[f"{noun}s"])
    return {
        "type": "application",
        "bom-ref": _reference(agent),
        "name": agent.name,
        "evidence": {"occurrences": [{"location": agent.location.project_path, "line": agent.location.line}]},
        "properties": _properties(facts),
    }


def _model(model: str, ends: str | None) -> Entry:
    *provider, name = model.split("/", 1)
    entry: Entry = {"type": "machine-learning-model", "bom-ref": f"model:{model}", "name": name}
    if provider:
        entry["supplier"] = {"name": provider[0]}
    if ends:
        entry["properties"] = _properties([("ends", ends)])
    return entry


def _service(kind: str, name: str) -> Entry:
    return {
        "bom-ref": f"{kind.replace(' ', '-').lower()}:{name}",
        "name": name,
        "properties": _properties([("kind", kind)]),
    }


def _server(server: str, kind: str) -> Entry:
    entry = _service("MCP server", server)
    if kind == "remote":
        return entry
    entry = {"type": "container" if kind == "image" else "application", **entry}
    # Scanners look a package up by its URL. A range or a moving tag is no version.
    if kind in _PACKAGE_TYPES and (found := re.fullmatch(r"(@?[\w./-]+)(?:@(.+))?", server, re.ASCII)):
        name, version = found.groups()
        path = name.lower().replace("_", "-") if kind == "pypi" else name
        entry |= {"name": name, "purl": f"pkg:{_PACKAGE_TYPES[kind]}/{quote(path)}"}
        if re.fullmatch(r"v?\d+(\.\d+)+([+-]?[a-wyz][\w.-]*)?|sha256:\w+", version or "") and len(version) < 200:
            entry |= {"version": version, "purl": f"{entry['purl']}@{quote(version, safe=':')}"}
    return entry
