"""The version of @objectstack/spec that a file is written for, and the package that it belongs to."""

from __future__ import annotations

import re
from typing import NamedTuple

from deflint.api import File, Json
from deflint_rules.objectstack.data.eras import Era
from deflint_rules.objectstack.recognition import SPEC, has_config

JSON = Json()
_SECTIONS = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")


class Version(NamedTuple):
    major: int
    minor: int
    manifest: File | None = None
    """The package.json that names it."""

    @property
    def era(self) -> Era:
        number = self.major, self.minor
        return Era(sum(number >= start for start in ((17, 0), (17, 5), (17, 7))))

    def __str__(self) -> str:
        return f"{SPEC} {self.major}.{self.minor}"


def version_of(file: File) -> Version:
    return _parse(str(file.options("objectstack").get("target", ""))) or file.parent.derive(_nearest)


def _parse(requirement: str, manifest: File | None = None) -> Version | None:
    """The lowest version of a range. None for a tag, a path or a catalog entry."""
    found = re.match(r"(?:workspace:|npm:.+@)?[\s^~>=v]*([0-9]{1,4})(?:\.([0-9]{1,4}))?(?![0-9a-zA-Z/])", requirement)
    return Version(int(found[1]), int(found[2] or 0), manifest) if found else None


def _nearest(folder: File) -> Version:
    for above in (folder, *folder.ancestors()):
        manifest = above.join("package.json")
        if SPEC in manifest.text:
            root = manifest.read(JSON).root
            for section in _SECTIONS:
                if version := _parse(root[section][SPEC].text or "", manifest):
                    return version
    return Version(17, 4)


def package_of(folder: File) -> File:
    """The nearest folder with a package.json or an ObjectStack config; failing that, the project root."""
    above = (folder, *folder.ancestors())
    return next((other for other in above if other.derive(_is_package)), above[-1])


def _is_package(folder: File) -> bool:
    return folder.join("package.json").is_file or has_config(folder)
