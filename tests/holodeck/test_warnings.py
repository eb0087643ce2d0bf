"""What loads, but does not do what its author meant."""

import pytest

from holodeck.marked import CLAUDE, model, tool
from support import AGENT

SECRET = "4f9Qx7Lm2Zp8"
STORE = "source: ., database: {provider: postgres, connection_string: %s}"
EXPECTING = "test_cases: [{input: i, expected_tools: [%s]}]\n"
SEARCH = tool("vectorstore", "source: .").replace("name: t", "name: manual")


@pytest.mark.parametrize(
    "text",
    [
        AGENT + "# or «warning variable-in-comment»${PROXY}\n",
        model("api_key: '${KEY}'") + "# set ${KEY} first\n",
        AGENT + "description: 'issue #4 of ${PROJECT}'\n",
        model("api_key: «warning variable-syntax»$OPENAI_KEY"),
        model("endpoint: '«warning variable-syntax»${URL:-localhost}'"),
        model("api_key: '«warning variable-syntax»${env:KEY}'"),
        AGENT + "description: Explains $HOME_DIR and ${X:-y}, for $5.\n",
    ],
)
def test_variables(expect, text):
    expect(text)


@pytest.mark.parametrize(
    "text",
    [
        model(f"api_key: «warning common/credential»{SECRET}"),
        tool("vectorstore", STORE % f"«warning common/credential»'postgresql://app:{SECRET}@db/x'"),
        tool("vectorstore", STORE % f"«warning common/credential»'postgresql://app:{SECRET}@${{HOST}}/x'"),
        tool("vectorstore", STORE % f"«warning common/credential»'Server=db;Password={SECRET};'"),
        tool("mcp", f"command: npx, env: {{GITHUB_TOKEN: «warning common/credential»{SECRET}}}"),
        tool("mcp", f"command: npx, headers: {{Authorization: «warning common/credential»Bearer {SECRET}}}"),
        tool("mcp", f"command: npx, args: [--api-key, «warning common/credential»{SECRET}]"),
        tool("mcp", f"command: npx, args: [«warning common/credential»--token={SECRET}]"),
    ],
)
def test_a_credential_is_reported_but_not_repeated(expect, text):
    assert SECRET not in repr(expect(text))


@pytest.mark.parametrize(
    "text",
    [
        model("api_key: sk-..."),
        model("api_key: your-key-here"),
        model("api_key: ''"),
        tool("vectorstore", STORE % "'postgresql://app:${PASSWORD}@db/x'"),
        tool("mcp", "command: npx, headers: {Authorization: 'Bearer ${TOKEN}'}, args: [--no-token, --quiet]"),
        tool("mcp", "command: npx, env: {GOOGLE_APPLICATION_CREDENTIALS: keys/account.json, USE_TOKEN: 'true'}"),
        tool("function", "file: shop.py, function: price, parameters: {a: {token: the word}}"),
    ],
)
def test_what_is_no_credential(expect, text):
    expect(text)


@pytest.mark.parametrize(
    "text",
    [
        tool("vectorstore", "source: ., database: «warning unknown-database»main"),
        tool("hierarchical_document", "source: ., database: «warning unknown-database»main"),
        tool("vectorstore", "source: ., database: {provider: faiss, «warning misspelt-key»conection_string: c}"),
        tool("mcp", "transport: «warning skipped-tool»websocket, url: 'wss://a.invalid'"),
        tool("mcp", "transport: «warning skipped-tool»sse, url: 'https://a.invalid'", CLAUDE),
        tool("mcp", "transport: sse, url: «warning suspicious-value»'http://localhost.a.invalid'"),
        tool("mcp", "transport: sse, url: 'http://localhost:80/a'"),
        AGENT + "«warning ignored-setting»claude: {permission_mode: acceptAll}\n",
        CLAUDE + "«warning ignored-setting»openai: {}\n",
        CLAUDE + "claude: {«warning ignored-setting»effort: low, extended_thinking: {enabled: true}}\n",
        model("«warning ignored-setting»endpoint: e", "ollama"),
        model("endpoint: e, auth_provider: custom", "ollama"),
        model("auth_provider: «warning ignored-setting»custom", "anthropic"),
        model("«warning ignored-setting»auth_provider: bedrock"),
        model("temperature: «warning suspicious-value»true"),
        model("temperature: «warning suspicious-value».nan"),
        AGENT + "execution: {llm_timeout: «warning suspicious-value»0}\n",
        AGENT + "evaluations:\n  metrics:\n    - type: standard\n      metric: numeric\n"
        "      «warning ignored-setting»model: {provider: openai, name: m}\n",
        SEARCH + EXPECTING % "manual, manual_search, «warning expected-tool»manuel",
        tool("mcp", "command: npx") + EXPECTING % "anything",
        CLAUDE + EXPECTING % "WebSearch",
    ],
)
def test_settings_without_effect(expect, text):
    expect(text)
