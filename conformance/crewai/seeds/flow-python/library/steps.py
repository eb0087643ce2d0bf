def count(flow, shelf):
    return [shelf]
