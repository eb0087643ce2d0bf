"""Tell HoloDeck's agents and configs from other YAML, even with one key wrong or the syntax broken."""

from __future__ import annotations

import re
from collections.abc import Collection, Hashable, Mapping
from typing import Any

from deflint.api import File, Project, Unknown, near_miss
from deflint_rules.holodeck.data import editions, vendor
from deflint_rules.holodeck.data.editions import CONFIG_KEYS, CONFIG_NAMES, CONTRACT, RUNTIME, SYNTAX

Data = Mapping[Hashable, Any]

_AGENT_NAMES = ("agent.yaml", "agent.yml")
_AGENT_KEYS = (*editions.SHARED_AGENT_KEYS, *editions.CONTRACT_AGENT_KEYS, *editions.RUNTIME_AGENT_KEYS)
_PROVIDER_KEYS = (*vendor.MODEL_KEYS, "base_url")
_TOOL_TYPES = {*editions.TOOL_TYPES[RUNTIME], *editions.TOOL_TYPES[CONTRACT]}
_PROVIDERS = {*editions.PROVIDERS[RUNTIME], *editions.PROVIDERS[CONTRACT]}
_WORTH_PARSING = frozenset(("model", "instructions", "inherit_global", "providers", "vectorstores", "mcp_servers"))
_MAX_ROUGH_KEYS = 1000
_SCHEMA_COMMENT = r"yaml-language-server:\s*\$schema=\S*docs\.useholodeck\.ai"
_NEVER_LOADED = frozenset(
    (
        ".ts",
        ".tsx",
        ".js",
        ".jsx",
        ".mjs",
        ".css",
        ".go",
        ".rs",
        ".java",
        ".kt",
        ".cs",
        ".c",
        ".h",
        ".cpp",
        ".rb",
        ".sh",
    )
)
"""A prompt file can have any name. These are the usual ones in a commit that are not worth a search."""


def is_worth_parsing(file: File) -> bool:
    is_usual = file.name in _AGENT_NAMES or file.name in CONFIG_NAMES
    return is_usual or not _WORTH_PARSING.isdisjoint(file.top_keys) or "useholodeck" in file.text


def kind_of(file: File) -> str | None:
    """`agent` or `config`, if the file is one by its own content or by its folder's name."""
    return file.derive(_kind_by_content) if is_worth_parsing(file) else None


def _kind_by_content(file: File) -> str | None:
    if file.name in CONFIG_NAMES and file.parent.name == ".holodeck":
        return "config"
    document = file.read(SYNTAX[RUNTIME])
    data = document.data
    if document.failed:  # Past a limit, the document's text is only the two ends of the file's.
        data = _rough_data(document.text if len(file.top_keys) > _MAX_ROUGH_KEYS else file.text)
    if not isinstance(data, dict) or "apiVersion" in data or "kind" in data:
        return None
    is_all_config = file.name in CONFIG_NAMES and data.keys() <= {*CONFIG_KEYS}
    if not is_all_config and (_is_agent(data) or _is_contract_agent(file, data) or _is_first_attempt(file, data)):
        return "agent"
    if _is_config(data) or (file.name in CONFIG_NAMES and _is_config_with_extra_key(data)):
        return "config"
    if "useholodeck" in file.text and re.search(_SCHEMA_COMMENT, file.text):
        return "config" if file.name in CONFIG_NAMES else "agent"
    return None


def _section(data: object, key: str) -> Any:
    """The value of a key, or of a misspelling of it."""
    if not isinstance(data, dict):
        return None
    return data[key] if key in data else next((data[other] for other in data if near_miss(other, [key])), None)


def _has(data: object, key: str) -> bool:
    return isinstance(data, dict) and (key in data or any(near_miss(other, [key]) for other in data))


def _only(data: Data, known: Collection[str]) -> bool:
    """Whether every key is known, but for at most one misspelt one."""
    unknown = [key for key in data if key not in known and not isinstance(key, Unknown)]
    return not unknown or (len(unknown) == 1 and near_miss(unknown[0], known) is not None)


def _is_agent(data: Data) -> bool:
    instructions = _section(data, "instructions")
    has_model = _has(_section(data, "model"), "provider")
    has_instructions = _has(instructions, "file") or _has(instructions, "inline")
    if has_model and has_instructions:
        return True
    return (has_model or has_instructions) and _has(data, "name") and _only(data, _AGENT_KEYS)


def _is_contract_agent(file: File, data: Data) -> bool:
    if isinstance(data.get("model"), str) and isinstance(data.get("instructions"), str):
        return False
    if _has(data, "inherit_global"):
        return True
    if file.name not in _AGENT_NAMES:
        return False
    tools = [tool for tool in _items(_section(data, "tools")) if isinstance(tool, dict)]
    has_our_tool = any(str(_section(tool, "type")) in _TOOL_TYPES for tool in tools)
    if _has(data, "response_format") or (_has(data, "name") and (_has(data, "providers") or has_our_tool)):
        return True
    configs = (file.parent.join(name) for name in CONFIG_NAMES)
    return bool(data) and _only(data, _AGENT_KEYS) and any(c.is_file and kind_of(c) == "config" for c in configs)


def _is_first_attempt(file: File, data: Data) -> bool:
    """Other products' assistants have a plain `model` and `instructions` too, so it takes a project that uses ours."""
    if file.name not in _AGENT_NAMES or not (_has(data, "model") and _has(data, "instructions")):
        return False
    from deflint_rules.common.requirements import requires

    return requires(file, editions.PACKAGE)


def _items(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def _entries(value: object) -> list[Data]:
    found = value.values() if isinstance(value, dict) else ()
    return [entry for entry in found if isinstance(entry, dict)]


def _is_config(data: Data) -> bool:
    stores = _stores(data)
    return _only(data, CONFIG_KEYS) and (
        any(map(_is_provider, _entries(_section(data, "providers"))))
        or _has_provider_by_label(data.get("providers"))
        or any(_has(store, "provider") and _has(store, "connection_string") for store in stores)
        or any(store and _only(store, ("provider", "connection_string", "options")) for store in stores)
        or any(_section(server, "type") == "mcp" for server in _items(_section(data, "mcp_servers")))
    )


def _is_config_with_extra_key(data: Data) -> bool:
    """Whether this is a config despite one foreign section. That takes an entry that is ours in every key."""
    providers = (entry for entry in _entries(data.get("providers")) if str(entry.get("provider")) in _PROVIDERS)
    return len(data.keys() - CONFIG_KEYS) == 1 and (
        any("name" in entry and _only(entry, _PROVIDER_KEYS) for entry in providers)
        or any(store.keys() - {"options"} == {"provider", "connection_string"} for store in _stores(data))
    )


def _stores(data: Data) -> list[Data]:
    return _entries(_section(data, "vectorstores"))


def _has_provider_by_label(providers: object) -> bool:
    """Whether an entry is ours in everything but its missing `provider`."""
    entries = (providers.get(label) for label in _PROVIDERS) if isinstance(providers, dict) else ()
    return any(isinstance(entry, dict) and "name" in entry and _only(entry, _PROVIDER_KEYS) for entry in entries)


def _is_provider(entry: Data) -> bool:
    provider = _section(entry, "provider")
    if isinstance(provider, str | Unknown) and (_has(entry, "name") or isinstance(entry.get("api_key"), Unknown)):
        return True
    is_ours = isinstance(provider, str) and provider in _PROVIDERS
    return _only(entry, _PROVIDER_KEYS) and (is_ours or (_has(entry, "provider") and _has(entry, "name")))


def _rough_data(text: str) -> dict[Hashable, Any]:
    """Rough data from text that does not parse: each top-level key, with the keys below it flattened."""
    data: dict[Hashable, Any] = {}
    pair = re.compile(r"(?<![\w$])[\"']?(\w+)[\"']?[ \t]*:[ \t]*[\"']?([^\s,\"']*)")
    if text.lstrip().startswith("{"):  # JSON style: the keys that matter are the only clue to the nesting.
        text = re.sub(r"[\"']?\b(model|instructions|inherit_global|providers)[\"']?\s*:", r"\n\1:", text)
    for block in re.split(r"[\r\n](?=[\"']?\w+[\"']?[ \t]*:)", "\n" + text)[1:]:
        key, _, rest = block.partition(":")
        key = key.strip("\"' \t")
        flat = {name: Unknown() if value[:2] == "${" else value for name, value in reversed(pair.findall(rest))}
        if key in ("providers", "vectorstores"):
            data[key] = {"": flat}
        elif key in ("tools", "mcp_servers"):
            data[key] = [flat]
        else:
            data[key] = rest if re.match(r"[ \t]*[^\s{#&]", rest) else flat
    return data


def is_agent(file: File) -> bool:
    """Whether this is checked as a HoloDeck agent, by its content or on the user's word."""
    dialect = file.project.dialect_of(file)
    if dialect is None or dialect.name != "holodeck":
        return False
    kind = kind_of(file)
    return kind == "agent" if kind else file.name not in CONFIG_NAMES and not _looks_like_config(file)


def _looks_like_config(file: File) -> bool:
    return bool(file.top_keys) and file.top_keys.issubset(CONFIG_KEYS)


def agents_in(folder: File) -> list[File]:
    return folder.derive(_list_agents)


def _list_agents(folder: File) -> list[File]:
    return [file for file in folder.children() if file.suffix in (".yaml", ".yml") and is_agent(file)]


def agents_that_may_load(file: File) -> list[File]:
    if file.name in CONFIG_NAMES:
        return agents_in(file.parent)
    if file.suffix not in _NEVER_LOADED and "holodeck" in file.text:
        from deflint_rules.common.requirements import folder_served_by, may_set_release

        if may_set_release(file, editions.PACKAGE):
            return list(file.project.search("holodeck", below=folder_served_by(file)))
    if file.suffix in _NEVER_LOADED or (file.suffix != ".py" and file.project.dialect_of(file)):
        return []
    own, mentions = _mentions_of(file), file.project.derive(_mentions)
    agents = file.project.search("holodeck", holding=mentions if own <= mentions else ())
    return [agent for agent in agents if any(map(agent.text.__contains__, own)) and is_agent(agent)]


def _mentions(project: Project) -> set[str]:
    """The words by which agents would mention the named files, so that one search serves them all."""
    return {each for file in project.named if file.suffix not in _NEVER_LOADED for each in _mentions_of(file)}


def _mentions_of(file: File) -> set[str]:
    """A grader is named by its module, which has no extension."""
    if file.suffix != ".py":
        return {file.name}
    from deflint_rules.common.python.imports import with_importers

    return {each.parent.name if each.name == "__init__.py" else each.name[:-3] for each in with_importers(file)}
