"""Check public repositories at pinned commits, and show what differs from the recorded findings or from another build.

The repositories' code is never run, and only the places of findings are recorded.
"""

from __future__ import annotations

import argparse
import difflib
import json
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent / "ecosystem"
CLONES = HERE.parent.parent / ".cache" / "ecosystem"


def checkout(name: str, commit: str) -> Path:
    folder = CLONES / name.replace("/", "+")
    if not folder.exists():
        subprocess.run(["git", "clone", "--quiet", "--no-checkout", f"https://github.com/{name}", folder], check=True)
    subprocess.run(["git", "-C", folder, "checkout", "--quiet", "--force", "--detach", commit], check=True)
    return folder


def findings(program: str, name: str, folder: Path) -> list[str]:
    command = [program, "check", "--no-plugins", "--no-baseline", "--format", "json"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode > 1:
        return [f"{name} exit {done.returncode}\n"]
    report = json.loads(done.stdout)
    places = (f"{name} {f['file']}:{f['line']}:{f['column']} {f['level']} {f['rule']}\n" for f in report["findings"])
    return [f"{name} files checked: {report['summary']['files']}\n", *places]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", metavar="PROGRAM", type=Path, help="another build's deflint command")
    parser.add_argument("--record", action="store_true", help="write findings.txt")
    arguments = parser.parse_args()
    pins = [line.split() for line in (HERE / "repositories.txt").read_text(encoding="utf-8").splitlines()]
    folders = {name: checkout(name, commit) for name, commit in pins}

    def run(program: Path) -> list[str]:
        return [line for name, folder in folders.items() for line in findings(str(program.absolute()), name, folder)]

    recorded, now = HERE / "findings.txt", run(Path(sys.executable).with_name("deflint"))
    if arguments.record:
        recorded.write_text("".join(now), encoding="utf-8", newline="\n")
    before = run(arguments.against) if arguments.against else recorded.read_text(encoding="utf-8").splitlines(True)
    sys.stdout.writelines(difflib.unified_diff(before, now, "before", "now", n=0))
    return int(before != now)


if __name__ == "__main__":
    sys.exit(main())
