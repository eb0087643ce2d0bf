"""A project with each kind of part that the dialect has, and the text of those parts."""

import json

from deflint_rules.langgraph.rules import examples

CONFIG = {
    "dependencies": ["."],
    "graphs": {"agent": {"path": "./agent.py:graph", "description": "Helps the customer."}},
    "env": {"OPENAI_API_KEY": "k1", "OPENAI_BASE_URL": "a:80"},
    "store": {"index": {"embed": "openai:text-embedding-3-small"}},
    "checkpointer": {"backend": "mongo", "uri": "mongodb://b.invalid"},
    "webhooks": {"headers": {"Authorization": "k2", "Accept": "text/plain"}},
}
FILES = {**examples.project(), "langgraph.json": json.dumps(CONFIG, indent=2)}
DECLARED = {
    "Prompt": ["Helps the customer."],
    "Model": ["openai:text-embedding-3-small"],
    "Credential": ["k1", "k2"],
    "Endpoint": ["a:80", "mongodb://b.invalid"],
}
