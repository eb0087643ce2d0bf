"""HoloDeck's subcommands."""
