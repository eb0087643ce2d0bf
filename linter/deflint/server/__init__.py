"""The language server. Only `deflint server` imports it, since it needs the `server` extra."""
