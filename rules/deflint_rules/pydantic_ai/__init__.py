"""Pydantic AI."""

from deflint_rules.common.dialect import OnlyPython
from deflint_rules.common.targets import target_option


class PydanticAI(OnlyPython):
    name = "pydantic-ai"
    title = "Pydantic AI"
    modules = ("pydantic_ai",)
    packages = ("pydantic-ai", "pydantic-ai-slim")
    options = target_option(name, *packages)


DIALECT = PydanticAI()
