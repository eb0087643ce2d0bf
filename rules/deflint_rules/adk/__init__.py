"""Google ADK: agents in Python, `root_agent.yaml`, every file that it reaches, and the Python that they name."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from deflint.api import File, JsonSchema, Rule
from deflint_rules.adk.data import CLUES
from deflint_rules.common.dialect import WithPython
from deflint_rules.common.targets import target_option

_WORTH_A_LOOK = frozenset(("instruction", "agent_class", "sub_agents"))


class Adk(WithPython):
    name = "adk"
    title = "Google ADK"
    suffixes = (".yaml", ".yml", ".py")
    modules = ("google.adk",)
    packages = ("google-adk",)
    options = target_option(name, "google-adk")

    def may_recognise(self, file: File) -> bool:
        if file.suffix == ".py":
            return "adk" in file.text or _may_hold_root(file)
        return _is_worth_a_look(file)

    def recognise(self, file: File) -> bool:
        if not self.may_recognise(file):
            return False
        if file.suffix == ".py" and (self.imported_by(file) or not _may_hold_root(file)):
            return bool(self.imported_by(file))
        from deflint_rules.adk.recognition import has_adk_behind, is_agent

        return has_adk_behind(file) if file.suffix == ".py" else is_agent(file)

    def dependents(self, file: File) -> Iterable[File]:
        found = list(super().dependents(file))
        if file.name == "__init__.py" and (agent := file.parent.join("agent.py")).is_file and self.recognise(agent):
            found.append(agent)
        if file.suffix == ".py" and (found or self.recognise(file)):
            from deflint_rules.adk.recognition import fellows_of

            found += fellows_of([file, *found])
        if self._may_be_loaded(file):
            from deflint_rules.adk.recognition import agents_that_may_load

            found += agents_that_may_load(file)
        return found

    def _may_be_loaded(self, file: File) -> bool:
        if file.suffix == ".py" or _may_set_release(file):
            return bool(file.project.search(self.name, holding=CLUES, suffixes=(".yaml", ".yml")))
        if dialect := file.project.dialect_of(file):
            return dialect is self
        return (file.suffix in self.suffixes and "name" in file.top_keys) or any(map(_holds_root, file.ancestors()))

    def rules(self) -> Sequence[Rule]:
        from deflint_rules.adk.rules import softened

        return [softened(rule) for rule in super().rules()]

    def schemas(self) -> Mapping[str, JsonSchema]:
        from deflint_rules.adk.shapes.agents import editor_schema

        return {"adk": editor_schema()}


def _is_worth_a_look(file: File) -> bool:
    keys = file.top_keys
    if file.name.lower().startswith("root") or not _WORTH_A_LOOK.isdisjoint(keys):
        return True
    return "name" in keys and ("AgentConfig.json" in file.text or "config_path" in file.text)


def _may_hold_root(file: File) -> bool:
    return file.name == "agent.py" and "root_agent" in file.text and "google.adk" not in file.text


def _may_set_release(file: File) -> bool:
    if file.suffix not in ("", ".toml", ".txt", ".lock", ".in", ".cfg") and not file.name.startswith("environment."):
        return False
    from deflint_rules.adk.data.releases import PACKAGE
    from deflint_rules.common.requirements import may_set_release

    return may_set_release(file, PACKAGE)


def _holds_root(folder: File) -> bool:
    return folder.join("root_agent.yaml").is_file


DIALECT = Adk()
