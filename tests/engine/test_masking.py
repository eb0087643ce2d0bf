import pytest

from deflint.base.masking import mask
from deflint.report import FORMATS
from support import AGENT

SECRET = "Zq8vTr4Lx9Wm2Kp7"
SERVER = "tools:\n  - name: a\n    type: mcp\n    description: A.\n    command: npx\n"
LEAKS = {
    "plain": AGENT.replace("  name", f"  api_key: {SECRET}\n  name"),
    "same line as the finding": AGENT.replace(
        "\n  provider: openai\n  name: gpt-4o", f' {{provider: x, api_key: "{SECRET}", name: a}}'
    ),
    "misspelt key": AGENT.replace("  name", f"  api_kye: {SECRET}\n  name"),
    "next line": AGENT.replace("  name", f"  api_key:\n    {SECRET}\n  name"),
    "anchored": AGENT.replace("  name", f"  api_key: &key {SECRET}\n  name"),
    "in a list": AGENT.replace("  name", f"  api_key: [{SECRET}]\n  name"),
    "syntax error": AGENT.replace("  name", f"  api_key: {SECRET}: x\n  name"),
    "duplicate": AGENT.replace("  name", f"  api_key: {SECRET}\n  api_key: {SECRET}\n  name"),
    "default of a variable": AGENT.replace("  name", f"  api_key: ${{KEY:-{SECRET}}}\n  name"),
    "url password": AGENT + SERVER + f"    url: ftp://me:{SECRET}@example.invalid/{'x' * 70}\n",
    "long url password": AGENT + SERVER + f"    url: ftp://{'u' * 45}:{SECRET}@example.invalid/\n",
    "url query": AGENT + SERVER + f"    url: ftp://example.invalid/?key={SECRET}&a=b\n",
    "header": AGENT + SERVER + f"    headers: {{Authorization: Bearer {SECRET}, n: 1}}\n",
    "argument": AGENT + SERVER + f"    args: [--token, {SECRET}, 1]\n",
    "argument as one string": AGENT + SERVER + f"    args: --api-key {SECRET}\n",
    "environment": AGENT + SERVER + f"    env: [GITHUB_TOKEN={SECRET}]\n",
    "comment": AGENT.replace("openai", f"x  # password: {SECRET}"),
}


@pytest.mark.parametrize("text", LEAKS.values(), ids=LEAKS)
def test_no_output_holds_a_credential(cli, text):
    assert cli("check", "--fail-on", "note", files={"agent.yaml": text}).status == 1
    commands = [("check", "--format", name) for name in FORMATS]
    for command in (*commands, ("check", "--diff", "--unsafe-fixes")):
        run = cli(*command)
        assert SECRET[:5] not in run.out + run.err, command


def test_numeric_credential_is_not_repeated_in_help_or_fix(cli):
    for name in FORMATS:
        run = cli(
            "check", "--format", name, files={"agent.yaml": AGENT.replace("  name", "  api_key: 8675309123\n  name")}
        )
        assert (run.status, "8675309123" in run.out) == (1, False)


@pytest.mark.parametrize(
    "text",
    [
        "max_tokens: 100",
        "api_key: ${KEY}",
        'Authorization: "Bearer ${T}"',
        "url: postgres://me:${PW}@db/x",
        "token:",
        "output_key: draft",
    ],
)
def test_harmless_text_stays_readable(text):
    assert mask(text) == text
