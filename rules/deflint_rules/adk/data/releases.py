"""Releases of ADK for Python."""

PACKAGE = "google-adk"
NEWEST_KNOWN = "2.17.1"
GENAI, NEWEST_GENAI, NEXT_GENAI = "google-genai", "3.12.0", "3.12.1"

Since = tuple[str, str]
"""The first release that refuses something: of the 1.x line, which gets security fixes, and of the 2.x line."""

ARGS_UNDER_WEB = ("1.28.1", "2")
ARGS_OF_CODE = ("2", "2.2")
PATHS_OUTSIDE = ("1.39.1", "2.4")
BLOCKED_MODULES = STDIO_SERVERS = ("1.39.1", "2.7")
SEARCH_WITH_SUB_AGENTS = ("2", "2.8")
ROUTES_FROM_START = ("2", "2.5")
NULLS = ("2", "2.9")
FOLDER_NAMES = ("1.28", "2")
FOLDER_AS_APP_NAME = ("2.17.1", "2.17.1")
"""`adk web` names an `App` after the folder, which must then start with a letter. Earlier ones were not examined."""
CALLBACKS_BY_POSITION, THINKING_IN_CONFIG = "2.9", "1.23"
DEFAULT_MODELS = (
    ("2.3", "google/gemini-3.5-flash"),
    ("2.2", "google/gemini-3-flash-preview"),
    ("1.22", "google/gemini-2.5-flash"),
)
"""Each with its first release. Earlier releases have none."""
ONCE_NULLABLE = (
    "sub_agents",
    "tools",
    "model",
    "model_code",
    "disallow_transfer_to_parent",
    "disallow_transfer_to_peers",
)
