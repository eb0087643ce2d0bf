"""The root file: its name, keys that are made up, and Python that reads it."""

import pytest

ROOT = "shop/root_agent.yaml"
LLM = "name: clerk\ninstruction: Help.\n"
INVENTED = "title: Clerk\npersona: Helpful\n"
REQUIRED = {"requirements.txt": "google-adk\n"}
BY_ADK = (
    "from google.adk.agents.config_agent_utils import from_config\n\n\ndef load(path):\n    return from_config({})\n"
)
BY_HAND = "import yaml\n\n\ndef load(name):\n    return yaml.safe_load(open({}))\n"


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (REQUIRED, [f"{ROOT}:1:1 error adk/missing-key"]),
        ({}, []),
        ({**REQUIRED, "main.py": "text = open('shop/root_agent.yaml').read()\n"}, []),
        ({**REQUIRED, "shop/agent.py": "root_agent = make()\n"}, []),
        ({"README.md": "    uvx --from google-adk adk web\n"}, [f"{ROOT}:1:1 error adk/missing-key"]),
        ({"shop/Dockerfile": 'CMD ["adk", "api_server"]\n'}, [f"{ROOT}:1:1 error adk/missing-key"]),
        ({"README.md": "Unlike the ADK web console, my-adk runs anywhere.\n"}, []),
    ],
)
def test_invented_keys(lint, files, expected):
    assert lint({ROOT: INVENTED, **files}) == expected


@pytest.mark.parametrize("name", ["root-agent.yaml", "root_agents.yaml", "rootagent.yml", "root_agent.yml"])
def test_a_near_miss_of_the_name(lint, name):
    assert lint({f"shop/{name}": LLM}) == [f"shop/{name}:1:1 warning adk/unreferenced-file"]
    assert lint({"shop/agent.py": "root_agent = make()\n"}) == []
    assert lint({"shop/agent.py": f"PATH = '{name}'\n"}) == []


@pytest.mark.parametrize(
    ("call", "path"),
    [("'root_agent.yaml'", "path"), ("", "'root_agent.yaml'"), ("NAME", "f'{path}.yaml'"), ("PATH", "path")],
)
@pytest.mark.parametrize(("module", "written"), [("shop/files.py", ".files"), ("shared/files.py", "shared.files")])
def test_loaded_through_another_module_or_by_a_computed_name(lint, module, written, call, path):
    agent = f"from {written} import load\n\nroot_agent = load({call})\n"
    files = {ROOT: f"{LLM}colour: red\n", "shop/agent.py": agent}
    assert lint({**files, module: BY_ADK.format(path)}) == [f"{ROOT}:3:1 error adk/unknown-key"]
    assert lint({module: BY_HAND.format(path)}) == []


@pytest.mark.parametrize(
    "files",
    [
        {"shop/agent.py": BY_ADK.format("'other.yaml'") + "root_agent = load(0)\n"},
        {"shop/agent.py": "import files\n\nroot_agent = make()\n", "other/files.py": BY_ADK.format("path")},
    ],
)
def test_loading_another_file_still_shadows(lint, files):
    assert lint({ROOT: LLM, **files}) == [f"{ROOT}:1:1 warning adk/shadowed"]


def test_only_a_slip_is_reported_where_the_project_reads_the_keys_itself(lint):
    script = BY_HAND.format("'root_agent.yaml'") + "root_agent = make(load(0)['hours'], load(0).get('temperature'))\n"
    files = {ROOT: f"{LLM}hours: 9\ntemperature: 1\nmodle: a\n", "shop/agent.py": script}
    assert lint(files) == [f"{ROOT}:5:1 warning adk/unknown-key"]


@pytest.mark.parametrize(
    "rest",
    [
        "sub_agents: [{config_path: ../elsewhere/b.yaml}, {config_path: shop/c.yaml}, billing]",
        "tools: [{name: tools.price}, {name: lookup, args: {a: 1}}]",
        "agent_class: Router\nmodel: ${MODEL}\nsettings: {retries: 3}",
    ],
)
def test_paths_and_names_mean_what_the_projects_own_loader_says(lint, rest):
    script = BY_HAND.format("'root_agent.yaml'") + "root_agent = make(load(0))\n"
    assert lint({ROOT: f"{LLM}{rest}\n"})
    assert lint({"shop/agent.py": script}) == []
