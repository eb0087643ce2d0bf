"""The rules for the outline of a file, and for its name."""

from __future__ import annotations

import re
from collections.abc import Iterator

from deflint.api import ERROR, Node, Problem, quote, replace_value, rule
from deflint_rules.cleveragents.analysis.nesting import unwrap
from deflint_rules.cleveragents.data import NAME_PATTERN
from deflint_rules.cleveragents.definitions import Entry, ValidationTool
from deflint_rules.cleveragents.rules.examples import BUILTIN, validation
from deflint_rules.common.namespaces import namespace_of
from deflint_rules.common.standard import DEEP_LIST, standard_rules

STANDARD = standard_rules(
    Entry,
    validation(f"{BUILTIN}mode: required\ntimeout: 60\n"),
    {
        "syntax": ("The service starts", "Check: the service starts"),
        "limit": ("60", DEEP_LIST),
        "duplicate-key": ("timeout", "timeout: 30\ntimeout"),
        "misspelt-key": ("timeout", "timout"),
        "missing-key": ("description: The service starts\n", ""),
        "wrong-type": ("60", '"60"'),
        "invalid-value": ("required", "Required"),
    },
    fixable=("misspelt-key", "wrong-type", "invalid-value"),
)

_WITH_SERVER = rf"[\w.-]+:({NAME_PATTERN})"


@rule("cleveragents/namespaced-name", ERROR, on=Entry, bad=validation(name="smoke"), good=validation(), fixable=True)
def namespaced_name(entry: Entry) -> Iterator[Problem]:
    """A name is not of the form `namespace/short_name`.

    It has one slash, and each part has only ASCII letters, digits, `_` and `-`. The fix is unsafe, since other
    files may use the name.
    """
    name = entry.node["name"]
    if "namespaced-name" not in entry.tagged_problems or re.fullmatch(_WITH_SERVER, name.text or ""):
        return
    parts = (name.text or "").split("/")
    if len(parts) == 1:
        message = f"the name {name.shown} has no namespace"
    elif len(parts) > 2:
        message = f"the name {name.shown} has more than one slash"
    elif all(parts):
        message = f'the name {name.shown} may hold only ASCII letters, digits, "_" and "-" beside its slash'
    else:
        message = f"the name {name.shown} needs a part on each side of its slash"
    words = [word for part in parts if (word := re.sub(r"[^\w-]+", "-", part).strip("-"))]
    namespace, *rest = words if len(words) > 1 else ["local", *words]
    yield _renamed(entry, name, message, f"{namespace}/{'-'.join(rest)}")


@rule(
    "cleveragents/server-prefix", ERROR, on=Entry, bad=validation(name="prod:qa/smoke"), good=validation(), fixable=True
)
def server_prefix(entry: Entry) -> Iterator[Problem]:
    """A name starts with a server, as in `prod:qa/smoke`.

    CleverAgents' prose specification allows this, but its schema does not, and its loader is known to have
    refused it. Turn this rule off if your version accepts it.
    """
    name = entry.node["name"]
    if match := re.fullmatch(_WITH_SERVER, name.text or ""):
        yield _renamed(entry, name, f"the name {name.shown} has a server prefix, which the schema forbids", match[1])


def _renamed(entry: Entry, name: Node, message: str, meant: str) -> Problem:
    if not re.fullmatch(NAME_PATTERN, meant) or meant in namespace_of(entry).by_name:
        return Problem(name, message, 'write it as "namespace/short_name"')
    return Problem(name, message, f"write {quote(meant)}", replace_value(name, meant, safe=False))


@rule(
    "cleveragents/nested-validation",
    ERROR,
    on=ValidationTool,
    bad={"validations/smoke.yaml": f"validation:\n  name: qa/smoke\n  description: The service starts\n  {BUILTIN}"},
    good=validation(),
    fixable=True,
)
def nested_validation(check: ValidationTool) -> Iterator[Problem]:
    """A validation's keys are nested under `validation:` or `tool:`.

    `agents tool add` looks inside such a wrapper. `agents validation add` does not, and fails for want of a name.
    """
    if wrapper := check.wrapper:
        yield Problem(
            wrapper.key_place,
            f"a validation's keys must be at the top level, not under {wrapper.label}",
            "remove this line, and unindent the keys below it",
            unwrap(wrapper),
        )
