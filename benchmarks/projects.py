"""Generated repositories for the benchmarks. The same seed gives the same bytes."""

from __future__ import annotations

import json
import random
import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path

from benchmarks.python_projects import FRAMEWORKS

TEMPLATE = Path(__file__).parent / "template"
EXAMPLES = Path(__file__).parent.parent / "examples"
_WORDS = "order invoice customer ticket account region status amount item payment report schedule owner label".split()  # noqa: SIM905

HOLODECK = "name: helper\nmodel:\n  provider: openai\n  name: gpt-6-luna\ninstructions:\n  inline: Answer briefly.\n"
CAXTON = 'name = "helper"\nversion = "1.0.0"\ncapabilities = ["help"]\ntools = []\nsystem_prompt = "Be brief."\n'
OBJECTSTACK = {
    "package.json": '{"dependencies": {"@objectstack/spec": "17.4.0"}}',
    "objectstack.config.ts": "export default {};\n",
}
"""What makes a folder a whole project, so that a skill's tools are looked for."""
_MISTAKES = (
    ("temperature: 0.2", "temperature: 2.5"),
    ("max_tokens:", "max_token:"),
    ("provider: ollama", "provider: olama"),
    ("top_k: 5", "top_k: many"),
    ("    metric_type: faithfulness\n", "    include_reason: true\n"),
)


def write_files(folder: Path, files: Mapping[str, str]) -> Path:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def skill(name: str, tool: str) -> str:
    return json.dumps({"name": name, "label": "Skill", "instructions": "Use the tool.", "tools": [tool]})


def write_agents(folder: Path, count: int, *, with_mistake: bool = False, with_warning: bool = False) -> Path:
    """A folder for each agent, with its config, prompt and two data files."""
    agent, config, prompt = ((TEMPLATE / n).read_text("utf-8") for n in ("agent.yaml", "config.yaml", "prompt.md"))
    if with_warning:  # HoloDeck ignores it.
        config = config.replace("    temperature:", "    endpoint: http://localhost:11434\n    temperature:")
    chance = random.Random(0)
    files = {"config.yaml": config, "instructions/prompt.md": prompt}
    files |= {"data/policy.json": _clauses(chance, 12), "data/past_cases.json": _clauses(chance, 20)}
    for number in range(count):
        own = agent.replace("returns-desk", f"returns-desk-{number}").replace("4711", str(number))
        if with_mistake:
            own = own.replace(*_MISTAKES[number % len(_MISTAKES)], 1)
        write_files(folder / f"team{number // 100}" / f"agent{number}", files | {"agent.yaml": own})
    return folder


def _clauses(chance: random.Random, count: int) -> str:
    rows = [
        {"id": n, "heading": _phrase(chance), "text": _phrase(chance, 20), "topics": chance.sample(_WORDS, 3)}
        for n in range(count)
    ]
    return json.dumps(rows, indent=2)


def write_repository(folder: Path, unrelated: int, examples: str) -> Path:
    """A git repository with one commit: unrelated files, some `examples/` as `agents/`, and Python in `code/`."""
    write_unrelated(folder, unrelated)
    write_files(folder, {"README.md": "# Shop\n"})
    shutil.copytree(EXAMPLES / examples, folder / "agents")
    for name, make in FRAMEWORKS.items():
        write_files(folder / "code" / name.lower(), make())
    git(folder, "init", "--quiet")
    git(folder, "add", ".")
    git(folder, "commit", "--quiet", "--message", "Start")
    return folder


def git(folder: Path, *arguments: str) -> None:
    settings = ("user.name=benchmark", "user.email=benchmark@example.com", "commit.gpgsign=false", "gc.auto=0")
    subprocess.run(["git", *(word for one in settings for word in ("-c", one)), *arguments], cwd=folder, check=True)


def write_unrelated(folder: Path, count: int, *, only_python: bool = False) -> None:
    """YAML, JSON, TypeScript and Python of about 2 KB a file, 25 files to a folder, under a usual .gitignore."""
    chance = random.Random(0)
    writers = ((".yaml", _manifest), (".json", _data), (".ts", _module), (".py", _script))
    for number in range(count):
        own = folder / f"package{number // 500}" / f"part{number // 25}"
        own.mkdir(parents=True, exist_ok=True)
        suffix, write = writers[-1 if only_python else number % len(writers)]
        (own / f"{chance.choice(_WORDS)}{number}{suffix}").write_text(write(chance), encoding="utf-8")
    ignored = ["node_modules/", "dist/", "build/", "coverage/", ".env", "*.log", "*.pyc", ".cache/", ".idea/", "*.tmp"]
    (folder / ".gitignore").write_text("\n".join(ignored) + "\n", encoding="utf-8")


def _phrase(chance: random.Random, words: int = 4) -> str:
    return " ".join(chance.choices(_WORDS, k=words))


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


def _script(chance: random.Random) -> str:
    functions = (
        f'def {chance.choice(_WORDS)}{number}(key: str) -> Row:\n    return find(key=key, name="{_phrase(chance)}")\n'
        for number in range(20)
    )
    return "from store import Row, find\n\n\n" + "\n\n".join(functions)
