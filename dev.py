"""Set up .venv from the lock file, then run deflint or its tests.

python3 dev.py run ARGUMENT...     run deflint
python3 dev.py test [ARGUMENT...]  run pytest
python3 dev.py setup               only set up
"""

import compileall
import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
LOCK = ROOT / "requirements.lock"


def set_up() -> None:
    inputs = LOCK.read_bytes() + (ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)
    wanted = hashlib.sha256(inputs).hexdigest()
    stamp = ENVIRONMENT / "installed.sha256"
    if stamp.is_file() and stamp.read_text() == wanted:
        return
    print(f"Setting up {ENVIRONMENT.name} from {LOCK.name} ...", file=sys.stderr)
    venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    install = [str(PROGRAMS / "python"), "-m", "pip", "install", "--quiet", "--no-deps"]
    for arguments in (["-r", str(LOCK)], ["--no-build-isolation", "--editable", str(ROOT)]):
        if subprocess.call([*install, *arguments], stdout=sys.stderr):
            sys.exit("Set-up failed; pip's message is above.")
    for source in ("linter", "rules"):  # pip does this for an ordinary install, and start-up depends on it.
        compileall.compile_dir(ROOT / source, quiet=1)
    stamp.write_text(wanted)


def main(command: str = "", *arguments: str) -> int:
    if command not in ("run", "test", "setup"):
        sys.exit(__doc__)
    set_up()
    if command == "run":
        return subprocess.call([str(PROGRAMS / "deflint"), *arguments])
    if command == "test":
        return subprocess.call([str(PROGRAMS / "pytest"), "-q", *(arguments or ["-n", "auto"])], cwd=ROOT)
    return 0


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036 - this script is where an old Python first arrives
        sys.exit("deflint needs Python 3.11 or later.")
    sys.exit(main(*sys.argv[1:]))
