"""A run stops when it is told to, leaves nothing behind, and survives the loss of its outputs."""

import errno
import json
import os
import select
import signal
import subprocess
import sys

import pytest

from deflint.base import writing
from deflint.report import FORMATS
from support import AGENT, DEFLINT, HOT_AGENT, needs_posix, write_files

needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="uses several processes or /dev/full")
PATIENCE = 20
"""Seconds. It only turns a hang into a failure."""
STUCK_WORKERS = """
import multiprocessing, os, time
from deflint.api import WARNING, Definition, rule
from deflint.engine import batches

batches.BATCH_SIZE, batches.START_METHOD, batches.SECONDS_PER_PROCESS = 1, METHOD, {METHOD: 1e-12}

@rule("own/slow", WARNING, on=Definition)
def slow(definition):
    if multiprocessing.parent_process():
        os.write(1, b"ready\\n")
        time.sleep(60)
    return ()
"""
IDLE_RULE = """
from deflint.api import WARNING, Definition, rule
idle = rule("own/idle", WARNING, on=Definition)(lambda definition: ())
"""


def with_plugin(code):
    return {"own.py": code, "deflint.toml": 'plugins = ["own.py"]'}


def start(*arguments, **options):
    def as_in_a_terminal():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen([DEFLINT, *arguments], preexec_fn=as_in_a_terminal, bufsize=0, **pipes, **options)


@needs_linux
@pytest.mark.parametrize(("name", "status"), [("SIGINT", 130), ("SIGTERM", -15), ("SIGKILL", -9)])
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_workers_end_with_the_run(folder, name, status, method):
    plugin = f"METHOD = {method!r}{STUCK_WORKERS}"
    write_files(folder, {**with_plugin(plugin), **{f"a{number}.yaml": HOT_AGENT for number in range(8)}})
    with start("check", "--plugins", "--jobs", "2", start_new_session=True) as process:
        assert [process.stdout.readline() for _ in range(2)] == [b"ready\n"] * 2
        if name == "SIGINT":  # Ctrl-C, twice, reaches the whole group.
            os.killpg(process.pid, signal.SIGINT)
            os.killpg(process.pid, signal.SIGINT)
        else:
            process.send_signal(getattr(signal, name))
        if not select.select([process.stdout], [], [], PATIENCE)[0]:
            os.killpg(process.pid, signal.SIGKILL)
            pytest.fail("a process still holds standard output open")
        assert (process.stdout.read(), process.wait()) == (b"", status)
        assert process.stderr.read().strip() == (b"deflint: interrupted" if name == "SIGINT" else b"")


@needs_posix
def test_code_that_swallows_ctrl_c_cannot_keep_the_run_alive(folder):
    stubborn = "try:\n    os.write(1, b'ready\\n')\n    time.sleep(30)\nexcept BaseException:\n    time.sleep(30)\n"
    write_files(folder, with_plugin(f"import os, time\n{stubborn}"))
    with start("check", "--plugins") as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE) == 130


@needs_posix
@pytest.mark.parametrize("module", ["click.core", "deflint.model.findings"])
def test_ctrl_c_during_start_up_gives_no_traceback(folder, module):
    hook = f"lambda event, details: event == 'import' and details[0] == {module!r} and os.kill(os.getpid(), 2)"
    write_files(folder, {"sitecustomize.py": f"import os, sys\nsys.addaudithook({hook})\n"})
    with start("check", env={**os.environ, "PYTHONPATH": str(folder)}) as process:
        assert (process.communicate()[1].strip(), process.returncode) == (b"deflint: interrupted", 130)


@needs_posix
def test_sigterm_while_writing_leaves_no_temporary_file(folder):
    plugin = f"import os\nos.fsync = lambda _: os.kill(os.getpid(), 15)\n{IDLE_RULE}"
    files = {**with_plugin(plugin), "agent.yaml": AGENT + "descripton: Helps.\n"}
    write_files(folder, files)
    with start("check", "--plugins", "--fix") as process:
        assert (process.communicate()[1], process.returncode) == (b"", -15)
    assert {path.name: path.read_text() for path in folder.iterdir()} == files


@needs_posix
@pytest.mark.parametrize("command", ["baseline", "init", "check --report json:report.json"])
def test_a_full_disk_leaves_no_empty_file(folder, command):
    write_files(folder, {"agent.yaml": HOT_AGENT})
    done = in_shell(f"ulimit -f 0; deflint {command}")
    assert done.returncode in (1, 2)
    assert "File too large" in done.stderr
    assert os.listdir(folder) == ["agent.yaml"]


@needs_posix
def test_a_new_file_gets_the_usual_mode(cli, folder):
    cli("baseline", files={"agent.yaml": HOT_AGENT})
    assert len({path.stat().st_mode for path in folder.iterdir()}) == 1


@pytest.mark.parametrize("exists", [False, True])
@pytest.mark.parametrize("other", ["a", "b"])
def test_two_baseline_runs_at_once_lose_nothing(cli, folder, monkeypatch, exists, other):
    def let_the_other_finish(*arguments, **options):
        monkeypatch.setattr(baseline, "write_atomically", writing.write_atomically)
        assert cli("baseline", other).status == 0
        writing.write_atomically(*arguments, **options)

    from deflint.history import baseline

    if exists:
        cli("baseline")
    monkeypatch.setattr(baseline, "write_atomically", let_the_other_finish)
    assert cli("baseline", "a", files={"a/agent.yaml": HOT_AGENT, "b/agent.yaml": HOT_AGENT}).status == 0
    recorded = json.loads((folder / ".deflint-baseline.json").read_bytes())["files"]
    assert {name: len(rows) for name, rows in recorded.items()} == {"a/agent.yaml": 1, f"{other}/agent.yaml": 1}


@needs_posix
def test_a_writer_waits_for_one_that_is_about_to_replace_the_file(folder, monkeypatch):
    import fcntl

    def finish(_):
        (folder / "file").write_text("theirs")
        os.close(lock)

    lock = os.open(folder, os.O_RDONLY)
    fcntl.flock(lock, fcntl.LOCK_EX)
    monkeypatch.setattr("time.sleep", finish)
    with pytest.raises(writing.ChangedError):
        writing.write_atomically("file", b"ours")
    assert {path.name: path.read_text() for path in folder.iterdir()} == {"file": "theirs"}


def in_shell(line):
    environment = {**os.environ, "PATH": os.path.dirname(DEFLINT) + os.pathsep + os.environ["PATH"]}
    del environment["DEFLINT_TRACEBACK"]
    return subprocess.run(line, shell=True, capture_output=True, text=True, env=environment)


NO_SPACE = f"deflint: error: cannot write to standard output: {os.strerror(errno.ENOSPC)}\n"


@needs_linux
@pytest.mark.parametrize(
    ("line", "status", "said"),
    [
        ("deflint check >/dev/full", 2, NO_SPACE),
        ("deflint --help >/dev/full", 2, NO_SPACE),
        ("deflint check --fix --stdin-filename a.yaml <agent.yaml >/dev/full", 2, NO_SPACE),
        ("deflint check 2>&-", 0, "Checked 1 file (1 holodeck): no findings.\n"),
        ("deflint check agent.yaml notes.txt 2>/dev/full", 0, "Checked 1 file (1 holodeck): no findings.\n"),
        ("deflint check <&- >&-", 0, ""),
    ],
)
def test_an_output_that_is_full_or_closed(folder, line, status, said):
    write_files(folder, {"agent.yaml": AGENT, "notes.txt": ""})
    done = in_shell(line)
    assert (done.returncode, done.stdout + done.stderr) == (status, said)


@pytest.mark.parametrize("option", [*(f"--format={name}" for name in FORMATS), "--diff"])
def test_a_run_that_crashed_does_not_pass_for_clean(cli, monkeypatch, option):
    monkeypatch.delenv("DEFLINT_TRACEBACK")
    run = cli(
        "check", option, "--plugins", files={**with_plugin(IDLE_RULE.replace("()", "1 / 0")), "agent.yaml": AGENT}
    )
    assert (run.status, "internal error in own/idle" in run.err) == (3, True)
    assert "no findings" not in run.out
    assert "nothing to fix" not in run.err
    if option == "--format=json":
        assert json.loads(run.out)["summary"]["internal_errors"] == 1
