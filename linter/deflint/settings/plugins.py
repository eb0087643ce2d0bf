"""Import the plug-ins that a settings file names. This is the only place where a project's code runs."""

from __future__ import annotations

import hashlib
import importlib
import os
import re
import sys
from types import ModuleType

from deflint.catalog import ENGINE_PREFIX, Catalog
from deflint.dialect import Dialect
from deflint.nodes import Node
from deflint.problems import Problem
from deflint.rules import Rule, rules_in
from deflint.settings.loading import refuse


def load_plugins(folder: str, names: Node) -> tuple[list[Dialect], list[Rule]]:
    """Each module's `DIALECT`, and the rules at its top level."""
    dialects: list[Dialect] = []
    rules: list[Rule] = []
    for name in names.items():
        try:
            module = _import(folder, name.text or "")
            fault = _add(module, dialects, rules)
        except (Exception, SystemExit) as error:
            fault = f"cannot be loaded: {type(error).__name__}: {error}"
        if fault:
            refuse([Problem(name, f"the plug-in {name.shown} {fault}")])
    return dialects, rules


def _add(module: ModuleType, dialects: list[Dialect], rules: list[Rule]) -> str | None:
    catalog, found = Catalog(dialects, rules), rules_in(module)
    dialect = getattr(module, "DIALECT", None)
    if not found and not isinstance(dialect, Dialect):
        return "defines no rule and no DIALECT"
    for rule in found:
        if not re.fullmatch(r"[\w-]+/[\w-]+", rule.id):
            return f'has a rule id that is not of the form "prefix/name": {rule.id}'
        if catalog.find(rule.id):
            return f"defines {rule.id}, which already exists"
    if isinstance(dialect, Dialect):
        if dialect.name in (*catalog.dialects, ENGINE_PREFIX, "team"):
            return f"defines the dialect {dialect.name}, which already exists"
        dialects.append(dialect)
    rules += found
    return None


def _import(folder: str, name: str) -> ModuleType:
    relative = name if name.endswith(".py") else name.replace(".", os.sep) + ".py"
    path = os.path.join(folder, relative)
    if not name.endswith(".py") and not os.path.isfile(path):
        sys.path.append(folder)  # Last, so that the project's files shadow nothing.
        try:
            return importlib.import_module(name)
        finally:
            sys.path.remove(folder)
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
