"""The rules of the OpenAI Agents SDK."""
