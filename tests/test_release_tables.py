"""Write a table from toy releases and read it back; then ask the real tables what the frameworks are known to do."""

import pytest

from conformance import drift
from conformance.framework import Framework, digest
from conformance.releases import package, wheels
from conformance.releases.outline import outline
from conformance.releases.package import Package
from conformance.releases.tables import Source, sources, table
from deflint_rules.common.python.releases import Answer, Presence, Signature, Table
from deflint_rules.common.requirements import Release

PRESENT, ABSENT, UNSURE, UNLISTED = Presence
OLD = {
    "toy/__init__.py": "from toy.agent import Agent, Gone",
    "toy/agent.py": """
from pydantic import BaseModel
class Agent(BaseModel):
    role: str
    verbose: bool = False
class Gone: ...
def make(model, prompt=None): ...
""",
}
NEW = {
    "toy/__init__.py": """
from typing import TYPE_CHECKING
from .agent import Agent
if TYPE_CHECKING:
    from .graph import Graph, Hint
_LAZY = {"Graph": ".graph"}
def __getattr__(name):
    if name in _LAZY:
        return load(name)
    raise AttributeError(name)
""",
    "toy/agent/__init__.py": "from ._core import *",
    "toy/agent/_core.py": """
from pydantic import BaseModel, ConfigDict, Field
class Base(BaseModel):
    model_config = ConfigDict(extra="forbid")
    name: str = Field(default="", alias="title")
class Agent(Base):
    role: str = Field(description="required")
Bot = Agent
def make(model, *, system=None, **old):
    old.pop("prompt", None)
    if old:
        raise TypeError
@rewrites_keywords
def wrapped(model): ...
""",
    "toy/graph.py": """
from dataclasses import dataclass, field
from toy.agent import Agent
class Graph:
    def add(self, node, **kwargs):
        kwargs.get("input")
@dataclass
class Hint:
    text: str
    size: int = field(default=0, kw_only=True)
""",
    "toy/open.py": "def __getattr__(name):\n    return anything(name)",
    "toy/store/memory.py": "",
}


@pytest.fixture(scope="module")
def keep(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheels")

    def keep(files):
        for text in files.values():
            (folder / digest(text)).write_text(text)
        return {path: digest(text) for path, text in files.items()}

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(wheels, "STORE", folder)
        patch.setattr(package, "_OUTLINES", folder / "outlines")
        yield keep


@pytest.fixture(scope="module")
def toy(keep, tmp_path_factory):
    source = Source("toy", "toy", ["toy"], calls=["*"], members=["*.Graph"], shared=["toy.store"])
    releases = {"1.0": OLD, "1.4": OLD, "2.0": NEW, "2.1": NEW}
    path = tmp_path_factory.mktemp("table") / "toy.txt"
    path.write_text(table(source, {each: [Package(keep(files), ["toy"])] for each, files in releases.items()}))
    return Table(path, "toy", roots=("toy",))


def at(table, ranges=""):
    return Release(table.packages[0], table.newest, (ranges,) if ranges else ())


@pytest.mark.parametrize(
    ("dotted", "ranges", "answer"),
    [
        ("toy.Agent", "", (PRESENT,)),
        ("toy.Gone", "<2", (PRESENT,)),
        ("toy.Gone", ">=1", (ABSENT, None, "1.4", "2.0")),
        ("toy.Gone", "==1.7", (UNSURE, None, "1.4", "2.0")),
        ("toy.Gone", "==3", (UNSURE, None, "1.4", "2.0")),
        ("toy.Graph", "==1.2", (ABSENT, "2.0")),
        ("toy.Graph", "==3", (PRESENT,)),
        ("toy.Graph", "==0.5", (UNLISTED,)),
        ("toy.Hint", "", (ABSENT,)),
        ("toy.graph.Agent", "", (PRESENT,)),
        ("toy.agent.Bot", "", (PRESENT,)),
        ("toy.agent._core.Nothing", "", (UNLISTED,)),
        ("toy.open.Anything", "", (UNLISTED,)),
        ("toy.store.sqlite.Saver", "", (UNLISTED,)),
        ("toy.store.Saver", "", (ABSENT,)),
        ("toy.nowhere.Agent", "", (ABSENT,)),
        ("toy.Graph.add", "", (PRESENT,)),
        ("toy.Graph.adds", "", (ABSENT,)),
        ("toy.Agent.anything", "", (UNLISTED,)),
        ("toys.Agent", "", (UNLISTED,)),
    ],
)
def test_what_a_release_has(toy, dotted, ranges, answer):
    assert toy.has(dotted, at(toy, ranges)) == Answer(*answer)


@pytest.mark.parametrize(
    ("dotted", "ranges", "positional", "keywords", "required", "extras"),
    [
        ("toy.agent.Agent", "==1.0", "", "role verbose", "role", "dropped"),
        ("toy.agent.Bot", "", "", "role name title", "role", "refused"),
        ("toy.Agent", "==1.7", "", "role verbose name title", "role", "dropped"),
        ("toy.agent.make", "==1.4", "model prompt", "model prompt", "model", "refused"),
        ("toy.agent.make", "", "model", "model system prompt", "model", "refused"),
        ("toy.agent.wrapped", "", "model", "model", "", "taken"),
        ("toy.graph.Graph.add", "", "node", "node input", "node", "dropped"),
        ("toy.graph.Hint", "", "text", "text size", "text", "refused"),
    ],
)
def test_signatures(toy, dotted, ranges, positional, keywords, required, extras):
    sets = frozenset(keywords.split()), frozenset(required.split())
    assert toy.signature(dotted, at(toy, ranges)) == Signature(
        tuple(positional.split()), *sets, extras == "taken", extras
    )


def test_aliases_are_one_thing_and_have_homes(toy):
    assert {toy.canonical(f"toy.{name}") for name in ("agent.Agent", "agent.Bot", "graph.Agent")} == {"toy.Agent"}
    assert toy.ancestors("toy.agent.Bot") == {"toy.Agent", "toy.agent.Base", "pydantic.BaseModel"}
    assert (toy.derives("toy.Agent", "toy.agent.Base"), toy.derives("toy.agent.Base", "toy.Agent")) == (True, False)
    assert toy.homes("Agent", at(toy)) == ["toy", "toy.agent"]
    assert toy.names("toy", at(toy, "==1.0")) == ["Agent", "Gone", "agent"]
    assert toy.signature("toy.Gone", at(toy)) is None
    assert toy.has_keyword("toy.Agent", "verbose", at(toy)) == Answer(ABSENT, None, "1.4", "2.0")


def test_a_module_is_not_made_by_getattr_but_may_come_from_another_package(toy):
    asked = ("toy.graph", "toy.open.part", "toy.Agent", "toy.store.sqlite.aio", "toy.store.memory.aio", "toy._own")
    assert [toy.has_module(each, at(toy)).presence for each in asked] == [
        PRESENT,
        ABSENT,
        ABSENT,
        UNLISTED,
        ABSENT,
        UNLISTED,
    ]


def test_a_range_that_ends_among_skipped_releases_is_unsure(keep, tmp_path):
    samples = {each: [Package(keep(files), ["toy"])] for each, files in {"1.0": OLD, "1.8": NEW}.items()}
    (tmp_path / "toy.txt").write_text(table(Source("toy", "toy", ["toy"]), samples, skips=["1.0"]))
    sparse = Table(tmp_path / "toy.txt", "toy", roots=("toy",))
    assert [sparse.has("toy.Graph", at(sparse, each)).presence for each in ("==1.0", "<1.5")] == [ABSENT, UNSURE]


def real(name):
    source = sources()[name]
    return Table(source.path, name, roots=tuple(source.roots))


@pytest.mark.parametrize(
    ("name", "dotted", "keyword", "has", "lacks"),
    [
        ("crewai", "crewai.LLM", "", "==0.86.0", "==0.55.2"),
        ("crewai-tools", "crewai_tools.BaseTool", "", "==0.12.1", ""),
        ("google-adk", "google.adk.apps.App", "", "", "==1.0.0"),
        ("google-genai", "google.genai.types.ThinkingConfig", "thinkingLevel", "", "==1.9.0"),
        ("langgraph", "langgraph.graph.StateGraph.add_node", "input_schema", "==0.5.0", "==0.4.1"),
        ("langchain", "langchain.agents.AgentExecutor", "", "<1", ""),
        ("openai-agents", "agents.Agent", "mcp_servers", "==0.0.7", "==0.0.6"),
        ("pydantic-ai-slim", "pydantic_ai.Agent", "result_type", "==0.5.1", "==0.6.0"),
        ("pydantic-ai-slim", "pydantic_ai.Agent", "history_processors", "<2", ">=1"),
    ],
)
def test_known_changes_are_in_the_tables(name, dotted, keyword, has, lacks):
    found = real(name)
    releases = at(found, has), at(found, lacks)
    answers = [found.has_keyword(dotted, keyword, each) if keyword else found.has(dotted, each) for each in releases]
    assert [answer.presence for answer in answers] == [PRESENT, ABSENT]


def test_drift_prints_changed_types_and_nothing_for_the_newest(keep, monkeypatch, tmp_path):
    changed = {"toy/models.py": OLD["toy/agent.py"].replace("role: str", "role: str | list").replace("verbose", "loud")}
    monkeypatch.setattr(wheels, "releases", lambda _: ["1.0", "2.0"])
    monkeypatch.setattr(
        wheels, "wheel", lambda _, release: wheels.Wheel(keep(OLD if release == "1.0" else changed), [])
    )
    framework = Framework(tmp_path, "pip", ["toy[all]==2.0"], [], watch=["toy.*"])
    assert list(drift.drift(framework, {})) == []
    assert list(drift.drift(framework, {"toy": "1.0"})) == [
        "toy 1.0 -> 2.0",
        "  + Agent.loud: bool",
        "  ~ Agent.role: str, required  ->  str | list, required",
        "  - Agent.verbose",
    ]


@pytest.mark.parametrize(
    ("filling", "is_open"),
    [
        ('globals()["client"] = 1', False),
        ("for name in NAMES:\n        globals()[name] = 1", False),
        ('globals()["other"] = 1', True),
        ("for name in dir(sdk):\n        globals()[name] = 1", True),
    ],
)
def test_a_module_that_only_fills_in_its_own_names_is_closed(filling, is_open):
    assert outline(f'client = None\nNAMES = ("client",)\ndef load():\n    {filling}\n').is_open == is_open
