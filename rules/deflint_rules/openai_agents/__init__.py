"""The OpenAI Agents SDK, whose package is `openai-agents` and whose import is `agents`."""

from deflint.api import File
from deflint_rules.common.dialect import OnlyPython
from deflint_rules.common.targets import target_option


class OpenAIAgents(OnlyPython):
    name = "openai-agents"
    title = "OpenAI Agents SDK"
    modules = ("agents",)
    packages = ("openai-agents",)
    options = target_option(name, *packages)

    def recognise(self, file: File) -> bool:
        if not (names := self.imported_by(file)):
            return False
        from deflint_rules.openai_agents.recognition import means_the_sdk

        return means_the_sdk(file, names)


DIALECT = OpenAIAgents()
