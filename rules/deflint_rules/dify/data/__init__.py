"""What Dify itself adds to its engine, read from its source up to DSL 0.7.0. The engine's own facts are in `vendor`."""

NEWEST_VERSION = "0.7.0"

GRAPH_MODES = ("workflow", "advanced-chat")
CONFIG_MODES = ("chat", "agent-chat", "completion")
AGENT_MODE = "agent"
MODES = (*GRAPH_MODES, *CONFIG_MODES, AGENT_MODE)
CLOSING_NODES = {"workflow": "end", "advanced-chat": "answer"}

PROVIDERS = {
    **{name: f"langgenius/{name}/{name}" for name in ("openai", "anthropic", "groq", "deepseek", "ollama", "bedrock")},
    "google": "langgenius/gemini/google",
}
"""The id of each provider in Dify's own plug-ins."""

TRIGGERS = ("trigger-webhook", "trigger-schedule", "trigger-plugin")
UNCHECKED_NODES = ("human-input", "datasource", "knowledge-index", "knowledge-retrieval-v2", *TRIGGERS)
PACKAGED_AGENT_KEYS = ("agent_node_kind", "agent_binding", "agent_job")
"""What tells an `agent` node that runs a package from one that runs a plug-in's strategy."""
CONTAINERS = ("iteration", "loop")
OLD_NODE_NAMES = {"variable-assigner": "variable-aggregator"}

SYSTEM_VARIABLES = ("files", "user_id", "app_id", "workflow_id", "workflow_run_id", "timestamp")
CHAT_VARIABLES = ("query", "conversation_id", "dialogue_count")
"""System variables that only a chatflow has."""
USER_INPUT = "userinput"
"""A second owner of system variables: recent releases write `userinput.files` for `sys.files`."""
VARIABLE_LISTS = {"env": "environment_variables", "conversation": "conversation_variables"}

OUTPUTS = {
    "answer": ("answer", "files"),
    "assigner": (),
    "code": (),
    "document-extractor": ("text",),
    "end": (),
    "http-request": ("body", "status_code", "headers", "files"),
    "if-else": ("result", "selected_case_id"),
    "iteration": ("output", "item", "index"),
    "iteration-start": (),
    "knowledge-retrieval": ("result",),
    "list-operator": ("result", "first_record", "last_record"),
    "llm": ("text", "reasoning_content", "usage", "finish_reason", "structured_output", "files"),
    "loop": ("loop_round", "index"),
    "loop-end": (),
    "loop-start": (),
    "parameter-extractor": ("__is_success", "__reason", "__usage", "__error"),
    "question-classifier": ("class_name", "class_id", "class_label", "usage"),
    "start": (),
    "template-transform": ("output",),
    "variable-aggregator": ("output",),
}
"""The outputs of each type of node, beside those that it declares. A type that is not here may have any."""
ERROR_OUTPUTS = ("error_message", "error_type")

TEXT, NUMBER, MAPPING, FILE, FILES, LIST = "a string", "a number", "an object", "a file", "a list of files", "a list"
TYPE_KINDS = {
    **dict.fromkeys(("string", "secret", "text-input", "paragraph", "select"), TEXT),
    **dict.fromkeys(("number", "integer", "float"), NUMBER),
    **dict.fromkeys(("array[string]", "array[number]", "array[object]", "array[boolean]"), LIST),
    "object": MAPPING,
    "file": FILE,
    "file-list": FILES,
}
"""The kind of each declared type. Booleans are left out, since they pass for numbers in some releases."""
FIXED_KINDS = {
    **dict.fromkeys(("llm.text", "template-transform.output", "http-request.body", "sys.query"), TEXT),
    "question-classifier.class_name": TEXT,
    "http-request.status_code": NUMBER,
    "knowledge-retrieval.result": LIST,
    "sys.dialogue_count": NUMBER,
    **dict.fromkeys(("sys.files", "userinput.files"), FILES),
}
OPERAND_KINDS = {
    **dict.fromkeys(("=", "≠", ">", "<", "≥", "≤", "+=", "-=", "*=", "/="), (NUMBER,)),
    **dict.fromkeys(("is", "is not", "start with", "end with"), (TEXT,)),
    **dict.fromkeys(("contains", "not contains"), (TEXT, LIST, FILES)),
    **dict.fromkeys(("append", "extend", "remove-first", "remove-last"), (LIST, FILES)),
    "set": (TEXT, NUMBER, MAPPING),
}
"""What each operator of a condition or an assigner works on. The others work on anything."""
