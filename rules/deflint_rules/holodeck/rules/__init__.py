"""HoloDeck's rules."""
