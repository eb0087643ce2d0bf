"""What a project's Python says about its crews. It is parsed, never imported."""
