def note(value):
    return value


def check(output):
    return True, output
