"""Names in the files against members of the class, and lookups in the class against the files."""

import pytest

CLASS = "class Bakery:\n"
IMPORTS = "agent, crew, task\n"
BAKER = '    @agent\n    def baker(self):\n        return Agent(config=self.agents_config["baker"])\n'
BASE = f"from crewai import Agent\nfrom crewai.project import agent\nclass Shop:\n{BAKER}"


def member(mark, name="thing"):
    body = f"class {name}: pass" if mark.startswith("output") else f"def {name}(self): pass"
    return IMPORTS, f"agent, crew, task, {mark}\n", CLASS, f"{CLASS}    @{mark}\n    {body}\n"


@pytest.mark.parametrize(
    ("entry", "line", "mark", "place"),
    [
        ("baker", "tools: [thing]", "tool", "agents.yaml:5:11"),
        ("baker", "step_callback: thing", "callback", "agents.yaml:5:18"),
        ("baker", "cache_handler: thing", "cache_handler", "agents.yaml:5:18"),
        ("bake", "tools: [thing]", "tool", "tasks.yaml:9:11"),
        ("bake", "output_json: thing", "output_json", "tasks.yaml:9:16"),
        ("bake", "output_pydantic: thing", "output_pydantic", "tasks.yaml:9:20"),
    ],
)
def test_name_needs_its_mark(crew, entry, line, mark, place):
    assert crew.lint(*member(mark), **{entry: line}) == []
    assert crew.lint(*member("llm"), **{entry: line}) == [f"{place} error unknown-name"]


def test_task_callbacks_resolve_and_are_dropped(crew):
    assert crew.lint(*member("callback"), bake="callbacks: [thing]") == ["tasks.yaml:9:3 warning ineffective-value"]
    assert crew.lint(bake="callbacks: [thing]") == ["tasks.yaml:9:15 error unknown-name"]


def test_only_one_output_class(crew):
    changes = (*member("output_json"), CLASS, f"{CLASS}    other = output_pydantic(Model)\n")
    found = crew.lint(*changes, bake="output_json: thing\n  output_pydantic: other")
    assert found == ["tasks.yaml:10:3 error conflicting-keys"]


def test_the_other_tool_decorator_does_not_count(crew):
    changes = (
        IMPORTS,
        f"{IMPORTS}from crewai.tools import tool\n",
        CLASS,
        f'{CLASS}    @tool("x")\n    def x(): "Bake."\n',
    )
    finding = crew.only(*changes, baker="tools: [x]")
    assert (finding.rule, finding.level) == ("crewai/unknown-name", "error")
    assert "crewai.project" in finding.help


def test_near_miss_of_an_llm_method_is_a_warning(crew):
    assert crew.lint(*member("llm", "small_model"), baker="llm: smal_model") == ["agents.yaml:5:8 warning unknown-name"]


def test_another_number_is_no_safe_fix(crew):
    finding = crew.only(
        "def baker",
        "def baker_1",
        "agent: baker\nbake",
        "agent: baker_1\nbake",
        "Recipes.\n  agent: baker",
        "Recipes.\n  agent: baker_2",
    )
    assert (finding.help, finding.repair.safe) == ('did you mean "baker_1"?', False)


def test_folded_name_keeps_its_line_break(crew):
    assert crew.lint("agent: baker", "agent: >\n    baker") == ["tasks.yaml:4:3 error unknown-name"]


def test_renamed_imports(crew):
    changes = ("CrewBase, agent,", "CrewBase as Base, agent as member,", "@CrewBase", "@Base", "@agent", "@member")
    assert crew.lint(*changes, bake="context: [x_y]") == ["tasks.yaml:9:13 error unknown-name"]


@pytest.mark.parametrize("source", ["base", ".base", "package"])
def test_imported_base_class_supplies_members(crew, source):
    changes = (BAKER, "", CLASS, "class Bakery(Shop):\n", IMPORTS, f"{IMPORTS}from {source} import Shop\n")
    more = {"base.py": BASE, "package/__init__.py": "from base import Shop\n"}
    assert crew.lint(*changes, more=more) == []
    assert crew.lint(*changes, more=more, bake="context: [x_y]") == ["tasks.yaml:9:13 warning unknown-name"]


@pytest.mark.parametrize(
    "changes",
    [
        (CLASS, "class Bakery(library.Shop):\n"),
        ("@CrewBase\n", "@CrewBase\n@with_extras\n"),
        (CLASS, f"{CLASS}    if EXTRA:\n        pass\n"),
        ("tasks=self.tasks)\n", "tasks=self.tasks)\nsetattr(Bakery, name, method)\n"),
        ("tasks=self.tasks)\n", "tasks=self.tasks)\nBakery.extra = method\n"),
        ("tasks=self.tasks)\n", "tasks=self.tasks)\nclass Branch(Bakery): pass\n"),
        (CLASS, f"{CLASS}    def __init__(self):\n        self.extra = task(build)\n"),
    ],
)
def test_unseen_members_make_it_a_warning(crew, changes):
    assert crew.lint(*changes, bake="context: [extra]") == ["tasks.yaml:9:13 warning unknown-name"]


def test_class_used_only_for_its_static_methods_loads_nothing(crew):
    checks = "from crewai.project import CrewBase\n@CrewBase\nclass Checks:\n    @staticmethod\n    def short(): pass\n"
    places = ["tasks.yaml:4:10 {} unknown-name", "tasks.yaml:8:10 {} unknown-name"]
    assert crew.lint(more={"checks.py": checks}) == [place.format("warning") for place in places]
    assert crew.lint(more={"checks.py": checks + "Checks()\n"}) == [place.format("error") for place in places]


def test_error_of_one_class_outranks_the_doubt_of_another(crew):
    other = crew.files(CLASS, "class Bakery(library.Shop):\n")["crew.py"]
    found = crew.lint(bake="context: [x_y]", more={"a_crew.py": other})
    assert [place for place in found if "error" in place] == ["tasks.yaml:9:13 error unknown-name"]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ('self.agents_config["other"]', ["crew.py:9:28 error missing-entry"]),
        ('self.agents_config["baker"]["oven"]', ["crew.py:9:37 error missing-entry"]),
        ('x and self.agents_config["other"]', ["crew.py:9:34 warning missing-entry"]),
        ('self.agents_config.get("other")', []),
        ('"other" in self.agents_config and self.agents_config["other"]', []),
        ('self.agents_config["other"] = {}; self.agents_config["other"]', []),
    ],
)
def test_lookup(crew, body, expected):
    assert crew.lint("        return Agent", f"        {body}\n        return Agent") == expected


def test_lookup_in_an_inherited_method_that_never_runs(crew):
    base = 'class Shop:\n    @agent\n    def other(self):\n        return self.agents_config["other"]\n@CrewBase\n'
    found = crew.lint("@CrewBase\n", base, CLASS, "class Bakery(Shop):\n")
    assert found == ["crew.py:8:35 warning missing-entry"]


@pytest.mark.parametrize(
    "value",
    [
        '"team/people.yml"',
        'f"{FOLDER}/people.yml"',
        'os.path.join(os.path.dirname(__file__), FOLDER, "people.yml")',
        'str(Path(__file__).resolve().parent / "team" / "people.yml")',
    ],
)
def test_any_path(crew, value):
    changes = (
        IMPORTS,
        f'{IMPORTS}import os\nfrom pathlib import Path\nFOLDER = "team"\n',
        CLASS,
        f"{CLASS}    agents_config = {value}\n",
    )
    more = {"config/agents.yaml": None, "team/people.yml": "baker:\n  role: Baker\n  backstory: Early.\n"}
    assert crew.lint(*changes, more=more) == ["team/people.yml:1:1 error missing-key"]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ('agents_config = "agents.yaml"', ["crew.py:7:21 error config-path"]),
        ('agents_config = pathlib.Path("config/agents.yaml")', ["crew.py:7:21 error config-path"]),
        ("agents_config = {}", ["crew.py:7:21 error config-path"]),
        ('agents_config: "config/team.yaml"', ["crew.py:7:5 warning config-path"]),
        ('def __init__(self): self.agents_config = "team.yaml"', ["crew.py:7:25 warning config-path"]),
        ("agents_config: dict", []),
        ("agents_config = find_it()", []),
        ('agents_config = "../outside.yaml"', []),
    ],
)
def test_config_attribute(crew, line, expected):
    assert crew.lint("from crewai ", "import pathlib; from crewai ", CLASS, f"{CLASS}    {line}\n") == expected


def test_colon_in_place_of_equals_is_fixed(crew, cli, folder):
    more = {"config/agents.yaml": None, "team.yaml": crew.files()["config/agents.yaml"]}
    assert crew.lint(CLASS, f'{CLASS}    agents_config: "team.yaml"\n', more=more) == ["crew.py:7:5 error config-path"]
    assert cli("check", "--fix").status == 0
    assert '    agents_config = "team.yaml"\n' in (folder / "crew.py").read_text()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (None, "crew.py:6:1 error config-path"),
        ("", "agents.yaml:1:1 error wrong-type"),
        ("- role: Baker\n", "agents.yaml:1:1 error wrong-type"),
        ("agents:\n  - role: Baker\n", "agents.yaml:1:1 error wrong-type"),
    ],
)
def test_file_without_entries_is_one_finding(crew, text, expected):
    assert crew.lint(more={"config/agents.yaml": text}) == [expected]


def test_absent_file_that_nothing_looks_up_is_fine(crew):
    assert crew.lint('config=self.agents_config["baker"]', "**BAKER", more={"config/agents.yaml": None}) == []
