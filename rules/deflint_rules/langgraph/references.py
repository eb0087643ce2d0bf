"""What a config refers to: the file and the name of each `where:name`, and plain paths."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from deflint.api import Definition, Reference, Referent
from deflint_rules.common.python.navigation import modules_from, referents_of
from deflint_rules.common.referring import paths_from, to_path
from deflint_rules.langgraph.analysis.references import CodeName
from deflint_rules.langgraph.data import vendor
from deflint_rules.langgraph.definitions.config import Config


def references(config: Definition) -> Iterator[Reference]:
    if not isinstance(config, Config):
        return
    app, root = config.app, config.node
    for code in app.references:
        suffixes = (".py", *vendor.JS_SUFFIXES) if app.has_python else vendor.JS_SUFFIXES
        module = [Referent(code.file)] if code.file else []
        yield Reference(code.node.within(*code.where_span), _named(code) or module, partial(_files, code, suffixes))
        if code.name:
            yield Reference(code.node.within(*code.name_span), _named(code), partial(_names, code))
    for item, _ in app.local_dependencies:
        folders = partial(paths_from, [app.folder], _dotted(item.text or ""), "folder")
        yield to_path(item, [app.folder], "folder")._replace(choices=folders)
    yield to_path(root["source"]["root"], [app.folder], "folder")
    yield from (to_path(node, [app.folder]) for node in (root["env"], root["pip_config_file"], *root["ui"].entries()))


def _named(code: CodeName) -> list[Referent]:
    if code.symbol:
        return referents_of(code.symbol)
    return [Referent(code.lookup.place)] if code.lookup and code.lookup.place else []


def _dotted(path: str) -> str:
    """A bare name would be read as a module or a package."""
    return path if "/" in path else "./"


def _files(code: CodeName, suffixes: tuple[str, ...]) -> dict[str, str]:
    paths = paths_from([code.folder], _dotted(code.where), "file", suffixes)
    return paths if code.is_js or "/" in code.where else paths | modules_from(code.roots, code.where)


def _names(code: CodeName) -> dict[str, str]:
    return dict.fromkeys(code.fitting_names, code.slot.kind) | {
        name: "" for name in code.possible_names if name not in code.fitting_names and not name.startswith("_")
    }
