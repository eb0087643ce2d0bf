"""What the files in which a Python project lists its packages say: manifests, lists of requirements and locks."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from deflint.api import TOML, File, Json, Node, Yaml

_LOCK = r"(uv|poetry|pdm|Pipfile)\.lock|pylock(\.[^.]+)?\.toml"
_LIST = r".*requirements.*\.(txt|in|lock)"
_MAIN_LIST = r"(requirements([-_.](lock|frozen|prod\w*))?|base|prod\w*)\.\w+"
_INCLUDE = r"\s*(?:-([rc])|--(r)equirement|--(c)onstraint)[\s=]*(\S+)"
_PEP_508 = r"\s*([A-Za-z0-9][\w.-]*+)\s*(?:\[([^\]]*)\])?([^;]*)(;?)"
MANIFESTS = ("pyproject.toml", "Pipfile", "setup.py", "setup.cfg")
_OTHERS = ("environment.yml", "environment.yaml", "uv.toml")
_JSON, _YAML = Json(), Yaml("1.1")


class Requirement(NamedTuple):
    name: str
    """In lower case, with hyphens."""
    extras: frozenset[str]
    ranges: tuple[str, ...]
    """PEP 440 specifiers, of which any one may hold."""
    file: File
    role: str = "required"
    """Or `constraint`, which narrows a range but installs nothing, or `override`, which replaces one."""
    has_marker: bool = False


def normalised(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name.strip()).lower()


def spellings(package: str) -> str:
    """A pattern for every way to write a package's name."""
    return "(?i:" + "[-_.]".join(map(re.escape, re.split(r"[-_.]", package))) + ")"


def is_lock(file: File) -> bool:
    return re.fullmatch(_LOCK, file.name) is not None


def is_compiled(file: File) -> bool:
    """Whether a list was written by a resolver, and so holds all that gets installed."""
    return _is_list(file) and (file.suffix == ".lock" or re.search(r"\s# via\s", file.text) is not None)


def is_main(file: File) -> bool:
    """Whether the project is installed from this file, and not from a variant such as `requirements-old.txt`."""
    return not _is_list(file) or re.fullmatch(_MAIN_LIST, file.name) is not None


def is_script(file: File) -> bool:
    """Whether a Python file lists its own packages, as PEP 723 has it."""
    return file.suffix == ".py" and "# /// script" in file.text


def is_read(file: File) -> bool:
    return file.name in MANIFESTS or file.name in _OTHERS or is_lock(file) or _is_list(file)


def _is_list(file: File) -> bool:
    return bool(re.fullmatch(_LIST, file.name)) or (
        file.suffix in (".txt", ".in") and file.parent.name == "requirements"
    )


def files_in(folder: File) -> list[File]:
    """A folder's manifests, lists and locks, the most telling first."""
    children = folder.children()
    children += (file for child in children[:] if child.name == "requirements" for file in child.children())
    found = (file for file in children if file.suffix != ".py" or file.name in MANIFESTS)
    found = (file for file in found if is_read(file) and not _is_ignored(file))
    return sorted(found, key=lambda file: (file.name not in MANIFESTS, not is_main(file), file.suffix != ".in"))


def _is_ignored(file: File) -> bool:
    """Compiling a usual .gitignore takes a third of a clean run, so look first for a line that could cover it."""
    lines = (line for folder in file.ancestors() for line in folder.join(".gitignore").text.split("\n"))
    marks = (file.name, f"*{file.suffix}", f"{file.name.partition('.')[0]}*")
    return any(mark in line for line in lines if not line.startswith("#") for mark in marks) and file.is_ignored


def locked_versions(lock: File, package: str) -> list[str]:
    if lock.name == "Pipfile.lock":
        root = lock.read(_JSON).root
        return [(group[package]["version"].text or "").lstrip("=") for group in root.entries() if package in group]
    # Parsing a megabyte of TOML would take longer than all the rest of a run.
    entry = rf"""["']{spellings(package)}["']\r?\nversion = ["'](.*)["']\r?\n?"""
    is_the_project = r"source = \{ (?:editable|virtual)"
    return re.findall(rf"\nname = (?>{entry})(?!{is_the_project})", lock.text)


def requirements_of(file: File, package: str) -> list[Requirement]:
    """The requirements of a package in a file and in those that it includes, the main ones first."""
    if is_lock(file) or not (_is_list(file) or file.name in _OTHERS or re.search(spellings(package), file.text)):
        return []
    return [found for found in file.derive(_requirements) if found.name == package]


def _requirements(file: File) -> list[Requirement]:
    if file.suffix == ".toml" or file.name == "Pipfile":
        return list(_from_toml(file.read(TOML).root))
    return list(_from_lines(_lines(file), file, "required", {file}))


def _lines(file: File) -> list[str]:
    if is_script(file):
        block = re.search(r"(?ms)^# /// script\s.*?^# dependencies\b(.*?)^# ///", file.text.lstrip("\ufeff"))
        return [text for _, text in re.findall(r"""(["'])(.+?)\1""", block[1])] if block else []
    if file.name == "setup.py":
        return _from_setup_call(file)
    if file.name == "setup.cfg":
        blocks = re.findall(r"(?m)^install_requires\s*=(.*(?:\n[ \t].*)*)", file.text)
        return "\n".join(blocks).splitlines()
    if file.name not in _OTHERS:
        return file.text.splitlines()
    listed = file.read(_YAML).root["dependencies"].items()
    # To conda, `name=1.2` is any 1.2, and a build may follow a second `=`.
    conda = (re.sub(r"^(?:\S+::)?([\w.-]+) ?=([\d.]*\d).*", r"\1==\2.*", item.text or "") for item in listed)
    return [*(line.text or "" for item in listed for line in item["pip"].items()), *conda]


def _from_setup_call(file: File) -> list[str]:
    """The strings of `install_requires`, written in place or as a constant."""
    import ast

    from deflint.api import PYTHON

    tree = file.read(PYTHON).data
    nodes = list(ast.walk(tree)) if isinstance(tree, ast.AST) else []
    constants = {ast.unparse(node.targets[0]): node.value for node in nodes if isinstance(node, ast.Assign)}
    given = (node.value for node in nodes if isinstance(node, ast.keyword) and node.arg == "install_requires")
    lists = (constants.get(value.id) if isinstance(value, ast.Name) else value for value in given)
    items = (item for each in lists if isinstance(each, ast.List | ast.Tuple) for item in each.elts)
    return [item.value for item in items if isinstance(item, ast.Constant) and isinstance(item.value, str)]


def _from_lines(lines: Iterable[str], file: File, role: str, seen: set[File]) -> Iterator[Requirement]:
    for line in lines:
        if include := re.match(_INCLUDE, line):
            if (other := file.parent.join(include[4].removeprefix("file:"))) not in seen and len(seen) < 50:
                seen.add(other)
                kind = "constraint" if "c" in include.groups()[:3] else role
                yield from _from_lines(other.text.splitlines(), other, kind, seen)
        elif found := parsed(re.split(r"\s#|\s--|\\", line)[0], file):
            yield found._replace(role=role)


def parsed(text: str, file: File) -> Requirement | None:
    """A requirement as PEP 508 writes it."""
    if not (found := re.match(_PEP_508, text)):
        return None
    extras = frozenset(map(normalised, found[2].split(","))) if found[2] else frozenset()
    return Requirement(normalised(found[1]), extras, (found[3],), file, has_marker=bool(found[4]))


def _from_toml(root: Node) -> Iterator[Requirement]:
    file, project, poetry = root.file, root["project"], root.get("tool", "poetry")
    uv = root if file.name == "uv.toml" else root.get("tool", "uv")
    groups = (*project["optional-dependencies"].entries(), *root["dependency-groups"].entries())
    roles = {"constraint-dependencies": "constraint", "override-dependencies": "override"}
    for listed in (project["dependencies"], *groups, uv["dev-dependencies"], *map(uv.__getitem__, roles)):
        lines = (item.text or "" for item in listed.items())
        for found in _from_lines(lines, file, roles.get(str(listed.key), "required"), {file}):
            # uv installs from such a source, whatever its version.
            is_replaced = any(key in uv["sources"][found.name] for key in ("git", "path", "url"))
            yield found._replace(ranges=("",)) if is_replaced else found
    tables = (poetry["dependencies"], *(group["dependencies"] for group in poetry["group"].entries()))
    for table in (*tables, poetry["dev-dependencies"], root["packages"], root["dev-packages"]):
        for entry in table.entries():
            forms = entry.items() or [entry]
            texts = (form.text or form["version"].text or "" for form in forms)
            ranges = tuple(_from_poetry(part) for text in texts for part in re.split(r"\|+", text))
            extras = frozenset(normalised(extra.text or "") for form in forms for extra in form["extras"].items())
            yield Requirement(normalised(str(entry.key)), extras, ranges, file)


def _from_poetry(constraint: str) -> str:
    ranges = []
    for operator, version in re.findall(r"([<>=!~^]*)\s*([0-9][\w.*+]*)", constraint):
        if operator in ("^", "~"):
            numbers = re.findall(r"\d+", version)[:3]
            leading_zeros = next((place for place, number in enumerate(numbers) if number.strip("0")), 2)
            fixed = numbers[: 2 if operator == "~" else leading_zeros + 1]
            ranges.append(f">={version},=={'.'.join(fixed)}.*")
        else:
            ranges.append(f"{operator if operator.strip('=') else '=='}{version}")
    return ",".join(ranges)
