def exact(context):
    return True
