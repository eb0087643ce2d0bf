"""Instantiate a project's crew class and build its crew, which is all that happens before kickoff."""

import importlib
import sys
from pathlib import Path


def load(folder: Path) -> None:
    sys.path.insert(0, str(folder))
    importlib.import_module("crew").Library().crew()
