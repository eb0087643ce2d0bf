"""Each rule's bad example with its baseline. To freeze a release: python tests/compatibility/baselines.py > FILE"""

import contextlib
import io
import json
import tempfile
from pathlib import Path

from deflint.cli import invoke
from deflint.config.catalog import Catalog


def recorded(rule):
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder), contextlib.redirect_stdout(io.StringIO()):
        for name, text in rule.bad.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(text.encode())
        assert invoke(["baseline", "--select", rule.id]) == 0
        baseline = Path(".deflint-baseline.json").read_text(encoding="utf-8")
    return {"rule": rule.id, "files": {**rule.bad, ".deflint-baseline.json": baseline}}


if __name__ == "__main__":
    for rule in Catalog().rules():
        print(json.dumps(recorded(rule)))
