"""Facts about models. `scripts/model_table.py` writes `models.tsv`."""

CLIENT_DEFAULTS = {"langchain_openai.ChatOpenAI": "openai/gpt-3.5-turbo"}
"""What a client takes if it is given no name."""
