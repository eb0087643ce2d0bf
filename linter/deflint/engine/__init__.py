"""One run: choose the definitions, judge them, and work out fixes."""
