def in_stock(plant: str) -> bool:
    """Say whether a plant can be ordered today."""
    return plant in ("fern", "lavender")
