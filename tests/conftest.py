import pkgutil
import sys
from contextlib import contextmanager
from importlib import import_module
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

import deflint
import deflint_rules
from deflint.cli import invoke
from deflint_rules.common.model_table import table
from support import places, write_files

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=150, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--update-snapshots", action="store_true", help="Rewrite each case's report.json.")


COVERAGE = pytest.StashKey()


@contextmanager
def tracing(tracer):
    before = sys.gettrace()
    sys.settrace(tracer)
    try:
        yield
    finally:
        sys.settrace(before)


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """Coverage makes pytest's own work five times as slow, so it sees only our imports and the tests themselves."""
    for package in (deflint, deflint_rules) if sys.gettrace() else ():
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            import_module(module.name)
    with tracing(None):
        return (yield)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item):
    item.stash[COVERAGE] = sys.gettrace()
    with tracing(None):
        return (yield)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    """Coverage doubles the time of generated inputs, and what they happen to reach should not count as tested."""
    is_generated = item.get_closest_marker("hypothesis") or item.get_closest_marker("untraced")
    with tracing(None if is_generated else item.stash[COVERAGE]):
        return (yield)


@pytest.fixture(autouse=True)
def plain_environment(monkeypatch):
    """Tests give the same result on a laptop, in a hook and in CI, and a bug raises instead of being caught."""
    for name in ("GITHUB_ACTIONS", "NO_COLOR", "FORCE_COLOR", "GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"):
        monkeypatch.delenv(name, raising=False)
    for name in ("FROM_REF", "TO_REF", "LOCAL_BRANCH", "REMOTE_NAME"):
        monkeypatch.delenv(f"PRE_COMMIT_{name}", raising=False)
    monkeypatch.setenv("DEFLINT_TRACEBACK", "1")


@pytest.fixture(autouse=True)
def before_any_model_ended(request, monkeypatch):
    """Keeps a refreshed table from changing the findings of tests about something else. `dated` tests get its date."""
    if not request.node.get_closest_marker("dated"):
        monkeypatch.setattr(table(), "date", "2020-01-01")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty working directory."""
    path = tmp_path.resolve() / "project"
    path.mkdir()
    monkeypatch.chdir(path)
    return path


@pytest.fixture
def check(folder):
    """Write files into `folder` and give the `Result` of checking it, or the named paths."""

    def run(files, *paths, **options):
        write_files(folder, files)
        return deflint.check(paths or ".", **options)

    return run


@pytest.fixture
def lint(check):
    """As `check`, but give each finding as `file:line:column level rule`."""
    return lambda files, *paths, **options: places(check(files, *paths, **options))


@pytest.fixture
def cli(folder, capsys):
    """Write files into `folder` and run a command line in this process."""

    def run(*arguments, files=None):
        write_files(folder, files or {})
        capsys.readouterr()
        status = invoke(list(arguments))
        captured = capsys.readouterr()
        return SimpleNamespace(status=status, out=captured.out, err=captured.err)

    return run
