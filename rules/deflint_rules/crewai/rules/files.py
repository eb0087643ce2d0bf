"""Rules about how a class finds its two files, and the entries in them."""

from __future__ import annotations

import os
from collections.abc import Iterator

from deflint.api import (
    ERROR,
    WARNING,
    Edit,
    Fix,
    Place,
    Problem,
    near_miss,
    quote,
    quote_all,
    rename_key,
    rule,
    suggest,
)
from deflint_rules.common.guesses import did_you_mean
from deflint_rules.common.python.leftovers import why_unused
from deflint_rules.common.references import similar_path
from deflint_rules.common.standard import changed
from deflint_rules.crewai.analysis.code.configs import ClassWithConfigs
from deflint_rules.crewai.analysis.code.index import index_of
from deflint_rules.crewai.analysis.code.usage import Lookup
from deflint_rules.crewai.analysis.structure import is_named_after, stray_for
from deflint_rules.crewai.data import REQUIRED, SYNTAX, TASKS
from deflint_rules.crewai.definitions.configs import Config, config_of, is_anchor
from deflint_rules.crewai.definitions.python import ClassDefinition
from deflint_rules.crewai.rules.examples import BAKER, bakery

_MAX_LISTED = 8


def _with_path(line: str) -> dict[str, str]:
    return dict(changed(bakery(), "class Bakery:\n", f"class Bakery:\n    {line}\n\n"))


@rule(
    "crewai/config-path",
    ERROR,
    on=ClassDefinition,
    bad=_with_path('agents_config = "config/agents.yml"'),
    good=_with_path('agents_config = "config/agents.yaml"'),
    error_type="file_not_found",
    fixable=True,
)
def config_path(definition: ClassDefinition) -> Iterator[Problem]:
    """A class looks up entries, but its `agents_config` or `tasks_config` leads to no file.

    The path starts from the folder of the Python file, and must be a `str` class attribute. CrewAI answers a
    missing file, a `Path` or a dictionary with an empty config, and it overwrites a value set in `__init__`.
    """
    crew = definition.owner
    for kind, path in crew.code.paths.items():
        usage = crew.usage[kind]
        needed = [found for found in usage.lookups if found.entry not in usage.tested]
        if usage.is_replaced or not needed or not (crew.is_certain or why_unused(crew.file)):
            continue
        is_sure = any(crew.always_evaluates(found.member, found.use) for found in needed)
        if slip := crew.code.annotated_path(kind):
            fails = kind not in crew.roots or any(found.entry not in crew.roots[kind] for found in needed)
            yield _colon_for_equals(crew, slip, needed, is_failing=is_sure and fails)._replace(
                level=None if is_sure and fails else WARNING, because=crew.causes(kind)
            )
        elif not path.is_string or (path.file and (path.file.is_absent or path.file.is_folder)):
            is_local = path.is_string and path.file is not None and path.file.is_ignored
            level = None if is_sure and not is_local else WARNING
            yield _no_file(crew, kind)._replace(level=level, because=crew.code.files)
        elif path.file:
            yield from _overwritten(crew, kind)


def _colon_for_equals(
    crew: ClassWithConfigs, slip: tuple[Place, Place], needed: list[Lookup], *, is_failing: bool
) -> Problem:
    name, path = slip
    message = f"this only annotates {quote(name.text)}, so CrewAI reads the default file instead"
    target = crew.file.parent.join(path.text.strip("\"'"))
    if not target.is_file:
        return Problem(name, message, 'remove the line, or write "=" in place of ":" and a path that exists')
    # The assignment changes which file is read, so it is safe only for a crew that cannot load as it is.
    is_safe = is_failing and all(found.entry in target.read(SYNTAX).root for found in needed)
    colon = name._replace(start=name.end, end=path.start)
    fix = Fix('Replace ":" with "="', [Edit(colon, " = ")], is_safe) if colon.text.strip() == ":" else None
    return Problem(name, message, 'write "=" in place of ":"', fix)


def _no_file(crew: ClassWithConfigs, kind: str) -> Problem:
    path, name, folder = crew.code.paths[kind], f"{kind}_config", crew.file.parent
    value = path.attribute and path.attribute.value
    at = value.given_at if value else crew.code.place
    if not path.is_string or not path.file:
        help = "wrap the path in str(...)" if path.file else f'write {name} = "config/{kind}.yaml"'
        return Problem(at, f"{quote(name)} is not a string, so CrewAI loads no {kind}", help)
    relative = os.path.relpath(path.file.path, folder.path).replace(os.sep, "/")
    help = "the path starts from the folder of this Python file"
    nearby = (place for place in (path.file.name, f"config/{path.file.name}") if folder.join(place).is_file)
    if meant := similar_path(folder, relative) or next(nearby, None):
        help = f"add to the class: {name} = {quote(meant)}"
    elif crew.usage[kind].set_in_init:
        help = f"make {quote(name)} a class attribute; CrewAI overwrites what __init__ sets"
    elif not value:
        help = f"create it, or set {quote(name)} in the class to a path from the folder of this Python file"
    return did_you_mean(
        Problem(at, f"the {kind} file {quote(relative)} does not exist", help), meant if value else None
    )


def _overwritten(crew: ClassWithConfigs, kind: str) -> Iterator[Problem]:
    file = crew.code.paths[kind].file
    for use in crew.usage[kind].set_in_init:
        if use.node.text and crew.file.parent.join(use.node.text) != file:
            message = f"setting {quote(use.name)} in __init__ has no effect"
            yield Problem(use.selectors[0].place, message, "make it a class attribute", level=WARNING)


@rule(
    "crewai/missing-entry",
    ERROR,
    on=ClassDefinition,
    bad=changed(bakery(), '["baker"]', '["bakers"]'),
    good=bakery(),
    fixable=True,
)
def missing_entry(definition: ClassDefinition) -> Iterator[Problem]:
    """The class looks up an entry, or a key of one, that its file does not have.

    `self.agents_config["name"]` raises a `KeyError`. It is a warning in code that may not run, and nothing is
    said about `.get` or computed keys. Where the two names differ by a slip, the fix mends the one that differs
    from the method's name.
    """
    crew = definition.owner
    for kind, root in crew.roots.items():
        usage = crew.usage[kind]
        is_well_formed = root.is_mapping and all(entry.is_mapping for entry in root.entries())
        if usage.is_replaced or not is_well_formed or crew.code.annotated_path(kind):
            continue
        for lookup in usage.lookups:
            problem = _absent_entry(crew, kind, lookup) if lookup.key is None else _absent_key(crew, kind, lookup)
            if problem and (lookup.key or lookup.entry) not in usage.tested:
                level = None if crew.always_evaluates(lookup.member, lookup.use) else WARNING
                yield problem._replace(level=level, because=crew.causes(kind))


def _absent_entry(crew: ClassWithConfigs, kind: str, lookup: Lookup) -> Problem | None:
    root = crew.roots[kind]
    if lookup.entry in root:
        return None
    message = f"{quote(root.file.name)} has no entry {quote(lookup.entry)}"
    spare = [entry.key for entry in root.entries() if entry.key not in crew.usage[kind].named]
    if guess := suggest(lookup.entry, spare):
        entry = root[guess.word]
        problem = Problem(lookup.place, message, related=[(entry.key_place, "this entry is not used")])
        # Either side may hold the slip. The method's name, or another class, tells which.
        method = lookup.member.name if lookup.member else ""
        is_key_right = is_named_after(method, guess.word) or guess.word in config_of(root.file, kind).named
        is_code_right = is_named_after(method, lookup.entry)
        if is_code_right and not is_key_right and (slip := near_miss(guess.word, [lookup.entry])):
            help = f"rename its entry {entry.label} to {quote(lookup.entry)}"
            return problem._replace(help=help, fix=rename_key(entry, lookup.entry, safe=slip.certain))
        return did_you_mean(problem, guess)
    help = f"add it, or use {quote_all(spare)}" if 0 < len(spare) <= _MAX_LISTED else "add it to that file"
    if root[kind][lookup.entry].exists:
        help = f"remove the {quote(kind)} wrapper in that file; entries stand at the top level"
    return Problem(lookup.place, message, help)


def _absent_key(crew: ClassWithConfigs, kind: str, lookup: Lookup) -> Problem | None:
    entry = crew.roots[kind][lookup.entry]
    if not lookup.key or not entry.is_mapping or lookup.key in entry or crew.usage[kind].is_editable(lookup.entry):
        return None
    builds = crew.usage[kind].builds.get(lookup.entry, ())
    if lookup.key in REQUIRED[kind] and any(lookup.key not in build.keywords for build in builds):
        return None  # Reported as a missing key.
    stray = stray_for(entry, lookup.key)
    help = f"the entry has {stray.label}; make the two agree" if stray else f"add it to {quote(entry.file.name)}"
    message = f"the entry {entry.label} has no key {quote(lookup.key)}"
    return Problem(lookup.place, message, help, related=[((stray or entry).key_place, "written here")])


@rule("crewai/unused-entry", WARNING, on=Config, bad=bakery(baker=BAKER.replace("aker", "rewer")), good=bakery())
def unused_entry(config: Config) -> Iterator[Problem]:
    """No class that loads the file uses this entry.

    An entry becomes an agent or a task only when a method passes it to `Agent` or `Task`. Entries with an
    anchor or a name that other Python spells out are left alone, and so are files read by computed keys.
    """
    index = index_of(config.file)
    absent = [name for name in config.named if name not in config.node]
    if config.is_computed or absent or len(index.kinds_of(config.file)) > 1:
        return  # With a name absent, an unused entry is most likely the other half of that mistake.
    decorator = config.kind.removesuffix("s")
    for entry in config.entries:
        if entry.key not in config.named and not is_anchor(entry) and not index.quotes(entry.key):
            help = f"remove it, or build it in a method marked @{decorator}"
            yield Problem(entry.key_place, f"the {decorator} {entry.label} is never used", help, because=config.sources)


@rule("crewai/idle-task", WARNING, on=ClassDefinition, bad=changed(bakery(), "    @task\n", ""), good=bakery())
def idle_task(definition: ClassDefinition) -> Iterator[Problem]:
    """A method builds a `Task` from its entry, but lacks `@task`, so the crew runs without it.

    A method that other code calls or that the tasks file names is left alone.
    """
    owner = definition.owner
    named = {found.name for found in owner.names}
    for member in dict.fromkeys(build.member for builds in owner.usage[TASKS].builds.values() for build in builds):
        is_idle = member and member.is_own and member.is_method and not member.decorators and member.name not in named
        if member and member.function and is_idle and owner.is_certain and not member.function.is_mentioned:
            message = f"the method {quote(member.name)} lacks @task, so the crew runs without its task"
            yield Problem(member.place, message, "put @task above it, or remove it")
