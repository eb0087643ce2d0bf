"""Recognition, references between files, and what may lower an error to a warning."""

import os

import pytest

from deflint_rules.adk.analysis import file_trees

ROOT = "shop/root_agent.yaml"
LLM = "name: clerk\ninstruction: Help.\n"
WRONG = f"{LLM}colour: red\n"
LOADER = "from google.adk.agents import config_agent_utils\n\nroot_agent = config_agent_utils.from_config('{}')\n"
PARSER = "import yaml\n\nsettings = yaml.safe_load(open('shop/root_agent.yaml'))\n"


def agent(name, *paths, rest=""):
    references = "".join(f"  - config_path: {path}\n" for path in paths)
    return f"name: {name}\ninstruction: Help.\n" + f"sub_agents:\n{references}" * bool(paths) + rest


@pytest.mark.parametrize("name", [ROOT, "shop/b.yaml"])
@pytest.mark.parametrize("key", ["name", "model", "instruction"])
@pytest.mark.parametrize("written", ["{key}x: a\n", "", "{key}: [1]\n", "{key}: a: b\n"])
def test_recognition_survives_any_one_mistake(check, name, key, written):
    text = "".join(written.format(key=key) if k == key else f"{k}: gemma\n" for k in ("name", "model", "instruction"))
    result = check({ROOT: agent("clerk", "b.yaml"), "shop/b.yaml": agent("b"), name: text}, name)
    assert name in [file.project_path for file in result.files]
    assert len(result.findings) == (0 if key == "model" and not written else 1)


@pytest.mark.parametrize(
    "files",
    [
        {"bots/helper.yaml": WRONG},
        {"bots/helper.yaml": "name: x\nagent_class: Agent\nsteps: []\n"},
        {"bots/helper.yaml": "agent_class: LlmAgent\nname: x\nowner: a\nregion: b\n"},
        {"bots/helper.yaml": "name: x\ninstruction: [\n"},
        {ROOT: "apiVersion: v1\nkind: Agent\nname: x\n"},
        {"shop/tmp/shop/root_agent.yaml": WRONG, "shop/tmp/shop/b.yaml": "agent_class: LlmAgent\n"},
    ],
)
def test_other_files_are_left_alone(check, files):
    assert check(files).files == []


@pytest.mark.parametrize(
    "files",
    [
        {"bots/a.yaml": f"{WRONG}agent_class: LlmAgent\n"},
        {"bots/a.yaml": f"{WRONG}# yaml-language-server: $schema=https://example.invalid/AgentConfig.json\n"},
        {"bots/a.yaml": f"{WRONG}sub_agents:\n  - config_path: b.yaml\n", "bots/b.yaml": agent("b")},
        {"bots/a.yaml": f"{LLM}modle: x\n", "main.py": LOADER.format("bots/a.yaml")},
        {"bots/a.yaml": WRONG, "deflint.toml": '[[overrides]]\npaths = ["bots/*"]\ndialect = "adk"\n'},
    ],
)
def test_agent_without_a_root_file(lint, files):
    assert lint(files) == ["bots/a.yaml:3:1 error adk/unknown-key"]


@pytest.mark.parametrize(
    ("files", "level"),
    [
        ({"main.py": PARSER}, None),
        ({"main.py": PARSER, "README.md": "adk web"}, "warning"),
        ({"tests/test_shop.py": PARSER}, "error"),
        ({"other/load.py": PARSER.replace("shop/", "")}, "error"),
        ({"shop/agent.py": LOADER.format("root_agent.yaml")}, "error"),
        ({"shop/__init__.py": ""}, "error"),
        ({"pom.xml": "<artifactId>google-adk</artifactId>"}, "warning"),
        # A function whose name merely ends like the loader's is the project's own.
        ({"shop/agent.py": f"import google.adk\n{PARSER}root_agent = build_from_config(settings)\n"}, None),
    ],
)
def test_level_follows_who_reads_the_file(lint, files, level):
    assert lint({ROOT: WRONG, **files}) == ([f"{ROOT}:3:1 {level} adk/unknown-key"] if level else [])


def test_java_project_names_its_tools_in_a_registry(lint):
    files = {ROOT: f"{LLM}tools:\n  - name: shop.price\n", "build.gradle": "implementation 'com.google.adk:google-adk'"}
    assert lint(files) == []


def test_python_agent_shadows_the_whole_tree(lint):
    files = {ROOT: agent("clerk", "b.yaml"), "shop/b.yaml": "name: b\n", "shop/agent.py": "root_agent = make()\n"}
    expected = ["shop/b.yaml:1:1 warning adk/missing-key", f"{ROOT}:1:1 warning adk/shadowed"]
    assert lint(files) == expected


def test_unreferenced_file_cannot_be_an_error(lint):
    assert lint({ROOT: LLM, "shop/old.yaml": "name: old-one\ninstruction: Hi.\n"}) == [
        "shop/old.yaml:1:1 warning adk/unreferenced-file",
        "shop/old.yaml:1:7 warning adk/agent-name",
    ]


def test_misnamed_root(lint):
    assert lint({"shop/root_agent.yml": LLM}) == ["shop/root_agent.yml:1:1 warning adk/unreferenced-file"]


@pytest.mark.parametrize(
    ("path", "rule"),
    [
        ("b", "missing-file"),
        ("''", "missing-file"),
        ("desks", "missing-file"),
        ("shop/b.yaml", "missing-file"),
        ("/srv/b.yaml", "path-outside-folder"),
        ("../shop2/b.yaml", "path-outside-folder"),
        ("../../../b.yaml", "path-outside-folder"),
        ("root_agent.yaml", "reference-cycle"),
        ("desks/../b.yaml", None),
        ("../shop/b.yaml", None),
    ],
)
def test_config_path(lint, path, rule):
    files = {ROOT: agent("clerk", path), "shop/b.yaml": agent("b"), "shop/desks/x.txt": ""}
    assert lint(files, ROOT) == ([f"{ROOT}:4:18 error adk/{rule}"] if rule else [])


def test_path_may_not_climb_within_the_agent(lint):
    files = {ROOT: agent("clerk", "desks/a.yaml"), "shop/desks/a.yaml": agent("a", "../b.yaml"), "shop/b.yaml": LLM}
    assert lint(files) == ["shop/desks/a.yaml:4:18 error adk/path-outside-folder"]


@pytest.mark.skipif(os.name == "nt", reason="needs symlinks")
def test_symlink_out_of_the_folder(lint, folder):
    lint({"shared/b.yaml": agent("b"), ROOT: agent("clerk", "b.yaml")})
    (folder / "shop/b.yaml").symlink_to("../shared/b.yaml")
    assert lint({}) == [f"{ROOT}:4:18 error adk/path-outside-folder"]


@pytest.mark.skipif(os.name == "nt", reason="needs symlinks")
def test_paths_in_a_linked_sub_agent_start_from_its_real_folder(lint, folder):
    lint({ROOT: agent("clerk", "b.yaml"), "shop/desks/b.yaml": agent("b", "c.yaml"), "shop/desks/c.yaml": agent("c")})
    (folder / "shop/b.yaml").symlink_to("desks/b.yaml")
    assert lint({}) == lint({}, "shop/b.yaml") == []


def test_cycle_through_a_tool(lint):
    tool = "tools:\n  - name: AgentTool\n    args: {agent: {config_path: root_agent.yaml}}\n"
    files = {ROOT: agent("clerk", "b.yaml"), "shop/b.yaml": agent("b", rest=tool)}
    assert lint(files, ignore=["adk/args-under-web"]) == ["shop/b.yaml:5:33 error adk/reference-cycle"]


def test_shared_file_is_reported_once(lint):
    files = {ROOT: agent("clerk", "a.yaml", "c.yaml"), "shop/a.yaml": agent("a", "c.yaml"), "shop/c.yaml": "name: c\n"}
    assert lint(files) == ["shop/a.yaml:4:18 warning adk/duplicate-name", "shop/c.yaml:1:1 error adk/missing-key"]


def test_named_sub_agent_reports_what_it_breaks_and_nothing_else(lint):
    files = {
        ROOT: agent("the-clerk", "a.yaml", "b.yaml", "flow.yaml"),
        "shop/a.yaml": agent("a", rest="output_key: invoice\n"),
        "shop/b.yaml": "name: b\ninstruction: Send {bill}.\n",
        "shop/flow.yaml": "agent_class: Workflow\nname: flow\n",
    }
    assert lint(files, "shop/a.yaml") == ["shop/b.yaml:2:19 warning adk/unset-state"]
    assert f"{ROOT}:6:18 error adk/not-an-agent" in lint(files, "shop/flow.yaml")


@pytest.mark.parametrize(
    ("text", "column"),
    [("{a}", 1), ("{ a }", 1), ("{{a}}", 1), ("x {user:a}", 3), ("{a} {a}", 1)]
    + [(text, None) for text in ("{a?}", "{artifact.a}", "${a}", r"\{a}", "{a.b}", "{a-b}", "{x:a}", "{}", "{cart}")],
)
def test_placeholder(lint, text, column):
    files = {
        ROOT: f"name: clerk\ninstruction: |\n  {text}\n",
        "shop/tools.py": "def add(c):\n    c.state['cart'] = 1\n",
    }
    assert lint(files) == ([f"{ROOT}:3:{column + 2} warning adk/unset-state"] if column else [])


def test_long_chain_is_walked_once_without_recursion(lint, monkeypatch):
    size, walks, walk = 1000, [], file_trees.reachable
    monkeypatch.setattr(
        file_trees, "reachable", lambda starts, *rest: walks.append(starts[0].name) or walk(starts, *rest)
    )
    files = {f"shop/a{n}.yaml": agent(f"a{n}", f"a{n + 1}.yaml" if n < size else "a1.yaml") for n in range(1, size + 1)}
    assert lint({ROOT: agent("clerk", "a1.yaml"), **files}) == [f"shop/a{size}.yaml:4:18 error adk/reference-cycle"]
    assert walks == ["root_agent.yaml"]
