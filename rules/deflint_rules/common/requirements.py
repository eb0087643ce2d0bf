"""Which releases of a Python package a project allows."""

from __future__ import annotations

import re
from collections.abc import Iterator

from packaging.requirements import InvalidRequirement, Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name
from packaging.version import Version

from deflint.api import File

_MANIFESTS = ("uv.lock", "poetry.lock", "pyproject.toml", "requirements.txt")


def allowed_releases(file: File, package: str) -> SpecifierSet:
    """By the lock file or requirement that is nearest above a file. Empty allows all."""
    for manifest in (folder.join(name) for folder in file.ancestors() for name in _MANIFESTS):
        if package in manifest.text:
            own = (found for found in _requirements(manifest, package) if canonicalize_name(found.name) == package)
            return next((found.specifier for found in own if found.specifier), SpecifierSet())
    return SpecifierSet()


def _requirements(manifest: File, package: str) -> Iterator[Requirement]:
    name = re.escape(package)
    if manifest.suffix == ".lock":
        texts = [
            f"{package}=={found}" for found in re.findall(rf'(?m)^name = "{name}"\r?\nversion = "(.*)"', manifest.text)
        ]
    else:
        texts = re.findall(rf"(?im)(?:^|[\"'])({name}[^\"';#\\\r\n]*)", manifest.text)
    for text in texts:
        try:
            yield Requirement(text)
        except InvalidRequirement:
            continue


def reaches(allowed: SpecifierSet, release: str) -> bool:
    """Whether this release or a later one is allowed. If any is, so is one at or just above a bound."""
    bounds = [release, *(found[0] for part in allowed if (found := re.match(r"\d+(\.\d+)*", part.version)))]
    candidates = (Version(bound + above) for bound in (*bounds, "9999") for above in ("", ".0.0.1"))
    return any(version >= Version(release) and version in allowed for version in candidates)
