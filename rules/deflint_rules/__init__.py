"""What deflint knows about frameworks. Every folder with a `DIALECT` is found by the engine."""

REDIRECTS = {
    "crewai/python-syntax": "common/invalid-python",
    "holodeck/credential": "common/credential",
    "holodeck/template-balance": "common/template-balance",
}
"""The ids of dialects' rules that were merged into another. Users' settings, comments and baselines may name them."""


def data_date() -> str:
    """How recent the facts are that change with time, for `--version`."""
    from deflint_rules.common.model_table import table

    return f"models as of {table().date}"
