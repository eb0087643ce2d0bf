"""The rules for the keys and values of the file itself."""

from __future__ import annotations

from collections.abc import Iterator

from deflint.api import ERROR, WARNING, Problem, remove, rule, tagged_rule
from deflint_rules.common.standard import DEEP_LIST, standard_rules
from deflint_rules.langgraph.definitions import LangGraphDefinition
from deflint_rules.langgraph.definitions.config import Config
from deflint_rules.langgraph.rules.examples import project

STANDARD = standard_rules(
    LangGraphDefinition,
    project('"pip_installer": "uv",\n  "http": {"cors": {"max_age": 600}}'),
    {
        "syntax": ("600}", "600,}"),
        "limit": ("600", DEEP_LIST),
        "duplicate-key": ('"uv",', '"uv",\n  "pip_installer": "pip",'),
        "unknown-key": ("max_age", "maxAge"),
        "missing-key": ("dependencies", "dependancies"),
        "wrong-type": ("600", '"10 minutes"'),
        "invalid-value": ('"uv"', '"UV"'),
    },
    fixable=("unknown-key", "missing-key", "wrong-type", "invalid-value"),
    levels={"unknown-key": WARNING},
)

VERSION = tagged_rule(
    "langgraph/version",
    ERROR,
    """A version of Python, Node.js or the server is one that the CLI refuses.

    Each is a string. `python_version` is a major and a minor version, from 3.11 on. `node_version` is a major
    version alone, from 20 on; one that only the Python CLI takes is a warning.
    """,
    on=Config,
    bad=project('"python_version": "3.12.4"'),
    good=project('"python_version": "3.12"'),
    fixable=True,
)

CONFLICT = tagged_rule(
    "langgraph/conflict",
    ERROR,
    """A key is refused along with another, or has been replaced by another.

    `source` takes the place of `dependencies`, and of the top-level `project_root` and `package`. `api_version` and
    `_INTERNAL_docker_tag` both choose the image.
    """,
    on=Config,
    bad=project('"api_version": "0.16",\n  "_INTERNAL_docker_tag": "3.12"'),
    good=project('"api_version": "0.16"'),
    fixable=True,
)

GIT_CREDENTIALS = tagged_rule(
    "langgraph/git-credentials",
    ERROR,
    """A git dependency has a user name or a token in its address.

    It would stay in the image, so every command of the CLI refuses it, even as a variable.
    """,
    on=Config,
    bad=project(needs='[".", "git+https://${TOKEN}@example.com/shop/tools.git"]'),
    good=project(needs='[".", "git+https://example.com/shop/tools.git"]'),
)


@rule(
    "langgraph/needless-node-version",
    WARNING,
    on=Config,
    bad=project('"node_version": "20"'),
    good=project(),
    fixable=True,
)
def needless_node_version(config: Config) -> Iterator[Problem]:
    """`node_version` is set although every graph is Python.

    The Python CLI then takes it for a JavaScript project, and its `langgraph dev` refuses to start. An image gets
    Node.js for `ui` without this key.
    """
    entry = config.node["node_version"]
    if entry.text and not config.app.has_js and not config.validation.is_faulty(entry):
        message = '"node_version" stops "langgraph dev" in a project whose graphs are all Python'
        yield Problem(entry.key_place, message, "remove it", remove(entry, safe=False))
