"""The rules for how an app and its agents are packed into a file."""

from __future__ import annotations

from collections.abc import Iterator

from deflint.api import ERROR, WARNING, Edit, Fix, Problem, quote_all, rule
from deflint_rules.common.guesses import unknown_name
from deflint_rules.common.standard import changed
from deflint_rules.dify.data import AGENT_MODE
from deflint_rules.dify.definitions import App, WrappedApp

AGENT_APP = {
    "app.yml": """kind: app
version: 0.7.0
app: {name: Guide, mode: agent}
agent: {package_ref: guide}
agent_packages:
  guide:
    metadata: {name: Guide}
    soul:
      prompt: {system_prompt: Explain the exhibits.}
      model: {plugin_id: langgenius/openai, model_provider: langgenius/openai/openai, model: gpt-6-luna}
"""
}


@rule(
    "dify/agent-package",
    ERROR,
    on=App,
    bad=changed(AGENT_APP, "ref: guide", "ref: giude"),
    good=AGENT_APP,
    fixable=True,
)
def agent_package(app: App) -> Iterator[Problem]:
    """A `package_ref` names nothing under `agent_packages`.

    The import fails. An agent app has one such reference, and so has each `agent` node that runs a package.
    """
    packages = app.node["agent_packages"]
    is_reported = app.mode == AGENT_MODE or app.validation.is_misspelt(app.node, "agent_packages")
    if not packages.is_mapping and (is_reported or app.validation.is_faulty(packages)):
        return
    known = [str(package.key) for package in packages.entries()]
    help = f"write {quote_all(known)}" if known else 'add the package under a top-level "agent_packages"'
    for reference in app.package_refs:
        if reference.text not in known:
            yield unknown_name(Problem(reference, f"there is no agent package {reference.shown}", help), known)


_CHAT = "kind: app\napp:\n  mode: chat\nmodel_config:\n  pre_prompt: Explain the exhibits.\n"
_WRAPPED = '{"data": "' + _CHAT.replace("\n", "\\n") + '"}\n'


@rule("dify/wrapped-export", WARNING, on=WrappedApp, bad={"app.yml": _WRAPPED}, good={"app.yml": _CHAT}, fixable=True)
def wrapped_export(wrapped: WrappedApp) -> Iterator[Problem]:
    """A file is the export API's whole reply, `{"data": "..."}`, and not the app inside it.

    The import refuses it, and the app inside is not checked until it is unwrapped.
    """
    data, document = wrapped.node["data"], wrapped.node.document
    # JSON writes an emoji as two escapes, which YAML reads as two halves.
    text = str(data.text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    text = text.replace("\n", "\r\n") if "\r\n" in document.text else text
    fix = Fix("Unwrap the app", [Edit(document.place(0, len(document.text)), text)], safe=False)
    message = 'the app is still wrapped in "data", so Dify cannot import it, and it is not checked'
    yield Problem(data.key_place, message, 'save the text of "data" as the whole file', fix)
