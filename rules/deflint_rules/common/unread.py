"""The agent frameworks whose use in a file deflint sees, but cannot check."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator

from deflint.api import Dialect, File
from deflint_rules.common.dialect import BuiltIn, WithPython, words_in_imports

_FRAMEWORKS = {
    **dict.fromkeys(("autogen", "autogen_agentchat", "autogen_core", "autogen_ext"), "AutoGen"),
    "llama_index": "LlamaIndex",
    "smolagents": "smolagents",
    "semantic_kernel": "Semantic Kernel",
    "agent_framework": "Microsoft Agent Framework",
    "haystack": "Haystack",
}
_FOR_DJANGO = r"haystack\.(indexes|query|forms|views|generic_views|signals|backends|models|connections|inputs|fields)\b"
"""django-haystack, a search library, has the same name."""


def frameworks_in(file: File, dialects: Collection[Dialect]) -> list[str]:
    """The titles of the frameworks that a Python file or a notebook imports, and that are not checked there."""
    titles, words = _FRAMEWORKS, words_in_imports(file) if file.suffix == ".py" else None
    if words is None or ("importlib" in words and not file.project.dialect_of(file)):
        read = (dialect for dialect in dialects if isinstance(dialect, WithPython))
        titles = titles | {module: dialect.title for dialect in read for module in dialect.modules}
    elif words.isdisjoint(titles):
        return []
    if not all(isinstance(dialect, BuiltIn) for dialect in file.project.dialects_of(file)):  # A plug-in reads it.
        return []
    return sorted({titles[module] for module in _installed_imports(file, titles)})


def _installed_imports(file: File, modules: Collection[str]) -> Iterator[str]:
    from deflint_rules.common.python.imports import imports_written_in, likely_roots, modules_named

    names = imports_written_in(_code_of(file.text) if file.suffix == ".ipynb" else file.text)
    names += re.findall(r"""\bimport_module\(\s*["']([\w.]+)""", file.text) if "importlib" in names else ()
    if not any(re.match(_FOR_DJANGO, name) for name in names):
        for module in modules:
            if any(f"{name}.".startswith(f"{module}.") for name in names):
                own = modules_named(module, file, likely_roots(file))
                if not any(each.is_file and each is not file for each in own):
                    yield module


def _code_of(notebook: str) -> str:
    """The lines of a notebook's strings. It is not parsed: its outputs can be huge, and are cut off at the limit."""
    return re.sub(r'\\r|\\n|"', "\n", notebook)
