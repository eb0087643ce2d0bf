"""Compare deflint's verdicts with those of the frameworks' own loaders. See README.md."""
