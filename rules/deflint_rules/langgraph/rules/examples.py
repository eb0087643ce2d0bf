"""The small projects in the rules' documentation."""

from deflint.api import Example

GRAPH = "from langgraph.graph import MessagesState, StateGraph\n\nbuilder = StateGraph(MessagesState)\n"
COMPILED = GRAPH + "graph = builder.compile()\n"


def project(more: str = "", *, graph: str = "./agent.py:graph", code: str = COMPILED, needs: str = '["."]') -> Example:
    """A Python project. `more` is a further entry of its config."""
    entries = [f'"dependencies": {needs}', f'"graphs": {{"agent": "{graph}"}}', *filter(None, [more])]
    return {"langgraph.json": "{\n  " + ",\n  ".join(entries) + "\n}\n", "agent.py": code}
