"""What is recognised, and what naming one file reports."""

import re
import shutil

import pytest

import deflint
from deflint.workspace import Workspace
from deflint_rules.common.python import scopes
from deflint_rules.crewai.rules.examples import BAKER, PLAN
from support import AGENT, CASES, REPOSITORY, places


@pytest.mark.parametrize("entry", [BAKER, PLAN], ids=["agents", "tasks"])
def test_recognition_survives_any_one_mistake(check, entry):
    name = "agents.yaml" if entry is BAKER else "tasks.yaml"
    for line in entry.splitlines(keepends=True)[1:]:
        key = line.partition(":")[0]
        for changed in ("", line.replace(key, key[:-2] + key[-1]), f"{key}: [1]\n", f"{key}: a: b\n"):
            result = check({"agents.yaml": BAKER, name: entry.replace(line, changed)}, name)
            assert [file.dialect for file in result.files] == ["crewai"], changed


@pytest.mark.parametrize(
    "files",
    [
        {"tasks.yaml": "- name: Install\n  role: web\n  hosts: all\n"},
        {"tasks.yaml": "backup:\n  description: [\n  agent: any\n"},
        {"cases.yaml": "adds:\n  description: Sum\n  input: 1 + 1\n  expected_output: 2\n"},
        {"agents.yaml": "framework: other\nroles:\n  writer:\n    role: W\n    goal: G\n    backstory: B\n"},
        {"make.py": 'TEMPLATE = """\n@CrewBase\nclass A: pass\n"""\n'},
    ],
)
def test_other_products_are_left_alone(check, files):
    assert check(files).files == []


def test_own_loader_gets_warnings_only(lint):
    files = {"tasks.yaml": f"{PLAN}  context: all\n  markdown: 3\n  owner: me\n", "agents.yaml": BAKER}
    context = "tasks.yaml:5:12 warning crewai/wrong-type"
    assert lint(files) == [
        context,
        "tasks.yaml:6:13 warning crewai/wrong-type",
        "tasks.yaml:7:3 warning crewai/unknown-key",
    ]
    assert lint({"app.py": 'use(entry["owner"], entry["markdown"])'}) == [context]


def test_class_that_does_not_parse(crew):
    found = crew.lint("return Crew", "return ?Crew", baker="max_iter: many")
    assert found == ["agents.yaml:5:13 warning wrong-type", "crew.py:21:16 error common/invalid-python"]


def test_base_class_that_does_not_parse(crew):
    changes = ("@CrewBase\nclass Bakery:", "from base import Shop\n@CrewBase\nclass Bakery(Shop):")
    found = crew.lint(*changes, bake="context: [extra]", more={"base.py": "class Shop?: pass\n"})
    assert found == ["base.py:1:11 error common/invalid-python", "tasks.yaml:9:13 warning unknown-name"]


@pytest.mark.parametrize("named", ["crew.py", "config/tasks.yaml"])
def test_renamed_method(crew, named):
    found = crew.lint("def plan", "def prepare", bake="context: [plan]", paths=[named])
    assert found == ["tasks.yaml:9:13 error unknown-name"]


@pytest.mark.parametrize("named", ["crew.py", "config/agents.yaml"])
def test_renamed_entry(crew, named):
    assert crew.lint("baker:\n", "cook:\n", paths=[named]) == ["crew.py:9:48 error missing-entry"]


def test_named_file_does_not_report_its_neighbour(crew):
    assert crew.lint(bake="markdown: 3\n  context: [x_y]", baker="cache: 3", paths=["config/agents.yaml"]) == [
        "agents.yaml:5:10 error wrong-type"
    ]


def test_named_file_that_only_its_class_identifies(crew):
    changes = ("class Bakery:\n", 'class Bakery:\n    agents_config = "team.yml"\n')
    found = crew.lint(*changes, more={"team.yml": "baker: 1\n"}, paths=["team.yml"])
    assert found == ["team.yml:1:1 error wrong-type"]


def test_named_caller_reports_the_input_that_it_lacks(crew):
    main = {"main.py": 'from crew import Bakery\nBakery().crew().kickoff(inputs={"flour": 1})\n'}
    found = crew.lint("the loaves", "{yeast}", baker="cache: 3", more=main, paths=["main.py"])
    assert found == ["tasks.yaml:2:21 error missing-input"]


def test_named_base_class_reports_the_member_that_it_lacks(crew):
    changes = ("@CrewBase\nclass Bakery:", "from base import Shop\n@CrewBase\nclass Bakery(Shop):")
    base = {"base.py": "from crewai.project import task\nclass Shop: pass\n"}
    assert crew.lint(*changes, bake="context: [extra]", more=base, paths=["base.py"]) == [
        "tasks.yaml:9:13 warning unknown-name"
    ]


def test_naming_an_unrelated_file_searches_nothing(lint, monkeypatch):
    monkeypatch.setattr(Workspace, "files_with_suffix", None)
    assert lint({"agent.yaml": AGENT, "ci.yaml": "on: push\n"}, "agent.yaml", "ci.yaml") == []


def test_work_grows_in_step_with_the_number_of_crews(crew, lint, monkeypatch):
    calls, original = [], scopes.Module.bindings_of
    monkeypatch.setattr(scopes.Module, "bindings_of", lambda *given: calls.append(1) or original(*given))
    main = {"main.py": 'from crew import Bakery\nBakery().crew().kickoff(inputs={"flour": 1})\n'}
    one = crew.files("the loaves", "{yeast}", more=main)
    counts = []
    for size in (10, 20):
        calls.clear()
        assert len(lint({f"c{n}/{name}": text for n in range(size) for name, text in one.items()})) == size
        counts.append(len(calls))
    assert counts[1] == 2 * counts[0] > 0


def test_naming_one_crew_parses_no_other(crew, lint, monkeypatch):
    parsed, original = [], scopes.python_module
    monkeypatch.setattr(scopes, "python_module", lambda file: parsed.append(file.project_path) or original(file))
    files = {f"{n}/{name}": text for n in "ab" for name, text in crew.files("Bakery", f"Shop_{n}").items()}
    assert lint(files, "a/config/tasks.yaml") == []
    assert parsed == ["a/crew.py"]


def test_files_as_windows_saves_them(crew, lint):
    files = crew.files('self.agents_config["baker"]', 'self.é(self.agents_config["bakr"])', bake="markdown: é")
    expected = ["config/tasks.yaml:9:13 error crewai/wrong-type", "crew.py:9:55 error crewai/missing-entry"]
    assert lint(files) == expected
    assert lint({name: "\ufeff" + text.rstrip().replace("\n", "\r\n") for name, text in files.items()}) == expected


def test_examples():
    assert places(deflint.check(REPOSITORY / "examples/clean/crewai")) == []
    found = places(deflint.check(REPOSITORY / "examples/faulty/crewai"))
    assert [place.rpartition("config/")[2] for place in found] == [
        "agents.yaml:5:3 warning crewai/unknown-key",
        "agents.yaml:10:3 error crewai/missing-key",
        "tasks.yaml:2:21 error crewai/missing-input",
        "tasks.yaml:4:10 error crewai/unknown-name",
        "tasks.yaml:10:12 error crewai/wrong-type",
    ]


@pytest.mark.parametrize("newer", ["type Alias = int", 'x = f"{d["k"]}"', "def first[T](items: list[T]) -> T: ..."])
def test_newer_python_syntax_changes_no_finding(newer, lint, folder):
    shutil.copytree(REPOSITORY / "examples" / "faulty" / "crewai", folder, dirs_exist_ok=True)
    before = lint({})
    assert sum(" error " in place for place in before) == 4
    assert lint({"crew.py": (folder / "crew.py").read_text() + f"{newer}\n"}) == before


GROUP = "team:\n" + "".join(f"  {line}\n" for line in BAKER.replace("aker", "uyer").splitlines())


@pytest.mark.parametrize("group", [GROUP, "team:\n  - {name: buyer, role: Buyer, goal: Buy}\n"])
def test_entry_that_only_groups_others(crew, group):
    crew.expect("", "agent: baker", "agent: buyer", "four.\n", f"four.\n{group}", more={"crew.py": None})


def test_group_of_tasks_among_the_agents(crew):
    group = "tasks:\n  buy: {description: Buy flour, expected_output: A receipt}\n"
    crew.expect("", "four.\n", f"four.\n{group}", more={"crew.py": None})


def test_group_that_a_class_builds_is_no_agent(crew):
    assert "agents.yaml:5:1 error missing-key" in crew.lint("four.\n", f"four.\n{GROUP}", '["baker"]', '["team"]')


def test_template_with_a_placeholder_for_the_class_name(crew, check):
    files = crew.files("class Bakery", "class {{name}}Crew", "role: Baker", "role: {{name}} baker")
    assert check(files).files == check({}, *files).files == []


@pytest.mark.parametrize(("marker", "count"), [("cookiecutter.json", 0), ("copier.yml", 0), ("other.json", 1)])
def test_template_folder(crew, lint, marker, count):
    files = {f"{{{{slug}}}}/src/{name}": text for name, text in crew.files("role: Baker", "role: {{a}} b").items()}
    assert len(lint({**files, marker: "{}"})) == len(lint({}, *files)) == count


def test_template_does_not_hide_the_crew_beside_it(crew):
    template = {"template.py": "@CrewBase\nclass {{name}}: pass\n"}
    crew.expect("error wrong-type", baker="cache: »3", more=template, paths=["config/agents.yaml"])


@pytest.mark.untraced
@pytest.mark.parametrize("has_class", [True, False])
def test_recognition_survives_the_loss_of_a_top_level_key(check, folder, has_class):
    shutil.copytree(CASES / "crewai" / "ok-manager" / "config", folder / "config")
    if has_class:
        shutil.copy(CASES / "crewai" / "ok-manager" / "crew.py", folder)
    for path in sorted(folder.glob("config/*")):
        name, text = f"config/{path.name}", path.read_text()
        for block in re.findall(r"(?m)^\w+:\n(?:  .*\n)+", text):
            for changed in ("", block[1:], block.partition("\n")[2]):
                result = check({name: text.replace(block, changed)}, name)
                assert name in [file.project_path for file in result.files], (block, changed)
        path.write_text(text)


def test_entries_in_a_list_are_recognised_where_crewai_is_required(lint):
    files = {"config/agents.yaml": "agents:\n  - name: baker\n    role: Baker\n"}
    assert lint(files) == []
    assert lint({"requirements.txt": "crewai\n"}) == ["config/agents.yaml:1:1 warning crewai/wrong-type"]
    assert lint({"app.py": 'for entry in load()["agents"]: ...\n'}) == []


def test_own_loader_may_have_settings_and_fields_of_its_own(lint):
    files = {"agents.yaml": f"version: 2\n{BAKER}  turns: 3\n", "app.py": "class Entry:\n    turns: int\n"}
    assert lint(files) == []
