"""However a run is divided, it gives the same result."""

import ast
import json
import multiprocessing
import operator
import os
import shutil
import subprocess
import sys
import weakref
from functools import partial

import pytest

from deflint.api import Options, Yaml, open_file
from deflint.engine import batches
from deflint.engine.inventory import take_inventory
from deflint.engine.run import run
from deflint.engine.workers import in_workers
from support import AGENT, CASES, REPOSITORY, places, write_files

needs_fork = pytest.mark.skipif(sys.platform != "linux", reason="forking is safe on Linux only")
METHODS = [pytest.param("fork", marks=needs_fork), "spawn"]


@pytest.fixture
def divide(monkeypatch):
    def into(size, method=batches.START_METHOD):
        monkeypatch.setattr(batches, "BATCH_SIZE", size)
        monkeypatch.setattr(batches, "SECONDS_PER_PROCESS", {method: 1e-12})
        monkeypatch.setattr(batches, "START_METHOD", method)

    return into


WHERE = """
import os
from deflint.api import WARNING, Definition, Problem, rule

@rule("own/where", WARNING, on=Definition)
def where(definition):
    yield Problem(definition.node, str(os.getpid()))
"""


@pytest.mark.parametrize("method", METHODS)
def test_work_moves_to_other_processes_only_when_it_pays(divide, cli, folder, monkeypatch, method):
    def processes():
        options = "--jobs=2", "--format=json", "--select=own", "--config=deflint.toml", "--hook"
        report = json.loads(cli("check", *options, *agents).out)
        assert len(report["findings"]) == len(agents)
        return {int(finding["message"]) for finding in report["findings"]}

    agents = {f"agent{number}.yaml": AGENT for number in range(9)}
    # A spawned Python must not take a project's module for the standard one.
    write_files(folder, {**agents, "own.py": WHERE, "deflint.toml": 'plugins = ["own.py"]', "signal.py": "1 / 0"})
    subprocess.run("git init -q && git add .", shell=True, check=True)
    monkeypatch.setattr(batches, "BATCH_SIZE", 2)
    assert processes() == {os.getpid()}
    divide(2, method)
    assert len(processes() - {os.getpid()}) == 2


@pytest.mark.parametrize("jobs", [1, 3])
@pytest.mark.parametrize("tree", [CASES, CASES / "holodeck", REPOSITORY / "examples"], ids=lambda tree: tree.name)
@pytest.mark.untraced
def test_batches_and_processes_change_nothing(divide, folder, tree, jobs):
    shutil.copytree(tree, folder, dirs_exist_ok=True)
    divide(10**6)
    whole = run(["."], Options())
    divide(3)
    assert whole.findings
    assert run(["."], Options(jobs=jobs)) == whole


@pytest.mark.parametrize(("task", "tree"), [(run, "faulty"), (take_inventory, "team")])
def test_spawned_processes_change_nothing(divide, folder, task, tree):
    shutil.copytree(REPOSITORY / "examples" / tree, folder, dirs_exist_ok=True)
    whole = task(["."], Options())
    divide(3, "spawn")
    assert whole[0]
    assert task(["."], Options(jobs=2)) == whole


@pytest.mark.parametrize("jobs", [1, 3])
def test_comment_in_a_shared_file_counts_as_used_from_any_batch(divide, folder, jobs):
    config = (
        "providers:\n  local:\n    provider: ollama\n    name: small\n"
        "    endpoint: http://gpu:11434  # deflint: ignore[holodeck/ignored-setting, holodeck/provider]\n"
    )
    others = {f"d{number}.yaml": AGENT for number in range(5)}
    write_files(folder, {"config.yml": config, **others, "z.yaml": AGENT.replace("openai", "ollama")})
    divide(1)
    assert places(run(["."], Options(jobs=jobs))) == ["config.yml:5:77 warning deflint/unused-suppression"]


def test_workers_keep_the_order():
    tasks = [os.getpid, *(partial(int, number) for number in range(20))]
    worker, *numbers = in_workers(operator.call, tasks, 2, batches.START_METHOD)
    assert (worker != os.getpid(), numbers) == (True, [*range(20)])
    assert multiprocessing.active_children() == []


@needs_fork
@pytest.mark.parametrize("fail", [lambda: os._exit(1), lambda: 1 / 0], ids=["dies", "raises"])
def test_what_a_worker_fails_to_do_is_done_by_its_parent(fail, capfd):
    parent = os.getpid()
    assert list(in_workers(lambda n: n if n < 2 or os.getpid() == parent else fail(), range(9), 2, "fork")) == [
        *range(9)
    ]
    assert capfd.readouterr().err == ""


@needs_fork
def test_work_is_done_where_no_process_can_start(monkeypatch):
    def refuse():
        raise BlockingIOError

    monkeypatch.setattr(os, "fork", refuse)
    assert list(in_workers(operator.neg, [1, 2], 2, "fork")) == [-1, -2]


def test_texts_that_were_only_searched_do_not_pile_up(folder, monkeypatch):
    monkeypatch.setattr("deflint.model.tree._MAX_TEXT", 25_000)
    write_files(folder, dict.fromkeys("abcd", "#" * 10_000))
    files = open_file("a", Options()).parent.children()
    files[0].read(Yaml("1.2"))
    texts = [file.text for file in files]
    assert [file.text is text for file, text in zip(files[::-1], texts[::-1], strict=True)] == [True, True, False, True]


def test_large_modules_are_not_held_in_memory_together(check, monkeypatch):
    def parse(code, real=ast.parse):
        held.append(len(trees))
        trees.add(tree := real(code))
        return tree

    held, trees = [], weakref.WeakSet()
    monkeypatch.setattr(ast, "parse", parse)
    code = 'from google.adk import Agent\nroot_agent = Agent(name="a b", model="gemini-flash-latest")\n' + "#" * 600_000
    assert len(check({f"a{number}/agent.py": code for number in range(3)}).findings) == 3
    assert held == [0, 0, 0]
