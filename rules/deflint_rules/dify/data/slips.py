"""What people write in place of Dify's words, where no rule of spelling leads from one to the other."""

MODE_SLIPS = {"chatflow": "advanced-chat"}
NODE_SLIPS = {
    **dict.fromkeys(("http", "api", "request"), "http-request"),
    **dict.fromkeys(("if", "condition", "branch", "switch"), "if-else"),
    **dict.fromkeys(("knowledge", "knowledge-base", "retrieval", "rag"), "knowledge-retrieval"),
    **dict.fromkeys(("template", "jinja", "jinja2"), "template-transform"),
    **dict.fromkeys(("begin", "input"), "start"),
    **dict.fromkeys(("reply", "response", "direct-answer"), "answer"),
    "output": "end",
    "python": "code",
}
OWNER_SLIPS = {"system": "sys", "environment": "env"}
TYPE_SLIPS = {
    **dict.fromkeys(("str", "text"), "string"),
    **dict.fromkeys(("int", "integer", "float"), "number"),
    **dict.fromkeys(("dict", "json", "map"), "object"),
    **dict.fromkeys(("array", "list", "array[str]", "list[str]"), "array[string]"),
    "bool": "boolean",
}
VALUE_SLIPS = {
    **dict.fromkeys(("==", "equals", "eq"), "="),
    **dict.fromkeys(("!=", "<>", "not equals"), "≠"),
    ">=": "≥",
    "<=": "≤",
    "greater than": ">",
    "less than": "<",
    "is empty": "empty",
    "is not empty": "not empty",
    "is null": "null",
    "is not null": "not null",
    "python": "python3",
    "js": "javascript",
    "none": "no-auth",
    "human": "user",
    **TYPE_SLIPS,
}
FIELD_SLIPS = {
    **dict.fromkeys(("string", "str", "text", "input"), "text-input"),
    **dict.fromkeys(("integer", "int", "float"), "number"),
    **dict.fromkeys(("boolean", "bool"), "checkbox"),
    **dict.fromkeys(("object", "json"), "json_object"),
    "textarea": "paragraph",
    "files": "file-list",
    "image": "file",
}
KEY_SLIPS = {
    "LLMNodeChatModelMessage": {"content": "text"},
    "LLMNodeData": {"prompt": "prompt_template", "messages": "prompt_template"},
    "CodeNodeData": {"language": "code_language", "inputs": "variables"},
    "StartNodeData": {"inputs": "variables"},
    "VariableEntity": {"name": "variable"},
    "VariableSelector": {"name": "variable", "selector": "value_selector"},
    "OutputVariableEntity": {"name": "variable", "selector": "value_selector"},
    "Condition": {"operator": "comparison_operator"},
    "Case": {"id": "case_id"},
}
"""The usual wrong keys, by the model of `vendor.MODELS` in which they stand."""
