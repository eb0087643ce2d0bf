"""One spelling of a model, and one reading of what a command starts."""

import pytest

from deflint.api import Command, Model, Node, Unknown
from deflint_rules.common.launchers import started_by
from deflint_rules.common.models import model_name


def node(value, *path):
    return Node(None, path, Unknown(value) if "${" in str(value) else value)


@pytest.mark.parametrize(
    ("provider", "name", "spelt"),
    [
        (None, "gemini-2.5-flash", "google/gemini-2.5-flash"),
        (None, "gemini/gemini-2.5-flash", "google/gemini-2.5-flash"),
        (None, "models/gemini-2.5-flash", "google/gemini-2.5-flash"),
        (None, "o3", "openai/o3"),
        (None, "OpenAI/gpt-4o", "openai/gpt-4o"),
        (None, "openai:gpt-4o", "openai/gpt-4o"),
        (None, "claude-sonnet-4-5", "anthropic/claude-sonnet-4-5"),
        (None, "ollama_chat/llama3:8b", "ollama/llama3:8b"),
        (None, "us.anthropic.claude-x-v1:0", "bedrock/us.anthropic.claude-x-v1:0"),
        (None, "llama3:8b", "llama3:8b"),
        (None, "gpt-oss-20b", "gpt-oss-20b"),
        (None, "openrouter/openai/gpt-4o", "openrouter/openai/gpt-4o"),
        ("azure_openai", "gpt-4o", "azure/gpt-4o"),
        ("openai", "openai/gpt-4o", "openai/gpt-4o"),
        ("groq", "openai/gpt-oss-20b", "groq/openai/gpt-oss-20b"),
        ("langgenius/gemini/google", "gemini-2.5-pro", "google/gemini-2.5-pro"),
        ("${PROVIDER}", "gpt-4o", "None"),
        ("openai", "${MODEL}", "None"),
        ("openai", None, "None"),
    ],
)
def test_model_is_spelt_as_provider_and_name(provider, name, spelt):
    assert str(model_name(Model(node(name), provider=node(provider)))) == spelt


def test_default_provider_serves_only_a_name_of_no_known_family():
    spelt = [str(model_name(Model(node(name), default_provider="openai"))) for name in ("mine", "claude-x", "groq/x")]
    assert spelt == ["openai/mine", "anthropic/claude-x", "groq/x"]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("npx,-y,@acme/files@1.2,/srv", ["npm @acme/files 1.2 at 2"]),
        ("C:\\node\\npx.cmd,--registry,https://r.invalid,files@latest", ["npm files latest at 3"]),
        ("npx,-p,one,--package=two@2,run", ["npm one  at 2", "npm two 2 at 3"]),
        ("npx,trusted@npm:other@3", ["npm other 3 at 1"]),
        ("npx,./server", ["program ./server  at 1"]),
        ("npx,${PACKAGE}", ["npm None  at 1"]),
        ("npx,files@${VERSION}", ["npm files ${VERSION} at 1"]),
        ("npx,-y", ["program npx  at 0"]),
        ("npx -y files", ["npm files  at 0"]),
        ("npm,exec,--yes,--,files", ["npm files  at 4"]),
        ("npm,start", ["program npm  at 0"]),
        ("pnpm,dlx,files", ["npm files  at 2"]),
        ("deno,run,-A,npm:files@1", ["npm files 1 at 3"]),
        ("uvx,--python,3.12,git-server==1.0", ["pypi git-server 1.0 at 3"]),
        ("uvx,--from,kit[cli]>=2,--with,more,serve", ["pypi kit >=2 at 2", "pypi more  at 4"]),
        ("uvx,--from,git+https://h.invalid/r@v1,serve", ["program git+https://h.invalid/r@v1  at 2"]),
        ("uvx,kit@https://h.invalid/k", ["program https://h.invalid/k  at 1"]),
        ("uv,tool,run,kit@latest", ["pypi kit latest at 3"]),
        ("uv,--directory,/srv,run,python,-m,kit", ["program kit  at 6"]),
        ("pipx,run,--spec,kit==1,serve", ["pypi kit 1 at 3"]),
        ("docker,run,-i,--rm,-e,TOKEN,-v,a:b,ghcr.io/acme/kit:1,stdio", ["image ghcr.io/acme/kit 1 at 8"]),
        ("docker,run,--network=host,-it,host:5000/kit", ["image host:5000/kit  at 4"]),
        ("podman,run,kit@sha256:ab", ["image kit sha256:ab at 2"]),
        ("docker,${ARGUMENTS}", ["program None  at 1"]),
        ("docker,exec,-i,box,serve", ["program docker  at 0"]),
        ("cmd,/c,npx,-y,files", ["npm files  at 4"]),
        ("bash,-lc,cd /srv && A=1 npx one | uvx $TWO", ["npm one  at 2", "pypi None  at 2"]),
        ("sh,-c,exec npx 'one", ["npm 'one  at 2"]),
        ("sh,start.sh", ["program sh  at 0"]),
        ("env,A=1,npx,files", ["npm files  at 3"]),
        ("/usr/bin/python3.12,-u,server.py", ["program server.py  at 2"]),
        ("/opt/my tools/serve,--stdio", ["program /opt/my tools/serve  at 0"]),
        ("${COMMAND},files", ["program None  at 0"]),
        ("", []),
    ],
)
def test_command_is_read_through_its_launcher(line, expected):
    command, *args = (node(word, index) for index, word in enumerate(line.split(",")))
    started = started_by(Command(command, args=args))
    assert [f"{one.kind} {one.name} {one.version} at {one.node.key}" for one in started] == expected
