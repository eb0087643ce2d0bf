"""What deflint knows about frameworks. Every folder with a `DIALECT` is found by the engine."""


def data_date() -> str:
    """How recent the facts are that change with time, for `--version`."""
    from deflint_rules.common.model_table import table

    return f"models as of {table().date}"
