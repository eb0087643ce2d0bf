"""The model that an agent gets: its own, an inherited one, or its release's default."""

from __future__ import annotations

import re

from deflint.api import Model, Part, near_miss
from deflint_rules.adk.analysis.members import Member
from deflint_rules.adk.analysis.programs import Program, instances_of
from deflint_rules.adk.analysis.releases import release_for
from deflint_rules.adk.data.releases import DEFAULT_MODELS, PACKAGE
from deflint_rules.common.agents import default_model, unknown_model

_EXTRAS = tuple(f"{PACKAGE}[{extra}]" for extra in ("extensions", "all", "test"))
LITE_LLM_FROM = (*_EXTRAS, "litellm", f"{PACKAGE}[eval]", "google-cloud-aiplatform[evaluation]")
MCP_FROM = (f"{PACKAGE}[mcp]", *_EXTRAS[1:], "mcp", "fastmcp")
_PACKAGES = {
    r"claude-.*": (*_EXTRAS, "anthropic"),
    r"gpt-.*|o\d+-.*": (*LITE_LLM_FROM, f"{PACKAGE}[openai]", "openai"),
    r"(?!(projects|apigee|google|models)/)[a-z_\d]+/.+": LITE_LLM_FROM,
}


def packages_for(name: str) -> tuple[str, ...]:
    """The packages of which one is needed for a model that is given as text."""
    return next((packages for pattern, packages in _PACKAGES.items() if re.fullmatch(pattern, name)), ())


def is_unregistered(name: str) -> bool:
    """Whether a bare name is like none that ADK resolves. A slip in a vendor's is left to `common/model-id`."""
    is_known = re.match(r"(?i)gem|gpt|chatgpt|claude|o\d|model-optimizer|(meta|google|xai|mistralai|nvidia)\.", name)
    return (
        bool(re.fullmatch(r"[\w.-]+", name))
        and not is_known
        and not near_miss(name.partition("-")[0], ["gpt", "claude"])
    )


def model_parts_of(member: Member) -> list[Part]:
    """An LlmAgent without a model takes that of the nearest LlmAgent above it, or else the release's default."""
    if member.own_model or member.kind != "LlmAgent":
        return member.own_model
    if member.call and any(use.how == "set" and use.name == "model" for use in member.call.uses):
        return [unknown_model(member.node["name"])]
    found = [each for program, one in instances_of(member) for each in program.derive(_sources)[one]]
    sources = [each for each in dict.fromkeys(found) if each.own_model]
    tops = [each for each in dict.fromkeys(found) if not each.own_model and (each is not member or not sources)]
    defaults = [_default(member, top) for top in tops[:1]] if found else [unknown_model(member.node["name"])]
    return [*(part for source in sources for part in source.own_model), *defaults]


def models_of(member: Member) -> list[Model]:
    return [part for part in model_parts_of(member) if isinstance(part, Model)]


def _sources(program: Program) -> dict[Member, list[Member]]:
    """For each agent, the nearest ones that have a model, or else those at the top."""
    found: dict[Member, list[Member]] = {}
    for member in program.members:
        parents = [parent for parent, child in program.parents.get(member, ()) if child.role == "sub-agent"]
        inherited = (each for parent in parents for each in found.get(parent, [parent] if parent.own_model else []))
        found[member] = [member] if member.own_model else list(dict.fromkeys(inherited)) or [member]
    return found


def _default(member: Member, top: Member) -> Model:
    at, release = member.node["name"], release_for(member.file)
    uses = top.call.uses if top.call else ()
    if any(use.is_inside and (use.how == "escapes" or use.name == "sub_agents") for use in uses):
        return unknown_model(at)  # It may get a parent that cannot be seen.
    name = next((name for since, name in DEFAULT_MODELS if not release.is_before(since)), "")
    of = str(release) if release.ranges else f"{PACKAGE} {release.newest_known}"
    return default_model(at, name, of, because=release.files)
