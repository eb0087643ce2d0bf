"""The first look at a file, which turns most away without parsing them."""

from __future__ import annotations

from collections.abc import Sequence

from deflint.api import File

SPEC = "@objectstack/spec"
TYPESCRIPT_SUFFIXES = (".ts", ".mts", ".cts")
LOCKS = ("npm-shrinkwrap.json", "package-lock.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock")
WORKSPACE = "pnpm-workspace.yaml"
KINDS = ("agent", "skill", "tool")
_TELLING_WORDS = (
    *("Agent", "Skill", "Tool", "defineStack", "ObjectStackDefinition"),
    *("AIModelConfig", "StructuredOutput", "TransformPipelineStep"),
)
_CLUES = (SPEC, "instructions", "role", "tools", "parameters", *(f".{kind}." for kind in KINDS))
"""`may_be_ours` is true only of a file with one of these in its name or text."""


def files_below(folder: File) -> Sequence[File]:
    return folder.project.search("objectstack", below=folder, holding=_CLUES)


def may_be_ours(file: File) -> bool:
    return _may_be_source(file) if file.name.endswith(TYPESCRIPT_SUFFIXES) else _may_be_data(file)


def _may_be_source(file: File) -> bool:
    text = file.text
    if SPEC in text:
        is_likely = named_kind(file) is not None or any(word in text for word in _TELLING_WORDS)
    else:
        is_likely = named_kind(file) is not None and "export" in text and file.parent.derive(is_in_project)
    return is_likely and ".d." not in file.name


def _may_be_data(file: File) -> bool:
    text = file.text
    if "instructions" in text:
        is_likely = "label" in text or "role" in text
    else:
        is_likely = "label" in text and ("role" in text or "tools" in text or "parameters" in text)
    return is_likely or named_kind(file) is not None


def may_set_version(file: File) -> bool:
    is_read = file.name in ("package.json", WORKSPACE, *LOCKS)
    return is_read and (SPEC in file.text or '"@objectstack/' in file.parent.join("package.json").text)


def named_kind(file: File) -> str | None:
    """The kind in a name such as `desk.agent.ts`."""
    pieces = file.name.rsplit(".", 2)
    return pieces[1] if len(pieces) == 3 and pieces[1] in KINDS else None


def has_config(folder: File) -> bool:
    return any(folder.join(f"objectstack.config.{end}").is_file for end in ("ts", "mts", "cts", "js", "mjs", "cjs"))


def is_in_project(folder: File) -> bool:
    """Whether the folder or one above it has an ObjectStack config or dependency."""
    return any(above.derive(_is_project_root) for above in (folder, *folder.ancestors()))


def _is_project_root(folder: File) -> bool:
    return '"@objectstack/' in folder.join("package.json").text or has_config(folder)
