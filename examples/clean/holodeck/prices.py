PRICES = {"puncture": 12, "chain": 35, "wheel": 60}


def quote(repair: str) -> int:
    return PRICES[repair]
