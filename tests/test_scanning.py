"""Large files of other products are looked at and let go."""

import pytest

import deflint
from deflint.workspace import Workspace
from support import AGENT, places, write_files

BULK = "x" * 70_000
ADK = "name: clerk\ninstruction: Help {guest}.\ntools: [{name: tools.price}]\n"


@pytest.mark.parametrize(
    ("own", "expected"),
    [
        (
            {"objectstack.config.js": "", "a.skill.yaml": "name: a\nlabel: A\ntools: [no_such]\n"},
            ["a.skill.yaml:3:9 warning objectstack/unknown-tool"],
        ),
        (
            {"shop/root_agent.yaml": ADK, "shop/tools.py": "def price(): ...\n", "shop/b.yaml": "agent_class: Agent\n"},
            ["shop/root_agent.yaml:2:19 warning adk/unset-state", "shop/root_agent.yaml:3:16 error adk/missing-module"],
        ),
        ({"agent.yaml": AGENT}, []),
    ],
    ids=["objectstack", "adk", "holodeck"],
)
def test_no_bulky_file_is_held_after_a_run(folder, monkeypatch, own, expected):
    others = {
        "plain.json": f'{{"name": "{BULK}"}}',
        "labels.json": f'{{"label": "a", "tools": "{BULK}"}}',
        "training.yaml": f"model: {BULK}\n",
        "shop/prompts.yaml": f"instruction: a\nnotes: {BULK}\n",
        "feed.yaml": f"name: a\nsource: {BULK}\n",
        "app.toml": f'capabilities = "{BULK}"\n',
        "lib/table.py": f"TABLE = '{BULK}'\n",
    }
    write_files(folder, own | others)
    projects = []
    monkeypatch.setattr(Workspace, "forget", lambda project: projects.append(project))
    assert places(deflint.check()) == expected
    assert [name for name in others if projects[0].file(str(folder / name))._text] == []
