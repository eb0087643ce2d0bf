import json

from support import AGENT

PROMPTED = AGENT.replace("inline: Answer briefly.", "file: prompt.md")
"""An agent whose prompt, named at 6:9, is in another file."""


def reported(done):
    """The findings of a run with `--format json`, each as `file:line:column rule`."""
    assert done.status < 2, done.err
    return [f"{f['file']}:{f['line']}:{f['column']} {f['rule']}" for f in json.loads(done.out)["findings"]]
