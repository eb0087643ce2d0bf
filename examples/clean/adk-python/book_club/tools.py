def past_books() -> list[str]:
    """List the novels that the club has read."""
    return ["Middlemarch", "Things Fall Apart"]
