PRICES = {"chain": 25, "tyre": 30, "brake pads": 12}


def part_price(part: str) -> dict[str, int | None]:
    """Give the price of a spare part in euros."""
    return {"price": PRICES.get(part)}
