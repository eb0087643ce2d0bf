"""HoloDeck's agents, and the files that go with them."""
