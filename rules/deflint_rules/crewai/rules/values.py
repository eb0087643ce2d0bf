"""Rules about single values that a schema cannot judge."""

from __future__ import annotations

import re
from collections.abc import Iterator

from deflint.api import ERROR, WARNING, Node, Problem, quote, rule, wrap_value
from deflint_rules.common.guesses import unknown_name
from deflint_rules.common.python.defined import class_of, function_of
from deflint_rules.common.python.nodes import PythonNode
from deflint_rules.common.references import resolve
from deflint_rules.common.standard import changed
from deflint_rules.crewai.analysis.code.configs import ClassWithConfigs
from deflint_rules.crewai.analysis.code.crews import PythonPiece
from deflint_rules.crewai.analysis.crews import Piece, blamed
from deflint_rules.crewai.analysis.paths import path_problem
from deflint_rules.crewai.data import AGENTS, CREW, KINDS, TASKS, vendor
from deflint_rules.crewai.definitions.base import CrewDefinition, EntryUse
from deflint_rules.crewai.definitions.configs import Config
from deflint_rules.crewai.definitions.python import ClassDefinition
from deflint_rules.crewai.rules.examples import bakery
from deflint_rules.crewai.shapes import MODEL_KEYS, STATE_LISTS
from deflint_rules.crewai.shapes.crews import CALLABLE, CALLABLES, CREW_MODEL_KEYS, OUTPUT_KEYS, REFERENCE_KEYS

_YAML_CALLBACKS = {AGENTS: ["callbacks"], TASKS: ["callback"]}
_CALLBACKS = {
    kind: [key for key, wanted in keys.items() if wanted in (CALLABLE, CALLABLES) and "callback" in key]
    for kind, keys in REFERENCE_KEYS.items()
}


@rule(
    "crewai/output-path",
    ERROR,
    on=CrewDefinition,
    bad=bakery(bake="  output_file: ../recipes.md\n"),
    good=bakery(bake="  output_file: out/recipes.md\n"),
)
def output_path(config: CrewDefinition) -> Iterator[Problem]:
    """CrewAI refuses the path in `output_file` or in an artifact's `file_path`.

    It may not have `..` as a part or hold any of `< > & ; |`, nor start with `~` or `$`, and a placeholder in it
    must be an identifier. Up to 1.15.44, `..` is refused inside a name too; before 0.95 nothing is.
    Two are warnings: a leading `/` is dropped from an `output_file` without placeholders, and a `>` block leaves
    a line break at the end of the name.
    """
    for use in config.uses_of(TASKS):
        for node in (use.value("output_file"), use.value("artifact")["file_path"]):
            if node.text and (problem := path_problem(node, node.key == "output_file")):
                yield config.blame(use, problem)


@rule(
    "crewai/skill-folder",
    ERROR,
    on=CrewDefinition,
    bad=bakery(baker="  skills: [kneading dough]\n"),
    good={
        **bakery(baker="  skills: [skills]\n"),
        "skills/kneading/SKILL.md": "---\nname: kneading\ndescription: How to knead.\n---\n",
    },
    error_type="file_not_found",
)
def skill_folder(config: CrewDefinition) -> Iterator[Problem]:
    """An item of `skills` is not a folder.

    Each item is a folder of skills, an `@org/name` reference or the text of a SKILL.md, never an ability in
    words. Paths start from the working directory, so every folder above the file is tried. An absent folder
    that git ignores, or one outside the project, is not reported.
    """
    for use in config.uses_of(AGENTS, CREW):
        for item in use.value("skills").items() if use.is_direct else ():
            path = item.text or ""
            folders = [folder for file in (config.file, *config.sources) for folder in file.ancestors()]
            is_absent = not path.lstrip().startswith(("@", "---")) and resolve(item, folders, "folder").is_absent
            if is_absent and not any(folder.join(path).is_ignored for folder in folders):
                help = 'name a folder of skills, or describe the ability in "backstory"'
                yield config.blame(use, Problem(item, f"the skills folder {item.shown} does not exist", help))


_STATE = "  state:\n    properties:\n      dough: {type: string}\n  agent_hidden_state: [dough]\n"


@rule(
    "crewai/state-field",
    ERROR,
    on=CrewDefinition,
    bad=changed(bakery(baker=_STATE), "[dough]", "[duogh]"),
    good=bakery(baker=_STATE),
    fixable=True,
)
def state_field(config: CrewDefinition) -> Iterator[Problem]:
    """A list of state fields names one that `state` does not declare, or `state` declares one of CrewAI's own.

    The lists are `agent_hidden_state`, `agent_readonly_state` and `external_editable_state`. A schema that is put
    together with `allOf` or `$ref` is not followed.
    """
    for use in config.uses_of(AGENTS):
        state = use.value("state")
        if state.is_unknown or config.validation.is_faulty(state) or "allOf" in state or "$ref" in state:
            continue
        fields = state["properties"].entries()
        for field in (field for field in fields if field.key in vendor.CONVERSATION_FIELDS):
            message = f"{field.label} is a field of the conversation itself"
            yield config.blame(use, Problem(field.key_place, message, "choose another name"))
        declared = [field.key for field in fields]
        for item in (item for key in STATE_LISTS for item in use.value(key).items()):
            if item.text is not None and item.text not in declared:
                problem = Problem(
                    item, f'"state" has no field {item.shown}', 'declare it under "properties" in "state"'
                )
                yield config.blame(use, unknown_name(problem, declared))


@rule(
    "crewai/conflicting-keys",
    ERROR,
    on=CrewDefinition,
    bad=changed(
        bakery(baker="  verbose: true\n"),
        'config=self.agents_config["baker"]',
        '**self.agents_config["baker"], verbose=True',
    ),
    good=changed(
        bakery(baker="  verbose: true\n"), 'config=self.agents_config["baker"]', '**self.agents_config["baker"]'
    ),
)
def conflicting_keys(definition: CrewDefinition) -> Iterator[Problem]:
    """A task has both `output_json` and `output_pydantic`, or a key is given twice to a constructor.

    With `config=`, a keyword wins over the file. With `**`, Python refuses a key that is in both. In a flow,
    a crew action has either `with` or `from_declaration`.
    """
    yield from _given_twice(definition.owner) if isinstance(definition, ClassDefinition) else ()
    for task in definition.tasks:
        first, second = (task[key] for key in OUTPUT_KEYS[:2])
        if _gives_a_class(task, first) and _gives_a_class(task, second):
            message, related = (
                'a task cannot have both "output_json" and "output_pydantic"',
                [(first.key_place, "the other")],
            )
            yield blamed(Problem(second.key_place, message, "keep one of the two", related=related), [task])
    for crew in definition.declared_crews:
        if (path := crew.node.parent["from_declaration"]).text and crew.entry.is_inline:
            yield Problem(path.key_place, 'a crew action cannot have both "with" and "from_declaration"', "keep one")


def _gives_a_class(task: Piece, value: Node) -> bool:
    if isinstance(value, PythonNode):
        return value.kind == "class"
    return value.text in task.owner.code.members if isinstance(task, PythonPiece) and task.owner else value.is_mapping


def _given_twice(owner: ClassWithConfigs) -> Iterator[Problem]:
    for kind in KINDS:
        for entry, build in owner.built(kind):
            for key in (given.key for given in build.call.node.entries() if build.is_spread and given.key in entry):
                yield Problem(
                    entry[key].key_place,
                    f"{quote(key)} is set here and is also a keyword beside the ** that unpacks this entry",
                    'remove one of the two, or pass the entry as "config="',
                    related=[(build.call.given_at, "built here")],
                    level=None if owner.is_straight(kind, build) else WARNING,
                )


@rule(
    "crewai/ineffective-value",
    WARNING,
    on=CrewDefinition,
    bad=bakery(bake="  guardrail: check_length\n"),
    good=bakery(bake="  guardrail: Every recipe gives weights in grams.\n"),
)
def ineffective_value(config: CrewDefinition) -> Iterator[Problem]:
    """A value does not do what it seems to, because only Python can supply what the key needs.

    A `guardrail` is a sentence for the model, not a function's name. A task's `callbacks`, `response_model` and
    `converter_cls` are dropped. A dotted callback path is refused unless `CREWAI_DESERIALIZE_CALLBACKS=1` is set.

    `${NAME}` is not expanded in the settings of a model, an embedder or an MCP server.

    In a JSON crew, an output class that is a plain string becomes null, and one that is sample data has no fields.
    Only a hierarchical crew uses a manager.
    """
    is_yaml = isinstance(config, Config)
    for use in (use for use in config.uses if use.is_direct):
        lost = _dropped_in_yaml(use) if is_yaml else _lost_outputs(use)
        unexpanded = _unexpanded(use) if use.is_certain or not is_yaml else ()
        for key, problem in (*_ineffective(use, is_yaml), *lost, *unexpanded):
            is_reported = isinstance(config, Config) and _is_unresolved(config, use.entry[key])
            if not is_reported and not config.is_read_by_python(use, key):
                yield config.blame(use, problem)
    for crew in (crew for crew in config.declared_crews if crew.process == "sequential"):
        manager = crew.node["manager_agent"]
        is_idle = manager.is_set and all(task["agent"].value != manager.value for task in crew.steps)
        if is_idle and not config.validation.is_faulty(manager):
            yield Problem(manager.key_place, "a sequential crew has no manager", 'set "process" to "hierarchical"')


def _is_unresolved(config: Config, node: Node) -> bool:
    """Whether it is a task's `callbacks` with a name that another rule reports."""
    if config.kind != TASKS or node.key != "callbacks":
        return False
    known = {member.name for crew in config.classes for member in crew.code.decorated("callback")}
    return any(item.text not in known for item in node.items())


def _ineffective(use: EntryUse, is_yaml: bool) -> Iterator[tuple[str, Problem]]:
    single, several = use.value("guardrail"), use.value("guardrails")
    is_replaced = use.kind == TASKS and single.text and several.is_set and several.value
    if is_replaced:
        message = '"guardrail" has no effect beside "guardrails"'
        yield "guardrail", Problem(single.key_place, message, "move it into that list")
    for node in ([] if is_replaced else [single]) + ([several, *several.items()] if use.kind == TASKS else []):
        if node.text and re.fullmatch(r"\w++(?:\.\w++)*+", node.text.strip()):
            message = f"{node.shown} is taken as a sentence for the model to judge by, not as a function"
            help = 'write the rule in words, or pass "guardrail=" in Python'
            yield _key_of(node), Problem(node, message, help) if is_yaml else _as_reference(node, message)
    for value in map(use.value, _YAML_CALLBACKS[use.kind] if is_yaml else _CALLBACKS[use.kind]):
        for node in (node for node in value.items() or [value] if "." in (node.text or "")):
            message = "a dotted path is refused unless CREWAI_DESERIALIZE_CALLBACKS=1 is set"
            help = "pass the function in Python"
            yield _key_of(node), Problem(node, message, help) if is_yaml else _as_reference(node, message)


def _unexpanded(use: EntryUse) -> Iterator[tuple[str, Problem]]:
    """A server's `args` are left alone, since the program that gets them may expand them."""
    for key in filter(use.entry.__contains__, (*MODEL_KEYS, *CREW_MODEL_KEYS, "embedder", "mcps")):
        for node in use.value(key).walk():
            if (match := re.search(r"\$\{[\w.]++(?::?-[^{}]*+)?\}", node.text or "")) and node.parent.key != "args":
                help = "write the value, or leave the key out so that the provider's own variable counts, or use Python"
                yield key, Problem(node.within(*match.span()), f"CrewAI does not expand {quote(match[0])} here", help)


def _key_of(node: Node) -> str:
    return str(node.parent.key if node.parent.is_list else node.key)


def _as_reference(node: Node, message: str) -> Problem:
    if isinstance(node, PythonNode):
        return Problem(node, message, f"pass the {'class' if node.key in OUTPUT_KEYS else 'function'} itself")
    is_dotted = re.fullmatch(r"\w++(?:\.\w++)++", node.text or "")
    fix = wrap_value(node, '{"python": ', "}", title="Make it a Python reference", safe=False) if is_dotted else None
    return Problem(node, message, f'write {{"python": "{node.text if is_dotted else "module.name"}"}}', fix)


def _dropped_in_yaml(use: EntryUse) -> Iterator[tuple[str, Problem]]:
    dropped = {"callbacks": "callback", "response_model": "response_model", "converter_cls": "converter_cls"}
    for key, keyword in dropped.items() if use.kind == TASKS else ():
        node = use.value(key)
        if node.is_set and node.value and (node.is_list if key == "callbacks" else not node.is_mapping):
            message = f"{node.label} has no effect on a task"
            yield key, Problem(node.key_place, message, f'pass "{keyword}=" to Task in Python')


def _is_instance(node: Node) -> bool:
    return isinstance(node, PythonNode) and node.kind == "instance" and class_of(node) is not None


def _lost_outputs(use: EntryUse) -> Iterator[tuple[str, Problem]]:
    for key in OUTPUT_KEYS if use.kind == TASKS else ():
        node = use.value(key)
        if node.is_mapping and not any(word in node for word in ("python", "properties", "$ref", "allOf")):
            message = f'{node.label} has no "properties", so it stands for a model without fields'
            yield key, Problem(node, message, 'write a JSON Schema, or {"python": "module.Class"}')
        elif (node.is_set and node.value and not node.is_mapping) or function_of(node) or _is_instance(node):
            yield key, _as_reference(node, f"{node.label} becomes null, so the output is never structured")
    if (node := use.value("converter_cls")).is_set and node.text is None and "python" not in node:
        yield "converter_cls", _as_reference(node, f"{node.label} becomes null")
