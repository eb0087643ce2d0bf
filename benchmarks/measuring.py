"""Run whole processes, and take their time and memory."""

from __future__ import annotations

import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple


class Job(NamedTuple):
    """A command to time in a folder."""

    folder: Path
    command: Sequence[str]
    status: int = 0
    says: str = ""
    """What the output must hold, so that a run which checks nothing cannot pass for a fast one."""
    is_capped: bool = False
    """Whether it gets only 1 GiB of address space. Only Linux holds a process to that."""


class Timing(NamedTuple):
    seconds: float
    processor_seconds: float
    mebibytes: float


class Row(NamedTuple):
    work: str
    measured: str
    outcome: str
    target: str
    is_met: bool


class WrongOutcomeError(Exception):
    """A job did not end as it should, so its time means nothing."""


def program(name: str) -> str:
    chosen = os.environ.get("DEFLINT") if name == "deflint" else None
    return chosen or shutil.which(name, path=os.path.dirname(sys.executable)) or sys.exit(f"{name} is not installed")


def faulty_check(folder: Path, says: str, *, status: int = 1, is_capped: bool = False) -> Job:
    """A check in one process, so that its processor time and memory are those of the whole run."""
    return Job(folder, [program("deflint"), "check", "--format", "text", "--jobs", "1"], status, says, is_capped)


def _cap_memory() -> None:
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))


def run_once(job: Job) -> Timing:
    """Raises WrongOutcomeError."""
    with tempfile.TemporaryFile("w+", encoding="utf-8") as output:
        start, prepare = time.perf_counter(), _cap_memory if job.is_capped else None
        process = subprocess.Popen(job.command, cwd=job.folder, stdout=output, stderr=output, preexec_fn=prepare)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        if job.says not in (text := output.read()) or process.returncode != job.status:
            raise WrongOutcomeError(f"exit code {process.returncode}: {' '.join(text[-200:].split())}")
    peak = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Timing(seconds, usage.ru_utime + usage.ru_stime, peak)


def compare(rounds: int, *jobs: Job) -> list[Timing]:
    """The median of each job. They take turns, so that a busy spell hits them alike."""
    runs = zip(*([run_once(job) for job in jobs] for _ in range(rounds)), strict=True)
    return [Timing(*map(statistics.median, zip(*own, strict=True))) for own in runs]


def faster(work: str, ours: Timing, against: str, other: Timing, *, target: float) -> Row:
    ratio, on_processor = other.seconds / ours.seconds, other.processor_seconds / ours.processor_seconds
    outcome = f"{ratio:.1f}x as fast ({on_processor:.1f}x in processor time)"
    return Row(work, _both(ours, against, other), outcome, f"at least {target}x", ratio >= target)


def slower(work: str, ours: Timing, against: str, other: Timing, *, target: float, aim: float | None = None) -> Row:
    ratio, on_processor = ours.seconds / other.seconds, ours.processor_seconds / other.processor_seconds
    outcome = f"{ratio:.2f}x the time ({on_processor:.2f}x in processor time)"
    wanted = f"at most {target}x" + (f"; aim {aim}x" if aim else "")
    return Row(work, _both(ours, against, other), outcome, wanted, ratio <= target)


def _both(ours: Timing, against: str, other: Timing) -> str:
    return f"{ours.seconds:.3f} s; {against}: {other.seconds:.3f} s"
