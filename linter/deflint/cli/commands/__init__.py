"""The subcommands. Each module holds the click command of the same name."""
