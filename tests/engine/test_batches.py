"""However a run is divided, it gives the same result."""

import multiprocessing
import operator
import os
import shutil
import sys

import pytest

from deflint.api import Options, Yaml, open_file
from deflint.engine import batches
from deflint.engine.run import run
from deflint.engine.workers import in_workers
from support import AGENT, CASES, REPOSITORY, places, write_files

needs_fork = pytest.mark.skipif(sys.platform != "linux", reason="several processes are used on Linux only")


@pytest.fixture
def divide(monkeypatch):
    def into(size):
        monkeypatch.setattr(batches, "BATCH_SIZE", size)
        monkeypatch.setattr(batches, "SECONDS_PER_PROCESS", 1e-12)

    return into


@needs_fork
def test_work_moves_to_other_processes_only_when_it_pays(divide):
    def processes():
        return {pid for _, pid in batches.in_batches(lambda _: os.getpid(), range(1000), jobs=2)}

    assert processes() == {os.getpid()}
    divide(10)
    assert processes() > {os.getpid()}


@pytest.mark.parametrize("jobs", [1, pytest.param(3, marks=needs_fork)])
@pytest.mark.parametrize("tree", [CASES, CASES / "holodeck", REPOSITORY / "examples"], ids=lambda tree: tree.name)
@pytest.mark.untraced
def test_batches_and_processes_change_nothing(divide, folder, tree, jobs):
    shutil.copytree(tree, folder, dirs_exist_ok=True)
    divide(10**6)
    whole = run(["."], Options())
    divide(3)
    assert whole.findings
    assert run(["."], Options(jobs=jobs)) == whole


@pytest.mark.parametrize("jobs", [1, pytest.param(3, marks=needs_fork)])
def test_comment_in_a_shared_file_counts_as_used_from_any_batch(divide, folder, jobs):
    config = (
        "providers:\n  local:\n    provider: ollama\n    name: small\n"
        "    endpoint: http://gpu:11434  # deflint: ignore[holodeck/ignored-setting, holodeck/provider]\n"
    )
    others = {f"d{number}.yaml": AGENT for number in range(5)}
    write_files(folder, {"config.yml": config, **others, "z.yaml": AGENT.replace("openai", "ollama")})
    divide(1)
    assert places(run(["."], Options(jobs=jobs))) == ["config.yml:5:77 warning deflint/unused-suppression"]


@pytest.mark.parametrize("method", [pytest.param("fork", marks=needs_fork), "spawn"])
def test_workers_keep_the_order_however_they_start(method):
    assert list(in_workers(operator.neg, range(20), 2, method)) == [-number for number in range(20)]
    assert os.getpid() not in set(in_workers(operator.call, [os.getpid] * 4, 2, method))
    assert multiprocessing.active_children() == []


@needs_fork
@pytest.mark.parametrize("fail", [lambda: os._exit(1), lambda: 1 / 0], ids=["dies", "raises"])
def test_what_a_worker_fails_to_do_is_done_by_its_parent(fail, capfd):
    parent = os.getpid()
    assert list(in_workers(lambda n: n if n < 2 or os.getpid() == parent else fail(), range(9), 2)) == [*range(9)]
    assert capfd.readouterr().err == ""


@needs_fork
def test_work_is_done_where_no_process_can_start(monkeypatch):
    def refuse():
        raise BlockingIOError

    monkeypatch.setattr(os, "fork", refuse)
    assert list(in_workers(operator.neg, [1, 2], 2)) == [-1, -2]


def test_texts_that_were_only_searched_do_not_pile_up(folder, monkeypatch):
    monkeypatch.setattr("deflint.model.recent_texts.MOST_BYTES", 25_000)
    write_files(folder, dict.fromkeys("abcd", "#" * 10_000))
    files = open_file("a", Options()).parent.children()
    files[0].read(Yaml("1.2"))
    texts = [file.text for file in files]
    assert [file.text is text for file, text in zip(files[::-1], texts[::-1], strict=True)] == [True, True, False, True]
