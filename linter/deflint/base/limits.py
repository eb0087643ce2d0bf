"""How large a definition may be. Past these, a file is refused instead of exhausting the machine."""

MAX_BYTES = 10 * 2**20
MAX_PYTHON = 2**20
"""Characters. A syntax tree can take several hundred times the size of its text."""
MAX_DEPTH = 100
MAX_NODES = 1_000_000
CHARACTERS_PER_NODE = 64
"""A repeated string counts as one more value for every this many characters."""
MAX_FINDINGS = 1000
"""For one rule in one file. More would help nobody."""

TOO_LARGE = "the file is over the size limit of 10 MiB"
TOO_MUCH_PYTHON = "the code is over the size limit of 1 MiB"
TOO_DEEP = f"the file is nested beyond the limit of {MAX_DEPTH} levels"
TOO_MANY = f"the file is over the limit of {MAX_NODES:,} values"
