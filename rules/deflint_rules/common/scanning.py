"""Look into files that may be anyone's without keeping them, so that memory does not grow with the project."""

from __future__ import annotations

from deflint.api import File

_SMALL = 2**16


def skim(file: File) -> str:
    """The text of a file, which then does not hold on to it unless it has been parsed."""
    text = file.text
    file.release()
    return text


def kept_if(is_ours: bool, file: File) -> bool:
    """Pass on a verdict that took parsing. A small file's data stays in any case, for the next dialect to share."""
    if not is_ours and len(file.text) > _SMALL:
        file.release(even_if_parsed=True)
    return is_ours
