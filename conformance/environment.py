"""Install a pinned framework apart from everything else, and say how to start its oracle there."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from conformance.framework import CACHE, HERE, Framework, SetupError, digest

NO_TELEMETRY = {
    "ANONYMIZED_TELEMETRY": "False",
    "CREWAI_DISABLE_TELEMETRY": "true",
    "CREWAI_TRACING_ENABLED": "false",
    "DEEPEVAL_TELEMETRY_OPT_OUT": "YES",
    "DO_NOT_TRACK": "1",
    "HF_HUB_OFFLINE": "1",
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "OTEL_SDK_DISABLED": "true",
}


def install(framework: Framework) -> Path:
    """The framework's own environment, made on first use. This is the only step that needs a network."""
    folder = CACHE / f"{framework.name.removesuffix('-python')}-{digest(*framework.packages)[:8]}"
    stamp = folder / "installed"
    if not stamp.exists():
        print(f"Installing {' '.join(framework.packages)} in {folder} ...", file=sys.stderr)
        if framework.installer == "pip":
            uv = shutil.which("uv")  # With hundreds of dependencies, it saves minutes.
            _make_venv(framework, folder, with_pip=not uv)
            python = _python(folder)
            command = [uv, "pip", "install", "-q", "--python", python] if uv else [python, "-m", "pip", "install", "-q"]
        else:
            folder.mkdir(parents=True, exist_ok=True)
            command = [program("npm"), "install", "--prefix", str(folder), "--save-exact", "--ignore-scripts"]
            command += ["--no-audit", "--no-fund"]
        if subprocess.call([*command, *framework.packages], stdout=sys.stderr):
            raise SetupError(f"could not install {' '.join(framework.packages)}")
        stamp.touch()
    return folder


def _make_venv(framework: Framework, folder: Path, *, with_pip: bool) -> None:
    is_ours = framework.python in ("", f"{sys.version_info.major}.{sys.version_info.minor}")
    python = sys.executable if is_ours else program(f"python{framework.python}")
    options = ["--clear"] if with_pip else ["--clear", "--without-pip"]
    if subprocess.call([python, "-m", "venv", *options, str(folder)], stdout=sys.stderr):
        raise SetupError(f"{python} could not make an environment for {framework.name}")


def oracle_command(framework: Framework, environment: Path, script: Path | None = None) -> list[str]:
    if framework.installer == "pip":
        start = [_python(environment), "-I", "-B", str(HERE / "serve.py")]
    else:
        start = [program("node"), str(HERE / "serve.mjs"), str(environment)]
    return [*start, str(script or framework.oracle), *framework.packages]


def oracle_variables(framework: Framework, home: Path) -> dict[str, str]:
    """Next to nothing of the caller's, so that no key, proxy or user setting reaches a framework."""
    kept = {name: os.environ[name] for name in ("PATH", "SYSTEMROOT", "LD_LIBRARY_PATH") if name in os.environ}
    return {**kept, "HOME": str(home), "USERPROFILE": str(home), **NO_TELEMETRY, **framework.environment}


def _python(environment: Path) -> str:
    return str(environment / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))


def program(name: str) -> str:
    if path := shutil.which(name):
        return path
    raise SetupError(f"{name} is not on the PATH")
