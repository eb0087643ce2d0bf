"""ObjectStack's rules."""
