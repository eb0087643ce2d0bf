def price(request: str):  # keep
    return {"price": len(request)}


def before_model(callback_context, llm_request):  # keep body
    return None


def before_tool(tool, args, tool_context):  # keep body
    return None
