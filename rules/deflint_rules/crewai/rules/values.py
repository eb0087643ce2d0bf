"""Rules about single values that a schema cannot judge."""

from __future__ import annotations

import re
from collections.abc import Iterator

from deflint.api import ERROR, WARNING, Node, Problem, quote, rule
from deflint_rules.common.guesses import unknown_name
from deflint_rules.common.references import resolve
from deflint_rules.common.standard import changed
from deflint_rules.crewai.analysis.paths import path_problem
from deflint_rules.crewai.data import AGENTS, KINDS, TASKS, vendor
from deflint_rules.crewai.definitions import AgentsFile, Config, Crew, TasksFile, Use
from deflint_rules.crewai.rules.examples import bakery
from deflint_rules.crewai.shapes import STATE_LISTS


@rule(
    "crewai/output-path",
    ERROR,
    on=TasksFile,
    bad=bakery(bake="  output_file: ../recipes.md\n"),
    good=bakery(bake="  output_file: out/recipes.md\n"),
)
def output_path(config: TasksFile) -> Iterator[Problem]:
    """CrewAI refuses the path in `output_file` or in an artifact's `file_path`.

    It may not have `..` as a part or hold any of `< > & ; |`, nor start with `~` or `$`, and a placeholder in it
    must be an identifier. Up to 1.15.44, `..` is refused inside a name too; before 0.95 nothing is.
    Two are warnings: a leading `/` is dropped from an `output_file` without placeholders, and a `>` block leaves
    a line break at the end of the name.
    """
    for use in config.uses:
        for node in (use.value("output_file"), use.value("artifact")["file_path"]):
            if node.text and (problem := path_problem(node, node.key == "output_file")):
                yield config.blame(use, problem)


@rule(
    "crewai/skill-folder",
    ERROR,
    on=AgentsFile,
    bad=bakery(baker="  skills: [kneading dough]\n"),
    good={
        **bakery(baker="  skills: [skills]\n"),
        "skills/kneading/SKILL.md": "---\nname: kneading\ndescription: How to knead.\n---\n",
    },
    error_type="file_not_found",
)
def skill_folder(config: AgentsFile) -> Iterator[Problem]:
    """An item of `skills` is not a folder.

    Each item is a folder of skills, an `@org/name` reference or the text of a SKILL.md, never an ability in
    words. Paths start from the working directory, so every folder above the file is tried. An absent folder
    that git ignores, or one outside the project, is not reported.
    """
    for use in config.uses:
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
    on=AgentsFile,
    bad=changed(bakery(baker=_STATE), "[dough]", "[duogh]"),
    good=bakery(baker=_STATE),
    fixable=True,
)
def state_field(config: AgentsFile) -> Iterator[Problem]:
    """A list of state fields names one that `state` does not declare, or `state` declares one of CrewAI's own.

    The lists are `agent_hidden_state`, `agent_readonly_state` and `external_editable_state`. A schema that is put
    together with `allOf` or `$ref` is not followed.
    """
    for use in config.uses:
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
    on=Crew,
    bad=changed(
        bakery(baker="  verbose: true\n"),
        'config=self.agents_config["baker"]',
        '**self.agents_config["baker"], verbose=True',
    ),
    good=changed(
        bakery(baker="  verbose: true\n"), 'config=self.agents_config["baker"]', '**self.agents_config["baker"]'
    ),
)
def conflicting_keys(crew: Crew) -> Iterator[Problem]:
    """A task has both `output_json` and `output_pydantic`, or a key is given twice to a constructor.

    With `config=`, a keyword wins over the file. With `**`, Python refuses a key that is in both.
    """
    for kind in KINDS:
        for entry, build in crew.built(kind):
            level = None if crew.is_straight(kind, build) else WARNING
            for given in build.call.keywords if build.is_spread else ():
                if given.arg and given.arg in entry:
                    message = (
                        f"{quote(given.arg)} is set here and is also a keyword beside the ** that unpacks this entry"
                    )
                    help = 'remove one of the two, or pass the entry as "config="'
                    yield Problem(
                        entry[given.arg].key_place,
                        message,
                        help,
                        related=[(build.place, "built here")],
                        level=level,
                        because=crew.code.files,
                    )
            outputs = [entry[key] for key in ("output_json", "output_pydantic") if key not in build.keywords]
            if kind == TASKS and sum(node.text in crew.code.members for node in outputs) == 2:
                message = 'a task cannot have both "output_json" and "output_pydantic"'
                yield Problem(
                    outputs[1].key_place,
                    message,
                    "keep one of the two",
                    related=[(outputs[0].key_place, "the other")],
                    level=level,
                    because=crew.code.files,
                )


@rule(
    "crewai/ineffective-value",
    WARNING,
    on=Config,
    bad=bakery(bake="  guardrail: check_length\n"),
    good=bakery(bake="  guardrail: Every recipe gives weights in grams.\n"),
)
def ineffective_value(config: Config) -> Iterator[Problem]:
    """A value does not do what it seems to, because only Python can supply what the key needs.

    A `guardrail` is a sentence for the model, not a function's name. A task's `callbacks`, `response_model` and
    `converter_cls` are dropped. A dotted callback path is refused unless `CREWAI_DESERIALIZE_CALLBACKS=1` is set.
    """
    for use in config.uses:
        if use.is_direct:
            for key, problem in _ineffective(use, config.kind):
                if not config.is_read_by_python(use, key) and not _is_unresolved(config, use.entry[key]):
                    yield config.blame(use, problem)


def _is_unresolved(config: Config, node: Node) -> bool:
    """Whether it is a task's `callbacks` with a name that another rule reports."""
    if config.kind != TASKS or node.key != "callbacks":
        return False
    known = {member.name for crew in config.crews for member in crew.code.marked("callback")}
    return any(item.text not in known for item in node.items())


def _ineffective(use: Use, kind: str) -> Iterator[tuple[str, Problem]]:
    single, several = use.value("guardrail"), use.value("guardrails")
    is_replaced = kind == TASKS and single.text and several.is_set and several.value
    if is_replaced:
        yield (
            "guardrail",
            Problem(single.key_place, '"guardrail" has no effect beside "guardrails"', "move it into that list"),
        )
    for node in ([] if is_replaced else [single]) + ([several, *several.items()] if kind == TASKS else []):
        if node.text and re.fullmatch(r"\w++(?:\.\w++)*+", node.text.strip()):
            message = f"{node.shown} is taken as a sentence for the model to judge by, not as a function"
            yield str(node.path[1]), Problem(node, message, 'write the rule in words, or pass "guardrail=" in Python')
    for node in use.value("callbacks").items() if kind == AGENTS else [use.value("callback")]:
        if "." in (node.text or ""):
            message = "a dotted path is refused unless CREWAI_DESERIALIZE_CALLBACKS=1 is set"
            yield str(node.path[1]), Problem(node, message, "pass the function in Python")
    dropped = {"callbacks": "callback", "response_model": "response_model", "converter_cls": "converter_cls"}
    for key, keyword in dropped.items() if kind == TASKS else ():
        node = use.value(key)
        if node.is_set and node.value and (node.is_list if key == "callbacks" else not node.is_mapping):
            yield (
                key,
                Problem(
                    node.key_place, f"{node.label} has no effect on a task", f'pass "{keyword}=" to Task in Python'
                ),
            )
