"""The keys and values of the file itself."""

import pytest

from langgraph.projects import ABSENT, brief, python, typescript

UV = {
    "pyproject.toml": '[project]\nname = "shop"\n',
    "uv.lock": '[[package]]\nname = "shop"\nversion = "1"\nsource = { editable = "." }\n',
}


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({"python_version": "3.14-bookworm", "api_version": ">~=0.11.0.dev5", "image_distro": None}, []),
        ({"python_version": "3.12.4"}, ['4:19 error version -> "3.12"']),
        ({"python_version": "3.9"}, ['4:19 error version -> "3.11"']),
        ({"python_version": "3"}, ['4:19 error version -> "3.11"']),
        ({"python_version": 3.12}, ['4:19 error version -> "3.12"']),
        ({"python_version": 3.9}, ['4:19 error version -> "3.11"']),
        ({"python_version": "3.12-bullseye"}, ['4:19 error version -> "3.12-bookworm"']),
        ({"python_version": None}, ['4:19 warning version -> "3.11"']),
        ({"api_version": "latest"}, ["4:16 error version"]),
        ({"api_version": "v0.16.7.1"}, ['4:16 error version -> "0.16.7"']),
        ({"node_version": "20"}, ["4:1 warning needless-node-version ->"]),
        ({"node_version": "18"}, ['4:17 error version -> "20"']),
        ({"image_distro": "bullseye"}, ['4:17 error invalid-value -> "bookworm"']),
        ({"image_distro": ""}, ["4:17 warning invalid-value"]),
        ({"keep_pkg_tools": ["whel"]}, ['4:20 error invalid-value -> "wheel"']),
        ({"keep_pkg_tools": "true"}, ["4:19 error wrong-type -> true"]),
        ({"dependencies": ABSENT}, ["1:1 error missing-key"]),
        ({"dependencies": []}, ["3:1 error missing-key"]),
        ({"dependencies": None}, ["3:17 error wrong-type"]),
        ({"dependencies": "."}, ["3:17 warning wrong-type -> []"]),
        ({"dependencies": ABSENT, "requirements": ["."]}, ['3:1 error missing-key -> "dependencies"']),
        ({"dependencies": [".", "git+https://me@example.com/a.git"]}, ["3:23 error git-credentials"]),
        ({"dependencies": [".", "git+ssh://git@example.com/a.git@v1"]}, []),
        ({"graphs": {}}, ["2:1 error invalid-value"]),
        ({"graphs": {"a": {"pth": "./agent.py:graph"}}}, ['2:18 error missing-key -> "path"']),
        ({"graphs": {"a": {"path": "./agent.py:graph", "description": 1}}}, ['2:61 warning wrong-type -> ""']),
        ({"env": {"PORT": 80, "UNSET": None}}, ['4:17 warning wrong-type -> ""']),
        ({"dockerfile_lines": [1]}, ['4:22 warning wrong-type -> ""']),
        ({"environment": ".env"}, ['4:1 warning unknown-key -> "env"']),
        ({"project_root": ".."}, ["4:1 error conflict"]),
        ({"http": {"disable_store": "yes", "cors": {"max_age": "60"}}}, []),
        ({"http": {"mount_prefix": "/api/"}}, []),
        ({"http": {"mount_prefix": "/noauth"}}, ["4:26 error invalid-value"]),
        ({"http": {"mount_prefix": "api"}}, ["4:26 error invalid-value"]),
        ({"http": {"disable_stor": True}}, ['4:10 warning unknown-key -> "disable_store"']),
        ({"store": {"index": {"dims": 3}}}, ["4:11 error missing-key"]),
        ({"store": {"index": {"embd": "openai:x", "dims": 3}}}, ['4:21 error missing-key -> "embed"']),
        ({"store": {"index": {"embd": "openai:x"}}}, ['4:21 warning unknown-key -> "embed"']),
        ({"store": {"index": {"embed": "./agent.yp:embed"}}}, ["4:30 error invalid-value"]),
        ({"pip_installer": None}, ["4:18 warning invalid-value"]),
        ({"dockerfile_lines": None}, ["4:21 warning wrong-type"]),
        ({"store": {"index": {"embed": "text-embedding-3-small"}}}, ["4:30 error invalid-value"]),
        ({"store": {"index": {"embed": "opnai:x"}}}, ["4:30 error invalid-value -> openai"]),
        ({"store": {"index": {"embed": "voyage:x"}}}, ["4:30 warning invalid-value"]),
        ({"checkpointer": {"backend": "custom"}}, ["4:1 error missing-key"]),
        ({"webhooks": {"headers": {"a": "${{ env.LG_WEBHOOK_A }}"}}}, []),
        ({"webhooks": {"headers": {"a": "${{ env.HOME }}"}}}, ["4:31 error invalid-value"]),
        ({"webhooks": {"headers": {"a": "${{ env.HOME }}"}, "env_prefix": ""}}, []),
    ],
)
def test_python_project(keys, expected, check):
    assert brief(check(python(**keys))) == expected


def test_a_byte_order_mark_is_refused_in_the_config_alone_and_hides_nothing(check):
    files = {name: "\ufeff" + text for name, text in python(python_version="3").items()}
    assert brief(check(files)) == ["1:1 error syntax", '4:19 error version -> "3.11"']


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({"node_version": "24", "node_loader": "tsx", "store": {"index": {"dims": 3}}}, []),
        ({"node_version": 22}, ['3:17 error version -> "22"']),
        ({"node_version": "22.1.0"}, ['3:17 error version -> "22"']),
        ({"node_version": "23"}, ['3:17 warning version -> "24"']),
        ({"api_version": "~=0.16"}, ['3:16 warning version -> "0.16"']),
        ({"env": {"PORT": 80}}, ['3:17 error wrong-type -> ""']),
        ({"http": {"disable_store": "true"}}, ["3:27 error wrong-type -> true"]),
        ({"image_distro": "alpine"}, ["3:17 warning invalid-value"]),
        ({"graphs": ABSENT, "node_version": "20", "grpahs": {"a": "./a.ts:a"}}, ['3:1 error missing-key -> "graphs"']),
        ({"env": ["PORT"]}, ["3:1 warning wrong-type"]),
        ({"node_version": None}, ['3:17 warning version -> "20"']),
        ({"node_version": ""}, ['3:17 warning version -> "20"']),
        ({"python_version": "3.12"}, ["1:1 warning missing-key"]),
        ({"dependencies": ["./nowhere"]}, []),
    ],
)
def test_typescript_project(keys, expected, check):
    assert brief(check(typescript(**keys))) == expected


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({"source": {"kind": "uv", "package": "Shop"}}, []),
        ({"source": {"kind": "uv"}, "dependencies": ["."]}, ["3:1 error conflict ->"]),
        ({"source": {"kind": "uv", "package": None}}, []),
        ({"source": {"kind": "uv"}, "python_version": None}, ['4:19 error version -> "3.11"']),
        ({"sorce": {"kind": "uv"}}, ['3:1 error missing-key -> "source"']),
        ({"source": {"kind": "uv", "root": " "}}, ["3:34 error invalid-value"]),
        ({"source": {"kind": "uv", "root": "app"}}, ["3:34 warning local-dependency"]),
        ({"source": {"kind": "uv", "package": "shap"}}, ['3:37 warning local-dependency -> "shop"']),
    ],
)
def test_uv_source(keys, expected, check):
    assert brief(check(python(files=UV, **{"dependencies": ABSENT, **keys}))) == expected


@pytest.mark.parametrize(
    ("keys", "takes_it", "refuses_it"),
    [
        ({"image_distro": "bullseye"}, "langgraph-cli==0.4.12", "langgraph-cli==0.4.13"),
        ({"source": "./src"}, "langgraph-cli<0.4.20", "langgraph-cli>=0.4"),
        ({"priority": {"path": "./queue.py:queue"}}, "langgraph-cli==0.4.37", "langgraph-cli==0.4.38"),
        ({"dependencies": [".", "git+https://me@example.com/a"]}, "langgraph-cli==0.4.32", "langgraph-cli==0.4.33"),
        ({"http": {"middleware_order": "last"}}, "langgraph-api==0.4.46", "langgraph-api==0.4.47"),
        ({"image_distro": "alpine"}, "langgraph-cli>=9", "langgraph-cli"),
    ],
)
def test_level_follows_the_release_in_use(keys, takes_it, refuses_it, check):
    for requirement, level in ((takes_it, "warning"), (refuses_it, "error")):
        result = check(python(files={"requirements.txt": requirement}, **keys))
        assert [finding.level for finding in result.findings] == [level]


def test_message_does_not_quote_a_variable(check):
    (finding,) = check(python(env={"PIN": 48151623})).findings
    assert "48151623" not in finding.message + finding.help
