"""The one reader of Python. docs/architecture.md says how its modules fit together."""
