"""Run action.yml's steps as the GitHub Actions runner would. Nested actions are recorded, not run."""

import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace

import yaml

from reports.actions_log import commands


def run_action(checkout, workspace, temp, inputs, event=None, python=sys.executable, **variables):
    action = yaml.safe_load((checkout / "action.yml").read_text("utf-8"))
    assert inputs.keys() <= action["inputs"].keys()
    context = {f"inputs.{name}": inputs.get(name, spec["default"]) for name, spec in action["inputs"].items()}
    context["github.event_name"] = variables.get("GITHUB_EVENT_NAME", "")
    files = Path(tempfile.mkdtemp(dir=temp))
    (files / "event").write_text(json.dumps(event or {}))
    for name in ("summary", "env", "path"):
        (files / name).touch()
    environment = {
        **{name: value for name, value in os.environ.items() if not name.startswith("GITHUB_")},
        "GITHUB_ACTIONS": "true",
        "GITHUB_ACTION_PATH": str(checkout),
        "GITHUB_WORKSPACE": str(workspace),
        "GITHUB_EVENT_PATH": str(files / "event"),
        "GITHUB_STEP_SUMMARY": str(files / "summary"),
        "GITHUB_OUTPUT": str(files / "output"),
        "GITHUB_ENV": str(files / "env"),
        "GITHUB_PATH": str(files / "path"),
        "RUNNER_TEMP": str(temp),
        **variables,
    }

    def expand(values):
        return {
            key: re.sub(r"\$\{\{ (\S+) \}\}", lambda match: context.get(match[1], ""), str(value))
            for key, value in values.items()
        }

    status, log, used = 0, "", {}
    for step in action["runs"]["steps"]:
        if status or not _holds(step.get("if"), context):
            continue
        if "uses" in step:
            used[step["uses"].partition("@")[0]] = expand(step["with"])
            context[f"steps.{step.get('id')}.outputs.python-path"] = str(python)
            continue
        (files / "output").write_text("")
        done = subprocess.run(
            [step["shell"], "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]],
            cwd=workspace,
            env={**environment, **expand(step.get("env", {}))},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        status, log = done.returncode, log + done.stdout
        context |= {f"steps.{step.get('id')}.outputs.{name}": value for name, value in _outputs(files / "output")}
    return SimpleNamespace(
        status=status,
        log=log,
        annotations=[command for command in commands(log) if command.name not in ("group", "endgroup")],
        summary=(files / "summary").read_text("utf-8"),
        outputs=expand({name: spec["value"] for name, spec in action["outputs"].items()}),
        used=used,
        exported=(files / "env").read_text() + (files / "path").read_text(),
    )


def _holds(condition, context):
    tests = (
        [re.fullmatch(r"(\S+) ([=!])= '(.*)'", part).groups() for part in condition.split(" && ")] if condition else []
    )
    return all((context.get(name, "").lower() == value) == (sign == "=") for name, sign, value in tests)


def _outputs(path):
    for match in re.finditer(r"(?ms)^([\w-]+)(?:=([^\n]*)|<<(\w+)\n(.*?)\n\3)$", path.read_text("utf-8")):
        yield match[1], match[4] if match[3] else match[2]
