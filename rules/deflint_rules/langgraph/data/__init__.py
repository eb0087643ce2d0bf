"""What `vendor.py` cannot hold: facts about the JavaScript CLI 1.7.0, and about earlier releases of the Python one."""

from deflint.api import Json

JSON = Json(allow_nan=True, allow_bom=False)
FILE_NAME = "langgraph.json"
CLI, SERVER, LIBRARY = "langgraph-cli", "langgraph-api", "langgraph"

NEVER_EMPTY = ("pip_installer", "dockerfile_lines")
"""For these, `langgraph build` does not take null to mean unset."""

JS_NODE_VERSIONS = ("20", "22", "24")
JS_KEYS = (
    *("graphs", "env", "auth", "http", "store", "ui", "ui_config", "dockerfile_lines", "docker_compose_file"),
    *("node_version", "node_loader", "api_version", "_INTERNAL_docker_tag"),
)
"""The keys that the JavaScript CLI reads in a project without Python."""

CHECKED_SINCE = {
    "image_distro": "0.2.11",
    "pip_installer": "0.3.3",
    "keep_pkg_tools": "0.3.4",
    "api_version": "0.3.7",
    "encryption": "0.4.8",
    "source": "0.4.20",
    "project_root": "0.4.20",
    "package": "0.4.20",
    "priority": "0.4.38",
}
"""Earlier releases of the CLI ignore these keys."""
KEYS_AS_NODES_SINCE = "0.5"
"""The release of the library from which a node may have the name of a state key."""
BULLSEYE_REFUSED_SINCE = "0.4.13"
GIT_CREDENTIALS_REFUSED_SINCE = "0.4.33"
SECTIONS_CHECKED_SINCE = "0.4.47"
"""The release of the server that began to validate `http` and the other sections."""
