"""The options that several commands share, gathered into one `Options`."""

from __future__ import annotations

import functools
import os
from collections.abc import Callable
from typing import Any, TypeVar

import click

from deflint.base.errors import UsageError
from deflint.base.globs import is_valid_glob
from deflint.base.source import Disk
from deflint.base.values import quote
from deflint.cli.console import output_options, remark
from deflint.config import Options, Settings
from deflint.config.catalog import built_in_dialects
from deflint.config.finder import SettingsFinder
from deflint.engine.run import verify_options
from deflint.engine.scope import open_projects
from deflint.model.files import File

T = TypeVar("T")
Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

_SETTINGS: list[Decorator] = [
    click.option("--config", metavar="FILE", help="Use this settings file instead of the nearest one."),
    click.option("--plugins/--no-plugins", default=None, help="Run the plug-ins that the settings name, or do not."),
    output_options,
]
_TARGET: Decorator = click.option(
    "--target",
    "targets",
    metavar="DIALECT=VERSION",
    multiple=True,
    help="Check against this framework version.",
)
_SELECTION: list[Decorator] = [
    click.option("--select", metavar="RULE", multiple=True, help="Run only these rules: ids, prefixes or */name."),
    click.option("--ignore", metavar="RULE", multiple=True, help="Leave these rules out."),
]
_FILES: list[Decorator] = [
    click.option("--dialect", metavar="NAME", help="Read named files as this dialect; search folders for it alone."),
    click.option("--exclude", metavar="PATTERN", multiple=True, help="Skip these, in place of the settings' exclude."),
    click.option("--extend-exclude", metavar="PATTERN", multiple=True, help="Skip these as well."),
    click.option("--force-exclude", is_flag=True, help="Apply the excludes to named files too."),
    click.option("--jobs", metavar="N", type=click.IntRange(0), default=0, help="Use at most N processes."),
]


def config_options(command: Callable[..., T]) -> Callable[..., T]:
    """Add the options that choose the settings. The command receives `options`."""
    return _gather(command, _SETTINGS)


def settings_options(command: Callable[..., T]) -> Callable[..., T]:
    """As `config_options`, and also those that say how files are read."""
    return _gather(command, [*_SETTINGS, _TARGET, *_dialect_flags()])


def file_options(command: Callable[..., T]) -> Callable[..., T]:
    """As `settings_options`, and also those that select files."""
    return _gather(command, [*_FILES, *_SETTINGS, _TARGET, *_dialect_flags()])


def check_options(command: Callable[..., T]) -> Callable[..., T]:
    """As `settings_options`, and also those that select rules and files. Plug-ins then need a yes or a no."""
    return _gather(command, [*_SELECTION, *_FILES, *_SETTINGS, _TARGET, *_dialect_flags()], gives_verdict=True)


def _dialect_flags() -> list[Decorator]:
    return [
        click.option(f"--{flag.name}", metavar=flag.metavar, help=flag.help, is_flag=False, flag_value=flag.bare_value)
        for dialect in built_in_dialects()
        for flag in dialect.flags
    ]


def _gather(command: Callable[..., T], decorators: list[Decorator], *, gives_verdict: bool = False) -> Callable[..., T]:
    @functools.wraps(command)
    def with_options(**values: Any) -> T:
        options = Options(
            select=_selectors(values.pop("select", ())),
            ignore=_selectors(values.pop("ignore", ())),
            dialect=values.pop("dialect", None),
            dialect_options=_dialect_options(values),
            config=values.pop("config"),
            exclude=_patterns(excluded) if (excluded := values.pop("exclude", ())) else None,
            extend_exclude=_patterns(values.pop("extend_exclude", ())),
            force_exclude=values.pop("force_exclude", False),
            plugins=values.pop("plugins") if gives_verdict else bool(values.pop("plugins")),
            jobs=values.pop("jobs", 1),
        )
        return command(options=options, **values)

    decorated: Callable[..., T] = with_options
    for decorator in reversed(decorators):
        decorated = decorator(decorated)
    return decorated


def _selectors(values: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(part.strip() for value in values for part in value.split(",") if part.strip())


def _patterns(values: tuple[str, ...]) -> tuple[str, ...]:
    """One with a folder in it starts from the working directory, and is made absolute. A bare name stays."""
    patterns = _selectors(values)
    for pattern in patterns:
        if not is_valid_glob(pattern):
            raise UsageError(f"{quote(pattern)} is not a valid path pattern")
    return tuple(os.path.realpath(one) if os.path.dirname(one.rstrip("/")) else one for one in patterns)


def _dialect_options(values: dict[str, Any]) -> dict[str, dict[str, object]]:
    found: dict[str, dict[str, object]] = {}
    for target in values.pop("targets", ()):
        name, _, version = target.partition("=")
        if not name or not version:
            raise UsageError(f"--target takes DIALECT=VERSION, not {quote(target)}")
        found.setdefault(name, {})["target"] = version
    for dialect in built_in_dialects():
        for flag in dialect.flags:
            if (value := values.pop(flag.name.replace("-", "_"), None)) is not None:
                found.setdefault(dialect.name, {})[flag.name] = value
    return found


def current_settings(options: Options) -> Settings:
    """Those of the working directory."""
    settings = SettingsFinder(options).for_folder(os.path.realpath(os.curdir))
    for notice in settings.notices:
        remark(notice)
    return settings


def open_file(path: str, options: Options) -> File:
    """A file that was named on the command line, within its project. Raises UsageError."""
    ((project, (file,)),) = open_projects([path], options, Disk()).items()
    if not file.is_file:
        raise UsageError(f"{path}: not a file inside the project")
    verify_options([project.settings_for(file)])
    return file
