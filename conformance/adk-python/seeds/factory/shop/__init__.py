from . import agent  # keep
