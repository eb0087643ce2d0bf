"""The version of @objectstack/spec that a file is written for, and the package that it belongs to."""

from __future__ import annotations

import re
from typing import NamedTuple

from deflint.api import File, Json, Yaml
from deflint_rules.common.requirements import Release
from deflint_rules.objectstack.analysis.locks import locked
from deflint_rules.objectstack.analysis.ranges import ANY, LAST, allows, runs_of
from deflint_rules.objectstack.data.eras import NEWEST_KNOWN, Era
from deflint_rules.objectstack.recognition import LOCKS, SPEC, WORKSPACE, has_config

JSON, _YAML = Json(), Yaml("1.2")
_SECTIONS = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")


class Version(NamedTuple):
    major: int
    minor: int
    files: tuple[File, ...] = ()
    """The manifest and the locks that have a say in it, or would have if they were there."""

    @property
    def era(self) -> Era:
        number = self.major, self.minor
        return Era(sum(number >= start for start in ((17, 0), (17, 5), (17, 7))))

    @property
    def release(self) -> Release:
        """The version as a `Release`, if it is after the newest that we know."""
        known = "{}.{}".format(*NEWEST_KNOWN)
        wanted = f">{known}" if self.minor == LAST else f"=={self.major}.{self.minor}"
        return Release(SPEC, known, (wanted,), self.files)


def version_of(file: File) -> Version:
    target = re.match(r"([0-9]+)\.?([0-9]*)", str(file.options("objectstack").get("target", "")))
    return Version(int(target[1]), int(target[2] or 0)) if target else file.parent.derive(_in_use)


def _in_use(folder: File) -> Version:
    above = [each for each in (folder, *folder.ancestors()) if each.join("package.json").is_file]
    naming = [each for each in above if each.derive(_wanted)]
    found = next(filter(None, (each.derive(_of_member) for each in naming or above[:1])), None)
    return found or Version(*NEWEST_KNOWN, tuple(each.join("package.json") for each in naming))


def _wanted(folder: File) -> str:
    manifest = folder.join("package.json")
    sections = map(manifest.read(JSON).root.__getitem__, _SECTIONS) if SPEC in manifest.text else ()
    wanted = next((text for section in sections if (text := section[SPEC].text)), "")
    if wanted.startswith("catalog:") and (workspace := _workspace_of(folder)):
        root, name = workspace.read(_YAML).root, wanted.removeprefix("catalog:") or "default"
        return root.get("catalogs", name, SPEC).text or (name == "default" and root["catalog"][SPEC].text) or wanted
    return wanted


def _workspace_of(folder: File) -> File | None:
    return next((file for each in (folder, *folder.ancestors()) if (file := each.join(WORKSPACE)).is_file), None)


def _of_member(folder: File) -> Version | None:
    """A package's version: by a lock that fits its range, else the newest known, else the range's newest."""
    manifest, wanted = folder.join("package.json"), folder.derive(_wanted)
    runs, name = runs_of(wanted), manifest.read(JSON).root["name"].text or ""
    locks = [each.join(lock) for each in (folder, *folder.ancestors()) for lock in LOCKS]
    for lock in (lock for lock in locks if lock.is_file and SPEC in lock.text and not lock.is_ignored):
        for number in locked(lock, folder, name, wanted):
            if allows(runs or ANY, number):
                return Version(*number, (manifest, lock))
    if not runs:
        return None
    files = manifest, *locks, *filter(None, [_workspace_of(folder)])
    return Version(*(NEWEST_KNOWN if allows(runs, NEWEST_KNOWN) else max(last for _, last in runs)), files)


def package_of(folder: File) -> File:
    """The nearest folder with a package.json or an ObjectStack config; failing that, the project root."""
    above = (folder, *folder.ancestors())
    return next((other for other in above if other.derive(_is_package)), above[-1])


def _is_package(folder: File) -> bool:
    return folder.join("package.json").is_file or has_config(folder)
