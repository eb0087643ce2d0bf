"""Look into files that may be anyone's without keeping them, so that memory does not grow with the project."""

from __future__ import annotations

from deflint.api import File


def skim(file: File) -> str:
    """The text of a file, which then does not hold on to it unless it has been parsed."""
    text = file.text
    file.release()
    return text
