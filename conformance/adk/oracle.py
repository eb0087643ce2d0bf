"""Load an agent as the `adk` command does. Toolsets connect on first use, so nothing is started."""

import sys
from pathlib import Path

from google.adk.agents.config_agent_utils import from_config


def load(folder: Path) -> None:
    sys.path.insert(0, str(folder))
    from_config(str(folder / "shop" / "root_agent.yaml"))
