"""Load a project as `holodeck test` does. A project with no agent is a config alone."""

from pathlib import Path

from holodeck.config.loader import ConfigLoader


def load(folder: Path) -> None:
    loader = ConfigLoader()
    loader.load_project_config(str(folder))
    if (folder / "agent.yaml").exists():
        loader.load_agent_yaml(str(folder / "agent.yaml"))
