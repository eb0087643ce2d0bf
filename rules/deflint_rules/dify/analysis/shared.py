"""What nodes take from elsewhere in their file: a model from an environment variable, and an agent from a package."""

from __future__ import annotations

from deflint.api import Node
from deflint_rules.dify.analysis.steps import Step


def model_selector(step: Step) -> Node:
    """A node's `model_selector`. It counts as absent if it starts with a node's id, since Dify passes over those."""
    selector = step.data["model_selector"]
    is_read = selector.is_list and all(first.text == "env" for first in selector.items()[:1])
    return selector if is_read else step.data[None]


def environment_of(node: Node) -> dict[str, Node]:
    """The environment variables of the app that a value is in, by name."""
    variables = node.document.root["workflow"]["environment_variables"].items()
    return {name: variable for variable in variables if (name := variable["name"].text)}


def chosen_model(step: Step) -> Node:
    """The mapping that names a node's model: its own, or the value of the variable that it selects."""
    if not (selector := model_selector(step)).exists:
        return step.data["model"]
    return environment_of(selector).get(selector[1].text or "", step.data[None])["value"]


def package_ref(step: Step) -> Node:
    return step.data["agent_binding" if step.is_packaged else None]["package_ref"]


def soul_of(reference: Node) -> Node:
    """The prompt, model and tools of the package that a `package_ref` names."""
    return reference.document.root["agent_packages"][reference.text]["soul"]
