def price(item: str, amount: int) -> int:
    return len(item) * amount


def make_tool(args):
    return price
