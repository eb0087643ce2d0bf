import json

import pytest

from deflint.api import WARNING, Schema, Yaml
from deflint.base.source import Disk
from deflint.config import Options
from deflint.config.finder import SettingsFinder
from deflint.workspace import Workspace
from deflint_rules.common import shapes as s
from deflint_rules.common.requirements import Release, allow_for_newer, may_set_release, release_of
from support import parse, write_files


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
        ("requirements.txt", "some-kit>2,<1\nsome-kit=oops\n", ""),
    ],
)
def test_each_kind_of_file(release, name, text, shown):
    found = release({name: text})
    assert str(found) == f"some-kit{shown}"
    assert not shown or [file.name for file in found.files] == [name]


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
        *(("mdoe: quick", False), ("mode: quikc", False), ("mode: 3", False), ("id: b", False), ("tags: 3", False)),
    ],
)
def test_a_newer_release_may_have_keys_and_values_that_are_no_near_miss(text, is_excused):
    (problem,) = SCHEMA.check(parse(text, Yaml("1.1")).root).problems
    lock = problem.at.document.file
    assert allow_for_newer(problem, Release("kit", "2.4", ("==2.4",), (lock,)), ("mode", "tags")) == problem
    judged = allow_for_newer(problem, Release("kit", "2.4", ("==2.5",), (lock,)), ("mode", "tags"))
    if is_excused:
        assert (judged.level, judged.because, judged.message) == (WARNING, (lock,), problem.message)
        assert "because this project uses kit 2.5, and deflint knows only up to 2.4" in judged.help
    else:
        assert judged == problem
