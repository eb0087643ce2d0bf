import json

import pytest

from deflint.api import WARNING, Schema, Yaml
from deflint.base.source import Disk
from deflint.config import Options
from deflint.config.finder import SettingsFinder
from deflint.workspace import Workspace
from deflint_rules.common import shapes as s
from deflint_rules.common.requirements import Release, allow_for_newer, may_set_release, release_of, supply_of
from support import AGENT, parse, write_files


@pytest.fixture
def project(folder):
    def make(files):
        write_files(folder, files)
        return Workspace(str(folder), Disk(), SettingsFinder(Options())).file(str(folder))

    return make


@pytest.fixture
def release(project):
    return lambda files: release_of(project(files).join("app/src/agent.yaml"), "some-kit", "2.4.1")


def locked(version, table="package", name="some-kit"):
    return (
        f'[[{table}]]\nname = "some-kit-tools"\nversion = "9"\n\n[[{table}]]\nname = "{name}"\nversion = "{version}"\n'
    )


def pep_621(*requirements):
    return f'[project]\nname = "My_App"\ndependencies = {json.dumps(requirements)}\n'


def poetry(constraint):
    return f"[tool.poetry.dependencies]\npython = '^3.11'\nSome_Kit = {constraint}\n"


@pytest.mark.parametrize(
    ("name", "text", "shown"),
    [
        *((name, locked("1.2.3"), " 1.2.3") for name in ("uv.lock", "poetry.lock", "pdm.lock")),
        *((name, locked("1.2.3", "packages"), " 1.2.3") for name in ("pylock.toml", "pylock.dev.toml")),
        ("uv.lock", locked("1.2.3rc1").replace("\n", "\r\n"), " 1.2.3"),
        ("uv.lock", locked("0.1.0") + 'source = { editable = "." }\n', ""),
        ("Pipfile.lock", '{"_meta": {}, "default": {"some-kit": {"version": "==1.2.3"}}}', " 1.2.3"),
        ("Pipfile", '[packages]\nsome-kit = {version = "<2", extras = ["a"]}\n', "<2"),
        ("pyproject.toml", pep_621("some-kit-tools<1", "Some.Kit[a,b] (>=1.0, <2)"), ">=1.0,<2"),
        ("pyproject.toml", pep_621("some-kit<1; os_name == 'nt'", "some-kit<2; os_name != 'nt'"), "<1 or <2"),
        ("pyproject.toml", pep_621("some-kit @ git+https://example.com/kit@v1.2"), ""),
        ("pyproject.toml", '[project]\nname = "some-kit"\nkeywords = ["some-kit<1"]\n', ""),
        ("pyproject.toml", '[project.optional-dependencies]\nkit = ["some-kit~=1.2"]\n', "~=1.2"),
        ("pyproject.toml", '[dependency-groups]\ndev = [{include-group = "a"}, "some-kit==1.*"]\n', "==1.*"),
        ("pyproject.toml", '[tool.poetry.group.ai.dependencies]\nsome-kit = "1.2.3"\n', " 1.2.3"),
        ("pyproject.toml", poetry('"*"'), ""),
        ("pyproject.toml", "[project\nsome-kit", ""),
        ("requirements.txt", "# some-kit==0.1\nsome_kit==1.2.3 \\\n  --hash=sha256:00\n", " 1.2.3"),
        ("requirements.txt", "some-kit==1.2.3  # why\r\n".encode("utf-16"), " 1.2.3"),
        ("requirements-dev.txt", "some-kit<2", "<2"),
        ("requirements.lock", "-e file:.\nsome-kit==1.2.3\n    # via app\n", " 1.2.3"),
        ("requirements/base.txt", "some-kit==1.2.3", " 1.2.3"),
        ("setup.py", "setup(name='a', install_requires=['b', 'some-kit<2'])", "<2"),
        ("setup.py", "NEEDS = ('some-kit<2',)\nsetup(install_requires=NEEDS, tests_require=['some-kit<1'])", "<2"),
        ("setup.py", "setup(install_requires=read('some-kit<2'))", ""),
        ("setup.cfg", "[options]\ninstall_requires =\n    b\n    some-kit<2\nother = some-kit<1\n", "<2"),
        ("environment.yml", "dependencies:\n  - python=3.12\n  - pip:\n      - some-kit==1.2.3\n", " 1.2.3"),
        ("environment.yml", "dependencies:\n  - conda-forge::some-kit=1.2=py_0\n", "==1.2.*"),
        ("uv.toml", 'constraint-dependencies = ["some-kit<2"]', "<2"),
        ("pyproject.toml", pep_621("some-kit>1") + '[tool.uv]\nconstraint-dependencies = ["some-kit<2"]', ">1,<2"),
        ("pyproject.toml", pep_621("some-kit>1") + '[tool.uv]\noverride-dependencies = ["some-kit==0.9"]', " 0.9"),
        ("requirements.txt", "some-kit>2,<1\nsome-kit=oops\n", ""),
    ],
)
def test_each_kind_of_file(release, name, text, shown):
    found = release({name: text})
    assert str(found) == f"some-kit{shown}"
    assert not shown or [file.project_path for file in found.files] == [name]


@pytest.mark.parametrize(
    ("constraint", "reached", "not_reached"),
    [
        ('"^0.203.0"', "0.203.9", "0.204"),
        ('"^1.2"', "1.99", "2"),
        ('"^0.0.3"', "0.0.3", "0.0.4"),
        ('"~1.2.3"', "1.2.9", "1.3"),
        ('"~1"', "1.9", "2"),
        ('"~=0.203.0"', "0.203.9", "0.204"),
        ('"~=1.2"', "1.99", "2"),
        ('"1.2.*"', "1.2.9", "1.3"),
        ('"<=1.2"', "1.2", "1.2.1"),
        ('{extras = ["tools"], version = ">= 0.86.0 < 1.0.0"}', "0.203", "1.0"),
        ('"^0.5 || ^0.7"', "0.7.5", "0.8"),
        ('[{version = "<1", python = "<3.12"}, {version = "<2", python = ">=3.12"}]', "1.9", "2"),
    ],
)
def test_the_newest_allowed_release_is_in_use(release, constraint, reached, not_reached):
    found = release({"pyproject.toml": poetry(constraint)})
    assert (found.is_before(reached), found.is_before(not_reached), found.is_newer) == (False, True, False)


@pytest.mark.parametrize(
    ("requirement", "is_newer"),
    [("", False), (">=1", False), ("==2.4.1", False), ("~=2.4", False), (">2.4.1", True), ("==3.*", True)],
)
def test_newer_means_that_no_known_release_will_do(release, requirement, is_newer):
    found = release({"requirements.txt": f"some-kit{requirement}\n"})
    assert (found.is_newer, found.is_before("2.4.1")) == (is_newer, False)


@pytest.mark.parametrize(
    ("files", "shown", "first"),
    [
        ({"pyproject.toml": pep_621("some-kit>=1"), "uv.lock": locked("1.5")}, " 1.5", "uv.lock"),
        ({"requirements.txt": "some-kit==1", "uv.lock": locked("1.5")}, " 1.5", "uv.lock"),
        ({"pyproject.toml": pep_621("some-kit>=2"), "uv.lock": locked("1.5")}, ">=2", "pyproject.toml"),
        ({"pyproject.toml": pep_621("some-kit"), "requirements.txt": "some-kit==1"}, " 1", "requirements.txt"),
        ({"requirements-a.txt": "some-kit==2", "requirements.txt": "some-kit==1"}, " 1", "requirements.txt"),
        ({"pyproject.toml": pep_621("some-kit>=1"), "requirements.txt": "some-kit==1.5"}, " 1.5", "requirements.txt"),
        ({"pyproject.toml": pep_621("some-kit>=2"), "requirements.txt": "some-kit==1.5"}, ">=2", "pyproject.toml"),
        ({"pyproject.toml": pep_621("some-kit>=1"), "requirements-old.txt": "some-kit==1"}, ">=1", "pyproject.toml"),
        ({"requirements.in": "some-kit>=1", "requirements.txt": "some-kit==1.5"}, " 1.5", "requirements.txt"),
        ({"requirements.txt": "-r a/b.txt", "a/b.txt": "-r ../requirements.txt\nsome-kit<2"}, "<2", "a/b.txt"),
        ({"requirements.txt": "some-kit>=1\n-c pins.txt", "pins.txt": "some-kit==1.5"}, " 1.5", "pins.txt"),
        ({"app/requirements.txt": "some-kit", "uv.lock": locked("1.5")}, "", "app/requirements.txt"),
        ({"app/requirements.txt": "some-kit-tools", "uv.lock": locked("1.5")}, " 1.5", "uv.lock"),
        ({"app/pyproject.toml": pep_621("some-kit>=1"), "uv.lock": locked("1.5")}, ">=1", "app/pyproject.toml"),
        (
            {"app/pyproject.toml": pep_621("some-kit>=1"), "uv.lock": locked("1.5") + locked("0", name="my-app")},
            " 1.5",
            "uv.lock",
        ),
        (
            {"requirements.txt": "some-kit<2", "uv.lock": locked("1.5"), ".gitignore": "*.lock"},
            "<2",
            "requirements.txt",
        ),
    ],
)
def test_which_file_decides(release, files, shown, first):
    found = release(files)
    assert (str(found), found.files[0].project_path) == (f"some-kit{shown}", first)


def test_only_a_requirement_or_lock_that_names_the_package_may_set_it(project):
    root = project({"uv.lock": locked("1"), "requirements.txt": "other\n", "notes.txt": "some-kit==1\n"})
    assert [file.name for file in root.children() if may_set_release(file, "some-kit")] == ["uv.lock"]


SCHEMA = Schema(s.mapping({"mode": s.choice("quick"), "tags": s.list_of(s.choice("red")), "id": s.pattern("^a", "a")}))


@pytest.mark.parametrize(
    ("text", "is_excused"),
    [
        *(("colour: 1", True), ("mode_name: quick", True), ("mode: slow", True), ("tags: [blue]", True)),
        *(("mode: 3", True), ("id: b", True), ("tags: 3", True), ("mdoe: quick", False), ("mode: quikc", False)),
    ],
)
def test_a_newer_release_may_have_keys_and_values_that_are_no_near_miss(text, is_excused):
    (problem,) = SCHEMA.check(parse(text, Yaml("1.1")).root).problems
    lock = problem.at.document.file
    assert allow_for_newer(problem, Release("kit", "2.4", ("==2.4",), (lock,))) == problem
    judged = allow_for_newer(problem, Release("kit", "2.4", ("==2.5",), (lock,)))
    if is_excused:
        assert (judged.level, judged.because, judged.message) == (WARNING, (lock,), problem.message)
        assert "because this project uses kit 2.5, and deflint knows only up to 2.4" in judged.help
    else:
        assert judged == problem


COMPILED = "some-kit==1\n    # via app\n"


@pytest.mark.parametrize(
    ("files", "answer"),
    [
        ({}, "unknown"),
        ({"requirements.txt": "other"}, "unknown"),
        ({"requirements.txt": "some-kit[a]"}, "not required"),
        ({"requirements.txt": "some-kit\n-c pins.txt", "pins.txt": "vendor==1"}, "not required"),
        ({"requirements.txt": "some-kit[a, Vendor]"}, "brought"),
        ({"app/requirements.txt": "some-kit", "requirements-dev.txt": "Vendor>=1"}, "brought"),
        ({"pyproject.toml": poetry('{version = "1", extras = ["vendor"]}')}, "brought"),
        ({"pyproject.toml": pep_621("some-kit"), "uv.lock": locked("1")}, "not locked"),
        ({"pyproject.toml": pep_621("some-kit"), "uv.lock": locked("1") + locked("2", name="vendor")}, "brought"),
        ({"pyproject.toml": pep_621("some-kit", "vendor"), "uv.lock": locked("1")}, "brought"),
        ({"requirements.txt": COMPILED}, "not locked"),
        ({"requirements.txt": f"{COMPILED}vendor==2\n"}, "brought"),
    ],
)
def test_whether_a_project_brings_a_package_or_an_extra(project, files, answer):
    assert supply_of(project(files).join("app/agent.py"), "some-kit", "some-kit[vendor]", "vendor").answer == answer


@pytest.mark.parametrize(
    ("target", "shown"), [("1.15", "crewai==1.15.*"), ("1.15.2", "crewai 1.15.2"), ("auto", "crewai 0.9")]
)
def test_a_target_comes_before_the_lock(project, monkeypatch, target, shown):
    monkeypatch.setattr(Workspace, "options_for", lambda _, file, dialect: {"crewai": {"target": target}}[dialect])
    assert str(release_of(project({"uv.lock": locked("0.9", name="crewai")}).join("a.py"), "crewai", "2")) == shown


@pytest.mark.parametrize(("version", "level"), [("0.7.1", "error"), ("0.8.0", "warning")])
def test_a_newer_holodeck_may_have_more_keys(lint, version, level):
    files = {"a/agent.yaml": f"{AGENT}colour: red\n", "requirements/base.txt": f"holodeck-ai=={version}"}
    assert lint(files) == [f"a/agent.yaml:7:1 {level} holodeck/unknown-key"]
    assert level == "error" or lint({}, "requirements/base.txt") == lint({})


@pytest.mark.parametrize(("name", "level"), [("", "error"), ("old", "warning")])
def test_a_pnpm_catalog_gives_objectstack_its_range(lint, name, level):
    files = {
        "app/a.agent.yaml": "name: desk\nlabel: Desk\nrole: Clerk\ninstructions: Help.\ntools: []\n",
        "app/package.json": json.dumps({"dependencies": {"@objectstack/spec": f"catalog:{name}"}}),
        "pnpm-workspace.yaml": "catalog: {'@objectstack/spec': ^17.1}\ncatalogs: {old: {'@objectstack/spec': ^16.1}}",
    }
    assert lint(files, "pnpm-workspace.yaml") == [f"app/a.agent.yaml:5:1 {level} objectstack/removed-key"]
