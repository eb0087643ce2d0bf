from langgraph.checkpoint.memory import InMemorySaver
from langgraph.store.memory import InMemoryStore

saver = InMemorySaver()
shelves = InMemoryStore()


def embed(texts):
    return [[len(text)] for text in texts]
