"""The rules that report what the readers and the schemas find."""

from __future__ import annotations

import re
from collections.abc import Iterator

from deflint.api import ERROR, WARNING, Node, Problem, add_quotes, quote, replace_value, rule, tagged_rule
from deflint_rules.common.naming import joined_words
from deflint_rules.common.standard import DEEP_LIST, standard_rules
from deflint_rules.objectstack.definitions import Metadata
from deflint_rules.objectstack.rules.examples import agent, yaml_agent

STANDARD = [
    *standard_rules(
        Metadata,
        agent("surface: 'ask',\nmodel: { model: 'gpt-6-luna', temperature: 0.2 },"),
        {
            "syntax": ("'ask',", "'ask'"),
            "limit": ("0.2", DEEP_LIST),
            "unknown-key": ("temperature", "temprature"),
            "missing-key": ("  label: 'Help Desk',\n", ""),
            "wrong-type": ("0.2", "'0.2'"),
            "invalid-value": ("'ask'", "'Ask'"),
        },
        fixable=("unknown-key", "wrong-type", "invalid-value"),
    ),
    *standard_rules(
        Metadata, yaml_agent(), {"duplicate-key": ("role:", "label: Desk\nrole:")}, levels={"duplicate-key": ERROR}
    ),
]

PROVIDER = tagged_rule(
    "objectstack/provider",
    ERROR,
    """A model's provider is not one that ObjectStack has.

    The providers are `openai` (the default), `azure_openai`, `anthropic` and `local`.
    """,
    on=Metadata,
    bad=agent("model: { provider: 'azure-openai', model: 'gpt-6-luna' },"),
    good=agent("model: { provider: 'azure_openai', model: 'gpt-6-luna' },"),
    error_type="unsupported_provider",
    fixable=True,
)

REMOVED_KEY = tagged_rule(
    "objectstack/removed-key",
    ERROR,
    """A key has been removed from `@objectstack/spec`.

    From version 17 it is refused with any value, even an empty one. Before that, this is a warning for the
    upgrade. The fix deletes the key, and is safe only when the value is empty. An agent's list of `tools` has no fix:
    each tool must move into a skill.
    """,
    on=Metadata,
    bad=agent("knowledge: { topics: ['returns'] },"),
    good=agent(),
    fixable=True,
)


@rule("objectstack/snake-case", ERROR, on=Metadata, bad=agent(name="help-desk"), good=agent(), fixable=True)
def snake_case(definition: Metadata) -> Iterator[Problem]:
    """A name holds something other than lower-case letters, digits and underscores, or starts with a digit.

    This covers `name`, `objectName`, the items of `skills` and of a skill's `tools` (which may end in `*`), and
    a lifecycle's `id`. The fix is unsafe, since other files and stored records may use the name.
    """
    for problem in definition.tagged_problems.get("snake-case", ()):
        assert isinstance(problem.at, Node)
        text, is_tool = problem.at.text or "", problem.at.path[0] == "tools"
        name = joined_words(text[:1000], "_")
        if "*" in text and not (is_tool and name and text.index("*") == len(text) - 1):
            yield problem._replace(
                help='write a prefix before "*", as in "action_*"' if is_tool else "write each name in full"
            )
        elif re.fullmatch(r"[a-z][a-z0-9_]+", name):
            name += "_*" if re.search(r"[^a-zA-Z0-9]\*$", text) else "*" if "*" in text else ""
            yield problem._replace(help=f"write {quote(name)}", fix=replace_value(problem.at, name, safe=False))
        else:
            yield problem._replace(help='start with a letter and use only a-z, 0-9 and "_"')


@rule(
    "objectstack/ambiguous-scalar",
    WARNING,
    on=Metadata,
    bad=yaml_agent("active: True\n"),
    good=yaml_agent("active: true\n"),
    fixable=True,
)
def ambiguous_scalar(definition: Metadata) -> Iterator[Problem]:
    """A bare YAML value is read differently by different versions of ObjectStack's YAML parser.

    ObjectStack reads YAML with js-yaml's JSON schema. Version 5 takes `True`, `~`, `.5`, `0x10` and an empty
    value for strings; version 4 takes them for a boolean, null or a number. One of the two refuses the file.
    """
    for node, reading in definition.normalised.doubtful:
        if definition.validation.is_faulty(node) or reading is None:
            continue
        if reading == "":
            yield Problem(
                node,
                f"{node.label} is left empty, which only some versions of js-yaml read as a string",
                "give it a value, or remove it",
            )
        else:
            message = f"{node.label} is written as {node.shown}, which is a string only to some versions of js-yaml"
            help = f"write {quote(reading)}"
            fix = replace_value(node, reading, safe=True) if not isinstance(reading, str) else add_quotes(node)
            yield Problem(node, message, help, fix)
