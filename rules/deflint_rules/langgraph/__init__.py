"""LangGraph: graphs and agents in Python, `langgraph.json`, and the TypeScript that it names."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from deflint.api import File, JsonSchema
from deflint_rules.common.dialect import WithPython
from deflint_rules.common.targets import target_option

_CODE = (".py", ".ts", ".mts", ".cts", ".tsx", ".js", ".mjs", ".cjs", ".jsx")
_MANIFESTS = (".toml", ".lock", ".txt")


class LangGraph(WithPython):
    name = "langgraph"
    title = "LangGraph"
    suffixes = (".json", ".py")
    kinds = ("config", "module", "graph", "agent")
    modules = ("langgraph", "langchain.agents", "deepagents")
    packages = ("langgraph", "langchain")
    options = target_option(name, "langgraph")

    def recognise(self, file: File) -> bool:
        if file.suffix == ".py":
            return super().recognise(file)
        if file.name != "langgraph.json" and "langgra.ph" not in file.text:
            return False
        from deflint_rules.langgraph.recognition import is_config

        return is_config(file)

    def dependents(self, file: File) -> Iterable[File]:
        if file.suffix not in _CODE and not (file.suffix in _MANIFESTS and "langgraph" in file.text):
            return super().dependents(file)
        from deflint_rules.langgraph.recognition import configs_that_depend_on

        return [*super().dependents(file), *configs_that_depend_on(file)]

    def schemas(self) -> Mapping[str, JsonSchema]:
        from deflint_rules.langgraph.shapes import editor_schema

        return {"langgraph": editor_schema()}


DIALECT = LangGraph()
