"""Rules about single values that a schema cannot judge."""

from __future__ import annotations

import re
from collections.abc import Iterator

from deflint.api import ERROR, WARNING, Node, Problem, quote, rename_key, rule
from deflint_rules.common.references import resolve
from deflint_rules.common.standard import changed
from deflint_rules.crewai.data import AGENTS, KINDS, TASKS
from deflint_rules.crewai.definitions import AgentsFile, Config, Crew, TasksFile, Use
from deflint_rules.crewai.rules.examples import bakery

_NO_CODE = "remove it; CrewAI no longer runs code itself"
_DEPRECATED = {
    AGENTS: {
        "reasoning": 'use "planning" or "planning_config"',
        "max_reasoning_attempts": 'set "max_attempts" under "planning_config"',
        "multimodal": 'remove it, and pass files to the task as "input_files"',
        "allow_code_execution": _NO_CODE,
        "code_execution_mode": _NO_CODE,
        "function_calling_llm": 'remove it; "llm" calls the tools',
        "i18n": "remove it",
    },
    TASKS: {"max_retries": 'rename it to "guardrail_max_retries"'},
}


@rule(
    "crewai/deprecated-key",
    WARNING,
    on=Config,
    bad=bakery(bake="  max_retries: 2\n"),
    good=bakery(bake="  guardrail_max_retries: 2\n"),
    fixable=True,
)
def deprecated_key(config: Config) -> Iterator[Problem]:
    """A key is deprecated.

    It still loads, but a later release of CrewAI will drop it without a word, as it does every unknown key.
    """
    for use in config.uses:
        for key, help in _DEPRECATED[config.kind].items():
            node = use.entry[key]
            if node.exists and not config.validation.is_faulty(node) and not config.is_read_by_python(use, key):
                fix = (
                    rename_key(node, "guardrail_max_retries", safe=True)
                    if key == "max_retries" and node.is_set
                    else None
                )
                yield Problem(node.key_place, f"{node.label} is deprecated", help, fix)


@rule(
    "crewai/output-path",
    ERROR,
    on=TasksFile,
    bad=bakery(bake="  output_file: ../recipes.md\n"),
    good=bakery(bake="  output_file: out/recipes.md\n"),
)
def output_path(config: TasksFile) -> Iterator[Problem]:
    """CrewAI refuses the path in `output_file` or in an artifact's `file_path`.

    It may not hold `..` or any of `< > & ; |`, nor start with `~` or `$`, and a placeholder in it must be an
    identifier. A leading `/` is dropped from an `output_file` without placeholders, which is a warning.
    """
    for use in config.uses:
        for node in (use.value("output_file"), use.value("artifact")["file_path"]):
            if node.text and (problem := _path_problem(node, node.text)):
                yield config.blame(use, problem)


def _path_problem(node: Node, path: str) -> Problem | None:
    if match := re.search(r"\.\.|^[~$]|[<>&;|]", path):
        verb = "start with" if match[0] in "~$" else "hold"
        help = "remove it" if match[0] in "<>&;|" else "write a path below the folder that the crew runs in"
        return Problem(node.within(*match.span()), f"{node.label} must not {verb} {quote(match[0])}", help)
    for match in re.finditer(r"\{([^{}]*)\}?", path):
        if not match[1].isidentifier():
            message = f"a placeholder in {node.label} must be an identifier, not {quote(match[1])}"
            return Problem(node.within(*match.span()), message, "write {name}, with letters, digits and underscores")
    if path.startswith("/") and node.key == "output_file" and not re.search("[{}]", path):
        message = 'CrewAI drops the leading "/", so the file is written below the working directory'
        return Problem(node, message, "write a relative path", level=WARNING)
    return None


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
