"""Better help for the schemas' problems."""

from __future__ import annotations

from collections.abc import Hashable

from deflint.api import File, Node, Problem, quote, quote_all, wrap_value
from deflint_rules.adk.data import vocabulary as adk
from deflint_rules.adk.data.framework import FRAMEWORK
from deflint_rules.adk.data.releases import GENAI, NEWEST_GENAI, NEXT_GENAI
from deflint_rules.adk.shapes import genai
from deflint_rules.adk.shapes.references import CODE_KEYS
from deflint_rules.common.doubt import as_warning
from deflint_rules.common.python.defined import Class
from deflint_rules.common.python.nodes import PythonNode
from deflint_rules.common.python.resolve import LIKELY
from deflint_rules.common.requirements import release_of

_GENAI_KEYS = ("generate_content_config", "static_instruction", "examples")


def refine(problem: Problem, file: File) -> Problem:
    at = problem.at
    if problem.tag == "unknown-key" and any(key in _GENAI_KEYS for key in at.path[:-1]):
        return for_genai(problem, file)
    if problem.tag == "wrong-type" and isinstance(at, Node) and at.key == "model" and at.is_mapping:
        return problem._replace(help=_for_model(at) or problem.help)
    if problem.tag == "wrong-type" and isinstance(at, Node) and at.text and (key := _key_for_bare_string(at)):
        is_item = at.parent.is_list
        before, after = (f"{key}: ", "") if is_item else (f"{{{key}: ", "}")
        meant = at.text.replace(":", ".")  # Other tools write module:function.
        if all(letter.isalnum() or letter in "_./-" for letter in meant):
            fix = wrap_value(at, before, after, title=f"Put it under {quote(key)}", safe=True)
            return problem._replace(
                help=f"write {quote(before + meant + after)}", fix=fix if meant == at.text else None
            )
    return problem


def for_python(problem: Problem, own: Class | None) -> Problem:
    """A problem with an argument, with help for ADK's usual mistakes. `own` is the agent's class, if the project's."""
    at = problem.at
    if problem.tag == "unknown-key" and own and problem.help == "remove it":
        return problem._replace(
            help=f"declare it as a field of {quote(own.name)}, as in {problem.subject}: object = None"
        )
    if at.path[-1:] == ("include_contents",) and not problem.help:
        return problem._replace(help='write "none" or "default"')
    if problem.tag != "wrong-type" or not isinstance(at, PythonNode):
        return problem
    holder, function = at.parent.key if at.parent.is_list else at.key, at.written.place.text.partition("(")
    if at.kind == "none" and at.key == holder != "name":
        return problem._replace(help="leave the keyword out")
    if at.module:
        return problem._replace(help=f"name what is in the module, as in {at.word}.{_main_name(at.module, holder)}")
    if holder == "sub_agents" and FRAMEWORK.is_a(at, "google.adk.tools.AgentTool"):
        return problem._replace(help='give the agent itself, or move this to "tools"')
    if holder == "tools" != at.key and function[1] and at.kind != "instance" and function[0].isidentifier():
        return problem._replace(
            at=at.written, help=f"remove the parentheses, so that the model calls it: {function[0]}"
        )
    return problem


def _main_name(module: File, holder: Hashable) -> str:
    """The last function or instance that a module defines, as an example of what is wanted from it."""
    symbols = (LIKELY.exported(module, name) for name in (LIKELY.names(module) if module.is_file else ()))
    names = [each.name for each in symbols if each.kind == ("function" if holder == "tools" else "instance")]
    return names[-1] if names else "NAME"


def _for_model(model: Node) -> str:
    """The help for a model that is written as other frameworks do: a mapping with its name and its settings."""
    name = next((model[key].text for key in ("name", "model", "id") if model[key].text), None)
    settings = [entry.key for entry in model.entries() if entry.key not in ("name", "model", "id", "provider")]
    move = f', and put {quote_all(settings, "and")} under "generate_content_config"' if settings else ""
    return f"write {quote(f'model: {name}')}{move}" if name else ""


def for_genai(problem: Problem, file: File) -> Problem:
    """An unknown key of google-genai's, as a warning if a newer release may have it."""
    if genai.is_mistake(problem.at.path[-1]):
        return problem
    release = release_of(file, GENAI, NEWEST_GENAI)
    if release.is_before(NEXT_GENAI):
        return problem._replace(because=release.files)
    return as_warning(problem, "a newer google-genai may have added it")


def _key_for_bare_string(node: Node) -> str | None:
    """The key that a string lacks, where it stands in place of a reference."""
    holder: Hashable = node.parent.key if node.parent.is_list else node.key
    text = node.text or ""
    if (holder == "sub_agents") == node.parent.is_list and holder in ("sub_agents", "agent"):
        return "config_path" if text.endswith(adk.YAML_SUFFIXES) else "code" if "." in text else None
    if node.parent.is_list:
        return "name" if holder == "tools" or str(holder).endswith("_callbacks") else None
    return "name" if holder in CODE_KEYS and "." in text else None
