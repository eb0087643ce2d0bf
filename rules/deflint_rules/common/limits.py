"""How much code or template text is read. A syntax tree can take several hundred times the size of its text."""

MAX_CODE = 2**20
"""Characters. Longer code counts as code that does not parse, as Python does."""
TOO_MUCH_CODE = "the code is over the size limit of 1 MiB"
