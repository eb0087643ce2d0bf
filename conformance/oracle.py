"""Ask a framework's loader about a project. Its answers are kept, so a second run costs only deflint's time."""

import json
import subprocess
from contextlib import suppress
from pathlib import Path
from typing import Self

from conformance.environment import install, oracle_command, oracle_variables
from conformance.framework import CACHE, Framework, SetupError, digest
from conformance.variants import Variant


class Oracle:
    def __init__(self, framework: Framework, environment: Path | None, home: Path, fresh: bool) -> None:
        self._framework, self._environment, self._home = framework, environment, home
        self._process: subprocess.Popen[str] | None = None
        script = framework.oracle.read_text(encoding="utf-8")
        self._version = digest(script, *framework.packages, json.dumps(framework.environment))
        self._log = CACHE / f"{framework.name}.log"
        self._store = CACHE / f"{framework.name}.json"
        is_kept = self._store.exists() and not fresh
        self._known: dict[str, str | None] = json.loads(self._store.read_bytes()) if is_kept else {}

    def __enter__(self) -> Self:
        CACHE.mkdir(parents=True, exist_ok=True)
        return self

    def __exit__(self, *_: object) -> None:
        if self._process:
            with self._process:
                self._process.kill()
            partial = self._store.with_suffix(".partial")
            partial.write_text(json.dumps(self._known), encoding="utf-8")
            partial.replace(self._store)

    def refusal(self, variant: Variant, folder: Path) -> str | None:
        """Why the loader refuses the variant, which is written in `folder`. None if it loads."""
        key = digest(self._version, variant.seed.digest, variant.file, variant.text)
        if key not in self._known:
            answer = self._ask(folder)
            self._known[key] = None if answer is None else " ".join(answer.replace(str(folder), ".").split())[:400]
        return self._known[key]

    def _ask(self, folder: Path) -> str | None:
        process = self._process = self._process or self._start()
        assert process.stdin
        assert process.stdout
        try:
            print(json.dumps(str(folder)), file=process.stdin, flush=True)
            answer: str | None = json.loads(process.stdout.readline())
        except (OSError, ValueError) as error:
            with suppress(subprocess.TimeoutExpired):
                process.wait(10)  # Its pipes close before it says why.
            last_words = self._log.read_text(encoding="utf-8", errors="replace")[-2000:]
            raise SetupError(f"the oracle of {self._framework.name} stopped:\n{last_words}") from error
        return answer

    def _start(self) -> subprocess.Popen[str]:
        command = oracle_command(self._framework, self._environment or install(self._framework))
        variables = oracle_variables(self._framework, self._home)
        pipe = subprocess.PIPE
        with self._log.open("wb") as log:
            try:
                return subprocess.Popen(
                    command, stdin=pipe, stdout=pipe, stderr=log, cwd=self._home, env=variables, encoding="utf-8"
                )
            except OSError as error:
                raise SetupError(f"cannot start {command[0]}: {error.strerror}") from error
