from crewai.tools import BaseTool


class CatalogueTool(BaseTool):
    name: str = "catalogue"
    description: str = "Finds a book."

    def _run(self, title: str) -> str:
        return title
