"""A linter for AI agents, in files or in Python. `check` is the library entry; `deflint.api` is for rules."""

from deflint.base import __version__

__all__ = ["Finding", "Level", "Location", "Result", "UsageError", "__version__", "check"]

TYPE_CHECKING = False  # The command imports this module before it can handle Ctrl-C, so even `typing` has to wait.
if TYPE_CHECKING:
    from deflint.base.errors import UsageError
    from deflint.library import check
    from deflint.model.findings import Finding, Level, Location, Result
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from deflint import library
        from deflint.base import errors
        from deflint.model import findings

        return getattr({"check": library, "UsageError": errors}.get(name, findings), name)
