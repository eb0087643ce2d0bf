from crewai.tools import BaseTool


class Drawers(BaseTool):
    name: str = "drawers"
    description: str = "Lists the seeds in stock."

    def _run(self) -> str:
        return "broad bean, chard, leek, pea, radish"
