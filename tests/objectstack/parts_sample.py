"""A project with each kind of part that the dialect has, and the text of those parts."""

from deflint_rules.objectstack.rules import examples

FILES = {**examples.agent("model: { provider: 'openai', model: 'gpt-4o' },"), **examples.skill()}
DECLARED = {"Prompt": ["Answer briefly.", "Support clerk"], "Model": ["gpt-4o"], "Tool": ["query_records"]}
