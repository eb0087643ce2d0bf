"""The one exception that reaches users, and the words for any other."""

from deflint.base.masking import mask_stray


class UsageError(Exception):
    """A mistake in the command line or the settings. The message names the cause, and `details` list the places."""

    def __init__(self, summary: str = "", *details: str) -> None:
        super().__init__("\n".join([summary, *details]))
        self.summary = summary
        self.details = details

    @property
    def one_line(self) -> str:
        """The message on one line, for a place that has no room for a list."""
        return f"{self.summary}: {'; '.join(self.details)}" if self.details else self.summary


def internal_error(error: Exception) -> str:
    """An exception may quote whatever was being read."""
    if isinstance(error, MemoryError):
        return "ran out of memory, so there is no verdict"
    return f"internal error: {type(error).__name__}: {mask_stray(str(error))}"
