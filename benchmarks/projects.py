"""Generated repositories for the benchmarks. The same seed gives the same bytes."""

from __future__ import annotations

import json
import random
from collections.abc import Mapping
from pathlib import Path

TEMPLATE = Path(__file__).parent / "template"
_WORDS = "order invoice customer ticket account region status amount item payment report schedule owner label".split()  # noqa: SIM905

HOLODECK = "name: helper\nmodel:\n  provider: openai\n  name: gpt-4o\ninstructions:\n  inline: Answer briefly.\n"
CAXTON = 'name = "helper"\nversion = "1.0.0"\ncapabilities = ["help"]\ntools = []\nsystem_prompt = "Be brief."\n'
OBJECTSTACK = {
    "package.json": '{"dependencies": {"@objectstack/spec": "17.4.0"}}',
    "objectstack.config.ts": "export default {};\n",
}
"""What makes a folder a whole project, so that a skill's tools are looked for."""


def write_files(folder: Path, files: Mapping[str, str]) -> Path:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def skill(name: str, tool: str) -> str:
    return json.dumps({"name": name, "label": "Skill", "instructions": "Use the tool.", "tools": [tool]})


def write_agents(folder: Path, count: int, *, with_mistake: bool = False) -> None:
    """A folder for each agent, with its config, prompt and data file."""
    files = {path.name: path.read_text(encoding="utf-8") for path in TEMPLATE.iterdir()}
    mistakes = [
        ("temperature: 0.2", "temperature: 2.5"),
        ("max_tokens:", "max_token:"),
        ("provider: openai", "provider: open_ai"),
        ("top_k: 5", "top_k: many"),
        ("    metric_type: faithfulness\n", "    include_reason: true\n"),
    ]
    for number in range(count):
        own = folder / f"team{number // 100}" / f"agent{number}"
        own.mkdir(parents=True)
        agent = files["agent.yaml"].replace("returns-desk", f"returns-desk-{number}").replace("4711", str(number))
        if with_mistake:
            agent = agent.replace(*mistakes[number % len(mistakes)], 1)
        for name, text in (files | {"agent.yaml": agent}).items():
            (own / name).write_text(text, encoding="utf-8")


def write_unrelated(folder: Path, count: int) -> None:
    """YAML, JSON and TypeScript of about 2 KB a file, 25 files to a folder, under a usual .gitignore."""
    chance = random.Random(0)
    writers = ((".yaml", _manifest), (".json", _data), (".ts", _module))
    for number in range(count):
        own = folder / f"package{number // 500}" / f"part{number // 25}"
        own.mkdir(parents=True, exist_ok=True)
        suffix, write = writers[number % len(writers)]
        (own / f"{chance.choice(_WORDS)}{number}{suffix}").write_text(write(chance), encoding="utf-8")
    ignored = ["node_modules/", "dist/", "build/", "coverage/", ".env", "*.log", "*.pyc", ".cache/", ".idea/", "*.tmp"]
    (folder / ".gitignore").write_text("\n".join(ignored) + "\n", encoding="utf-8")


def _phrase(chance: random.Random) -> str:
    return " ".join(chance.choices(_WORDS, k=4))


def _manifest(chance: random.Random) -> str:
    steps = "".join(f"    - name: {_phrase(chance)}\n      run: make {chance.choice(_WORDS)}\n" for _ in range(30))
    return f"name: {_phrase(chance)}\ndescription: {_phrase(chance)}\nspec:\n  steps:\n{steps}"


def _data(chance: random.Random) -> str:
    rows = [{"id": number, "name": _phrase(chance), "label": chance.choice(_WORDS)} for number in range(20)]
    return json.dumps({"name": _phrase(chance), "rows": rows}, indent=2)


def _module(chance: random.Random) -> str:
    functions = (
        f"export function {chance.choice(_WORDS)}{number}(id: string) {{\n"
        f"  return find({{ id, name: '{_phrase(chance)}' }});\n}}\n"
        for number in range(20)
    )
    return "import { find } from './store';\n\n" + "\n".join(functions)
