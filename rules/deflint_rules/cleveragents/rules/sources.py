"""Where the implementation comes from: `source`, `wraps`, and the keys that go with each."""

from __future__ import annotations

from collections.abc import Iterator

from deflint.api import ERROR, WARNING, Place, Problem, quote_all, replace_value, rule
from deflint_rules.cleveragents.data import SOURCES
from deflint_rules.cleveragents.definitions import Entry, ValidationTool
from deflint_rules.cleveragents.rules.examples import BUILTIN, CODE, TRANSFORM, validation, wrapping
from deflint_rules.cleveragents.shapes import SOURCE_KEYS
from deflint_rules.common.guesses import did_you_mean
from deflint_rules.common.references import resolve, similar_path

_MAPPING = "argument_mapping:\n  path: README.md\n"
_SKILL = "source: agent_skill\nagent_skill_path: skills/voice\n"


@rule(
    "cleveragents/wraps-code-exclusive", ERROR, on=ValidationTool, bad=wrapping(rest=TRANSFORM + CODE), good=wrapping()
)
def wraps_code_exclusive(check: ValidationTool) -> Iterator[Problem]:
    """A validation has both `wraps` and `code`.

    It either runs another tool and judges that tool's output in `transform`, or runs its own `code`.
    """
    wraps, code = check.node["wraps"], check.node["code"]
    if wraps.is_set and code.is_set:
        has_transform = "transform" in check.node
        help = 'remove "code"' if has_transform else 'turn "code" into a "transform"'
        other = '"wraps" and "transform"' if has_transform else '"wraps"'
        yield Problem(
            code.key_place,
            '"code" and "wraps" exclude each other',
            f"{help} to wrap the tool, or remove {other} to run the code",
            related=[(wraps.key_place, '"wraps" is set here')],
        )


def _needed_by(entry: Entry, tag: str, cause: Place, help: str) -> Iterator[Problem]:
    """The schema's problems for absent keys, moved to the key that calls for them. A misspelling stays where it is."""
    for problem in entry.tagged_problems.get(tag, ()):
        yield problem if problem.meant else problem._replace(at=cause, help=help)


@rule(
    "cleveragents/incomplete-source",
    ERROR,
    on=Entry,
    bad=validation("source: mcp\nmcp_server: probes\n"),
    good=validation("source: mcp\nmcp_server: probes\nmcp_tool_name: ping\n"),
)
def incomplete_source(entry: Entry) -> Iterator[Problem]:
    """A key that the `source` calls for is absent.

    `custom` needs `code`, `mcp` needs `mcp_server` and `mcp_tool_name`, and `agent_skill` needs `agent_skill_path`.
    """
    if "incomplete-source" in entry.tagged_problems:
        source = entry.node["source"]
        absent = [key for key in SOURCE_KEYS[source.text or ""] if entry.lacks(entry.node, key)]
        yield from _needed_by(entry, "incomplete-source", source.place, f"add {quote_all(absent, 'and')}")


@rule("cleveragents/wraps-needs-transform", ERROR, on=ValidationTool, bad=wrapping(rest=""), good=wrapping())
def wraps_needs_transform(check: ValidationTool) -> Iterator[Problem]:
    """A validation wraps a tool, but has no `transform`.

    The transform is the Python function that turns the tool's output into a pass or a fail.
    """
    if "wraps-needs-transform" in check.tagged_problems:
        help = 'add "transform" with a function such as: def transform(output): return {"passed": ...}'
        yield from _needed_by(check, "wraps-needs-transform", check.node["wraps"].key_place, help)


@rule(
    "cleveragents/mapping-needs-wraps",
    ERROR,
    on=ValidationTool,
    bad=validation(BUILTIN + _MAPPING),
    good=wrapping(rest=_MAPPING + TRANSFORM),
)
def mapping_needs_wraps(check: ValidationTool) -> Iterator[Problem]:
    """A validation has `argument_mapping`, but wraps no tool.

    The mapping gives the wrapped tool its arguments, and is valid only along with `wraps`.
    """
    if "mapping-needs-wraps" in check.tagged_problems:
        help = 'add "wraps" with the name of a tool, or remove the mapping'
        yield from _needed_by(check, "mapping-needs-wraps", check.node["argument_mapping"].key_place, help)


@rule(
    "cleveragents/unclear-source",
    WARNING,
    on=Entry,
    bad=wrapping(rest=BUILTIN + TRANSFORM),
    good=wrapping(rest=f"source: wrapped\n{TRANSFORM}"),
    fixable=True,
)
def unclear_source(entry: Entry) -> Iterator[Problem]:
    """It is not clear what runs: nothing says so, or two keys disagree.

    A validation should have a `source` or `wraps`. With `wraps` the source is `wrapped`, and `wrapped` and
    `transform` mean nothing without it. A key that the source calls for should not be blank. The published
    schema allows all of these.
    """
    node, source = entry.node, entry.node["source"]
    if entry.wrapped_name is not None:
        if source.text in SOURCES and source.text != "wrapped" and not node["code"].is_set:
            message = f'"source" is {source.shown}, but "wraps" makes it "wrapped"'
            yield Problem(
                source, message, 'write "wrapped", or remove it', replace_value(source, "wrapped", safe=False)
            )
        return
    if not entry.lacks(node, "wraps"):  # It is misspelt or missed, which has been reported.
        return
    is_validation = isinstance(entry, ValidationTool)
    if source.text == "wrapped":
        yield Problem(source, 'the source is "wrapped", but nothing is wrapped', 'add "wraps" with the name of a tool')
    elif is_validation and node["transform"].text is not None:
        help = 'add "wraps" with the name of a tool, or remove the transform'
        yield Problem(node["transform"].key_place, '"transform" never runs without "wraps"', help)
    elif is_validation and entry.lacks(node, "source"):
        implied = next((name for name, keys in SOURCE_KEYS.items() if keys[0] in node), None)
        help = f'add "source: {implied}"' if implied else 'add "source", or "wraps" with the name of a tool'
        yield Problem(
            node.key_place, 'this validation has neither "source" nor "wraps", so nothing says what runs', help
        )
    for value in (node[key] for key in SOURCE_KEYS.get(source.text or "", ())):
        if value.text is not None and not value.text.strip():
            yield Problem(value, f"{value.label} is blank, but the source {source.shown} needs it", "give it a value")


@rule(
    "cleveragents/missing-skill",
    WARNING,
    on=Entry,
    bad={**validation(_SKILL), "skills/voices/SKILL.md": "Prefer short sentences.\n"},
    good={**validation(_SKILL), "skills/voice/SKILL.md": "Prefer short sentences.\n"},
    error_type="file_not_found",
    fixable=True,
)
def missing_skill(entry: Entry) -> Iterator[Problem]:
    """There is no folder at `agent_skill_path`.

    The path may start from the file's own folder or from any above it in the project. One that is absolute,
    leaves the project or is in `.gitignore` is not checked.
    """
    reference = entry.node["agent_skill_path"]
    path = reference.text or ""
    if entry.node["source"].text != "agent_skill" or not path.strip() or {"$", ":"} & set(path):
        return
    bases = [base for base in entry.file.ancestors() if not base.join(path).is_outside]
    if not resolve(reference, bases, "folder").is_absent or any(base.join(path).is_ignored for base in bases):
        return
    problem = Problem(
        reference, f"the skill folder {reference.shown} does not exist", "name the folder that holds SKILL.md"
    )
    guesses = (meant for base in bases if (meant := similar_path(base, path)) and base.join(meant).is_folder)
    if resolve(reference, bases).found:
        yield problem._replace(message=f"{reference.shown} is a file, not a skill's folder")
    else:
        yield did_you_mean(problem, next(guesses, None))
