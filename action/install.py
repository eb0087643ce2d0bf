"""Install the action's own checkout into an environment under RUNNER_TEMP, with the versions of the lock file."""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def install(environment: Path, python: Path) -> None:
    venv.create(environment, clear=True, with_pip=True, symlinks=os.name != "nt")
    pip = [str(python), "-I", "-m", "pip", "--disable-pip-version-check"]
    # Through the variable, the lock also binds the build backend. It cannot hold a space, so it is a URL.
    variables = {**os.environ, "PIP_CONSTRAINT": (ROOT / "requirements.lock").as_uri()}
    variables["PIP_BUILD_CONSTRAINT"] = variables["PIP_CONSTRAINT"]
    if subprocess.call([*pip, "install", "--quiet", "--no-compile", str(ROOT)], env=variables, cwd=environment):
        sys.exit("::error title=deflint::deflint could not be installed; pip's message is in the log")


def main() -> None:
    # A job that uses the action twice installs it once.
    environment = Path(os.environ["RUNNER_TEMP"], f"deflint-{hashlib.sha256(os.fsencode(ROOT)).hexdigest()[:12]}")
    python = environment / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not (done := environment / "installed").exists():
        install(environment, python)
        done.touch()
    with open(os.environ["GITHUB_OUTPUT"], "a", encoding="utf-8") as outputs:
        outputs.write(f"python={python}\n")


if __name__ == "__main__":
    main()
