"""What a project's Python defines. It is parsed, never imported."""
