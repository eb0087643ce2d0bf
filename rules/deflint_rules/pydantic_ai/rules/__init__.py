"""The rules of Pydantic AI."""
