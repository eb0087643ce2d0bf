"""What deflint knows about frameworks. Every folder with a `DIALECT` is found by the engine."""
