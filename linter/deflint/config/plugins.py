"""Import the plug-ins that a settings file names. This is the only place where a project's code runs."""

from __future__ import annotations

import contextlib
import hashlib
import importlib
import os
import re
import sys
import traceback
from collections.abc import Iterator, Sequence
from types import ModuleType

from deflint.base.paths import shown_path
from deflint.base.source import Source
from deflint.base.values import quote
from deflint.config.catalog import ENGINE_PREFIX, Catalog, built_in_dialects, families
from deflint.config.refusal import refuse
from deflint.config.shape import settings_schema
from deflint.model.dialect import Definition, Dialect
from deflint.model.findings import Level
from deflint.model.nodes import Node
from deflint.model.parts import Part
from deflint.model.problems import Problem
from deflint.model.rules import Rule, rules_in
from deflint.model.tree import lone_file

_RESERVED_PREFIXES = (ENGINE_PREFIX, "team")


class _UnfitError(Exception):
    """The message completes "the plug-in NAME ..."."""


def load_plugins(names: Sequence[Node]) -> tuple[list[Dialect], list[Rule], list[str]]:
    """Each module's `DIALECT`, the rules at its top level, and notices about the rule ids that they take over."""
    dialects: list[Dialect] = []
    rules: list[Rule] = []
    loaded: set[ModuleType] = set()
    for name in names:
        folder = os.path.dirname(name.file.path)
        try:
            with contextlib.redirect_stdout(sys.stderr):  # Standard output is for the report.
                module = _import(folder, name.text or "", name.file.project.source)
                if module not in loaded:  # A file may name one that its base has named.
                    loaded.add(module)
                    _add(module, dialects, rules)
        except _UnfitError as error:
            refuse([Problem(name, f"the plug-in {name.shown} {error}")])
        except (Exception, SystemExit) as error:
            refuse([Problem(name, f"the plug-in {name.shown} cannot be loaded: {_describe(error, folder)}")])
    # A new rule of ours must not stop a project whose plug-in had the id first.
    shared = (rule.id for rule in rules if Catalog().find(rule.id))
    return dialects, rules, [f"a plug-in defines {quote(name)}, so deflint's own is off" for name in shared]


def _describe(error: BaseException, folder: str) -> str:
    """The error, with the last line of the project's own code that it passed through."""
    frames = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    message = str(error)
    if isinstance(error, SyntaxError) and error.filename:
        frames, message = [(error.filename, error.lineno)], error.msg
    ours = os.path.dirname(os.path.dirname(__file__))
    own = [f"{shown_path(path)}:{line}: " for path, line in frames if path.startswith(folder) and ours not in path]
    return f"{''.join(own[-1:])}{type(error).__name__}: {message}"


def _add(module: ModuleType, dialects: list[Dialect], rules: list[Rule]) -> None:
    found = rules_in(module)
    if hasattr(module, "DIALECT"):
        _verify_dialect(module.DIALECT, dialects)
        # Its rules need not be at the top level, nor have its name as their prefix.
        found = list({rule.id: rule for rule in (*found, *module.DIALECT.rules())}.values())
        dialects.append(module.DIALECT)
    elif not found:
        raise _UnfitError("defines no rule and no DIALECT")
    for rule in found:
        _verify_rule(rule, rules)
    rules += found


def _verify_dialect(dialect: object, earlier: Sequence[Dialect]) -> None:
    if not isinstance(dialect, Dialect):
        raise _UnfitError("must set DIALECT to an instance of a Dialect subclass")
    for attribute, kind in (("name", str), ("title", str), ("suffixes", tuple), ("kinds", tuple)):
        if not isinstance(value := getattr(dialect, attribute, None), kind) or not value:
            raise _UnfitError(f"must give its dialect a {'string' if kind is str else 'tuple'} as {quote(attribute)}")
    if not re.fullmatch(r"[\w-]+", dialect.name):
        raise _UnfitError(f"must name its dialect with letters, digits and hyphens, not {quote(dialect.name)}")
    # A dialect's name is the prefix of its rules, and a key of the settings or of an override.
    keys = settings_schema([*built_in_dialects(), *earlier])["properties"]
    if dialect.name in (*keys, "paths", "dialect", *families(), *_RESERVED_PREFIXES):
        raise _UnfitError(f"defines the dialect {quote(dialect.name)}, but that name is taken; rename the dialect")


def _verify_rule(rule: Rule, earlier: Sequence[Rule]) -> None:
    if not re.fullmatch(r"[\w-]+/[\w-]+", rule.id):
        raise _UnfitError(f'has a rule id that is not of the form "prefix/name": {quote(rule.id)}')
    if rule.id.partition("/")[0] in _RESERVED_PREFIXES:
        raise _UnfitError(f"defines {quote(rule.id)}, but that prefix is reserved")
    if any(other.id == rule.id for other in earlier):
        raise _UnfitError(f"defines {quote(rule.id)}, which already exists")
    if not isinstance(rule.level, Level):
        raise _UnfitError(f"must give {quote(rule.id)} the level ERROR, WARNING or NOTE from deflint.api")
    if not (isinstance(rule.on, type) and issubclass(rule.on, Definition | Part)):
        raise _UnfitError(f'must give {quote(rule.id)} Definition or Part, or a subclass of one, as "on"')


def _import(folder: str, name: str, source: Source) -> ModuleType:
    relative = name.removesuffix(".py") if name.endswith(".py") else name.replace(".", os.sep)
    stem = os.path.normpath(os.path.join(folder, relative))
    _ = lone_file(f"{stem}.py", source).text  # A source that watches for changes must hear of it.
    if os.path.isfile(f"{stem}.py") and (name.endswith(".py") or "." not in name):
        with _importable([os.path.dirname(stem), folder]):
            return _run_file(f"{stem}.py")
    if name.endswith(".py"):
        raise _UnfitError("does not exist; its path starts from the folder of this file")
    with _importable([folder]):
        module = importlib.import_module(name)
    # Python holds one module of a name. Checking with another project's rules would be worse than stopping.
    is_local = os.path.isfile(f"{stem}.py") or os.path.isfile(os.path.join(stem, "__init__.py"))
    if is_local and not (module.__file__ or "").startswith(stem):
        raise _UnfitError(f"is hidden by another module of that name, {module.__file__}; rename it")
    return module


@contextlib.contextmanager
def _importable(folders: Sequence[str]) -> Iterator[None]:
    added = [folder for folder in dict.fromkeys(folders) if folder not in sys.path]
    sys.path += added  # Last, so that the project's files shadow nothing.
    importlib.invalidate_caches()
    try:
        yield
    finally:
        sys.path[:] = [entry for entry in sys.path if entry not in added]


def _run_file(path: str) -> ModuleType:
    with open(path, "rb") as stream:
        code = stream.read()
    # Named after its content, so that two projects' files do not clash and an edited one is run again.
    module_name = "deflint_plugin_" + hashlib.sha256(os.fsencode(path) + code).hexdigest()[:12]
    if module_name not in sys.modules:
        module = sys.modules[module_name] = ModuleType(module_name)
        module.__file__ = path
        try:
            exec(compile(code, path, "exec", dont_inherit=True), vars(module))
        except BaseException:
            del sys.modules[module_name]
            raise
    return sys.modules[module_name]
