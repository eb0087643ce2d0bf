"""The one exception that reaches users."""


class UsageError(Exception):
    """A mistake in the command line or the settings. The message names the cause."""
