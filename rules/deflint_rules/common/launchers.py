"""What a command starts, once its launcher (npx, uvx, docker, a shell, an interpreter) is seen through."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from deflint.api import Command, Node

Kind = Literal["npm", "pypi", "image", "program"]


class Started(NamedTuple):
    kind: Kind
    """`program` is whatever no registry gives: an executable, a script, a module, a folder or a URL."""
    name: str | None
    """Without its version. None if it is known only at run time."""
    version: str
    """A version, range, tag or digest as written. Empty if there is none."""
    node: Node
    launcher: str = ""
    """Such as `npx`, `pnpm dlx` or `python`. Empty if the command is itself what is started."""
    options: frozenset[str] = frozenset()
    """The launcher's own options, without their values."""
    is_extra: bool = False
    """Whether it is only installed alongside, as by `uvx --with`."""

    @property
    def with_version(self) -> str:
        return f"{self.name}@{self.version}" if self.version else self.name or ""


class _Word(NamedTuple):
    text: str
    node: Node
    is_known: bool = True


class _Launcher(NamedTuple):
    kind: Kind
    valued: str = ""
    """The options whose value is the next word."""
    naming: str = ""
    """The options whose value is what is started, in place of the first operand."""
    adding: str = ""
    runs_command: bool = False
    """Whether its operands are a command line of their own."""


_NPX = _Launcher("npm", "-c --call --registry --cache --prefix --userconfig --loglevel -w --workspace", "-p --package")
_UV_VALUED = (
    "-p --python -i --index --index-url --default-index --extra-index-url --index-strategy -f --find-links -c"
    " --constraints --overrides --with-requirements --env-file --directory --project --cache-dir --config-file"
    " --exclude-newer --prerelease --resolution --refresh-package --reinstall-package -P --upgrade-package --color"
    " --link-mode --python-preference --allow-insecure-host --keyring-provider --extra --group --package"
)
_UVX = _Launcher("pypi", _UV_VALUED, "--from", "-w --with --with-editable")
_DOCKER = _Launcher("image")
_DOCKER_SWITCH = (
    r"-[ditPq]+|--(rm|init|interactive|tty|detach|privileged|read-only|quiet|publish-all|no-healthcheck|sig-proxy"
    r"|oom-kill-disable|disable-content-trust|use-api-socket|replace)|-[^-]..+"
)
_LAUNCHERS = {
    **dict.fromkeys(("npx", "bunx", "pnpx", "npm exec", "npm x", "bun x", "pnpm dlx", "yarn dlx"), _NPX),
    **dict.fromkeys(("uvx", "uv tool run"), _UVX),
    **dict.fromkeys(("docker run", "docker container run", "podman run"), _DOCKER),
    "pipx run": _Launcher("pypi", "--python -i --index-url --pip-args", "--spec"),
    "uv run": _Launcher("program", _UV_VALUED, "-m --module", _UVX.adding, runs_command=True),
    "poetry run": _Launcher("program", runs_command=True),
    "env": _Launcher("program", "-u --unset -C --chdir", runs_command=True),
    "python": _Launcher("program", "-W -X", "-m"),
    "node": _Launcher("program", "-r --require --import --loader --env-file"),
    "deno run": _Launcher("program", "-c --config --import-map"),
}
_SHELLS = ("sh", "bash", "zsh", "cmd", "powershell", "pwsh")
_NOT_IN_A_REGISTRY = r"[./~\\]|[A-Za-z]:[\\/]|(git\+\w+|git|https?|file|github|gitlab):|.*\.(tgz|whl|py|[cm]?[jt]s)$"
_VERSIONED = {
    "npm": r"(.[^@]*)@?(.*)",
    "pypi": r"(.[^\[@=<>~! ]*)(?:\[.*?\])? *(?:@|==)? *(.*)",
    "image": r"(.+?)(?:[:@]([^/]*))?",
}
_DEEPEST = 5


def command_in(server: Node) -> Command:
    """The command in the keys `command` and `args`. A list known only at run time is one unknown argument."""
    arguments = server["args"]
    return Command(server["command"], args=[arguments] if arguments.is_unknown else arguments.items())


def started_by(command: Command) -> list[Started]:
    """Nearly always one thing. A launcher may install several packages, and a shell run several commands."""
    if not (command.node.text or command.node.is_unknown):
        return []
    first, *rest = map(_word, (command.node, *command.args))
    is_line = " " in first.text and (not rest or _is_launcher(first.text.split(" ")[0]))
    return list(_read_line(first, rest, 0) if is_line else _read([first, *rest], 0))


def _word(node: Node) -> _Word:
    text = str(getattr(node.value, "text", node.value))
    return _Word(text, node, not node.is_unknown and "${" not in text and "{{" not in text)


def _program(text: str) -> str:
    name = re.sub(r"\.(exe|cmd|bat)$", "", re.split(r"[\\/]", text)[-1].lower())
    return "python" if re.fullmatch(r"python[\d.]*|py", name) else name


def _is_launcher(text: str) -> bool:
    return _program(text) in (*_SHELLS, *(name.split()[0] for name in _LAUNCHERS))


def _read_line(line: _Word, rest: Sequence[_Word], depth: int) -> Iterator[Started]:
    """A command line in one string. `rest` goes to its last command."""
    lexer = shlex.shlex(line.text.replace("\\", "/"), posix=True, punctuation_chars=";&|")
    lexer.whitespace_split, lexer.commenters = True, ""
    try:
        texts = list(lexer)
    except ValueError:
        texts = line.text.split()
    commands: list[list[_Word]] = [[]]
    for text in texts:
        if text.strip(";&|"):
            commands[-1].append(_Word(text, line.node, line.is_known and "$" not in text))
        else:
            commands.append([])
    commands[-1] += rest
    for words in commands:
        if words and words[0].text not in ("cd", "export", "source", ".", "set"):
            yield from _read(words[words[0].text == "exec" :], depth + 1)


def _read(words: Sequence[_Word], depth: int) -> Iterator[Started]:
    words = words[next((n for n, word in enumerate(words) if not re.match(r"\w+=", word.text)), len(words)) :]
    if not words:
        return
    first, rest = words[0], words[1:]
    name = _program(first.text) if depth < _DEEPEST else ""
    if name in _SHELLS:
        for index, word in enumerate(rest[:-1]):
            if re.fullmatch(r"(?i)-l?c|/c|-command", word.text):
                yield from _read_line(rest[index + 1], rest[index + 2 :], depth)
                return
    for spelt, launcher in _LAUNCHERS.items():
        program, *subcommands = spelt.split()
        if program == name and subcommands and rest and not rest[0].is_known:
            yield _started("program", rest[0])
            return
        if program == name and (operands := _after(subcommands, rest, launcher)) is not None:
            yield from list(_launched(spelt, launcher, operands, depth)) or [_started("program", first)]
            return
    yield _started("program", first)


def _after(subcommands: Sequence[str], words: Sequence[_Word], launcher: _Launcher) -> Sequence[_Word] | None:
    """The words without the subcommands, which options may precede. None if the subcommands are others."""
    before: list[_Word] = []
    for subcommand in subcommands:
        while words and words[0].text.startswith("-"):
            count = 1 + _takes_value(launcher, words[0].text)
            before, words = [*before, *words[:count]], words[count:]
        if not words or words[0].text != subcommand:
            return None
        words = words[1:]
    return [*before, *words]


def _takes_value(launcher: _Launcher, option: str) -> bool:
    if launcher is _DOCKER:  # Nearly all of its hundred options do.
        return "=" not in option and option != "--" and not re.fullmatch(_DOCKER_SWITCH, option)
    return option in f"{launcher.valued} {launcher.naming} {launcher.adding}".split()


def _launched(spelt: str, launcher: _Launcher, words: Sequence[_Word], depth: int) -> Iterator[Started]:
    given: list[tuple[str, _Word]] = []
    index = 0
    while index < len(words) and (word := words[index]).text.startswith("-"):
        option, _, value = word.text.partition("=")
        is_apart = _takes_value(launcher, word.text) and index + 1 < len(words)
        given.append((option, words[index + 1] if is_apart else word._replace(text=value)))
        index += 1 + is_apart
    options = frozenset(option for option, _ in given)
    named = [word for option, word in given if option in launcher.naming.split()]
    if launcher.runs_command and not named:
        yield from _read(words[index:], depth + 1)
    else:
        for word in named or words[index : index + 1]:
            yield _started(launcher.kind, word)._replace(launcher=spelt, options=options)
    for word in (word for option, word in given if option in launcher.adding.split()):
        yield _started("pypi", word)._replace(launcher=spelt, options=options, is_extra=True)


def _started(kind: Kind, word: _Word) -> Started:
    text = word.text.strip()
    if not word.is_known:
        # A variable may stand for the version alone.
        found = re.fullmatch(r"(@?[\w./-]+)(?:@|==|:)(\$[^/]*)", text) if kind != "program" else None
        return Started(kind, found[1], found[2], word.node) if found else Started(kind, None, "", word.node)
    if kind != "image" and (alias := re.fullmatch(r"(?:.+@)?(?:npm|jsr):(.+)", text)):
        kind, text = "npm", alias[1]
    if kind == "program" or re.match(_NOT_IN_A_REGISTRY, text) or not (found := re.fullmatch(_VERSIONED[kind], text)):
        return Started("program", text, "", word.node)
    if "://" in (version := found[2] or ""):  # The name is then only a label for what the URL gives.
        return Started("program", version, "", word.node)
    return Started(kind, found[1], version, word.node)
