def price(item):
    return 3
