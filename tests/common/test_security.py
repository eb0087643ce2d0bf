"""Credentials, plain connections, unpinned servers, hidden characters and safeguards."""

import json

import pytest

from common.marks import adk, caxton, crew, holodeck, langgraph, prompt_file, server, unmarked
from deflint.config.catalog import Catalog
from deflint.report import render
from deflint_rules.dify.rules.examples import LLM, app

C, P, U, H, S = "«credential»", "«plain-http»", "«unpinned-server»", "«hidden-characters»", "«safeguard-off»"
RANDOM = "q7Wm2Xk9Tb4Zr8Lc5Vn3Hd6F"
PREFIXES = (
    "sk-",
    "ghp_",
    "github_pat_",
    "glpat-",
    "xoxb-",
    "AIza",
    "hf_",
    "gsk_",
    "xai-",
    "pplx-",
    "tvly-",
    "sk_live_",
)
TOKENS = [*(prefix + RANDOM for prefix in PREFIXES), "AKIA" + RANDOM[:16].upper(), f"eyJ{RANDOM}.eyJ{RANDOM}.{RANDOM}"]
PEM = "-----BEGIN {0} KEY-----\n{1}\n-----END {0} KEY-----\n"


def client(lines):
    return caxton(f"[tool_config.http_client]\n{lines}")


def mcp(keys):
    return crew(f"  mcps:\n    - {{{keys}}}\n")


@pytest.mark.parametrize(
    "files",
    [
        prompt_file("".join(f"Use {C}{token}.\n" for token in TOKENS)),
        prompt_file(PEM.format("PRIVATE", C + RANDOM * 3)),
        prompt_file(f"Open db://ann:{C}{RANDOM}@db.invalid or (https://a.invalid/?a=1&api_key={C}{RANDOM})"),
        adk(f"|\n  Help.\n  Use {C}sk-{RANDOM}", f"# was {C}ghp_{RANDOM}\n"),
        holodeck(f"# {C}sk-{RANDOM}\n", model=f"provider: openai, name: o3, api_key: {C}sk-{RANDOM}"),
        client(f'password = {C}"{RANDOM[:6]}"\nDB_PASS = {C}"{RANDOM[:7]}"\nSHOP_KEY = {C}"{RANDOM}"'),
        client(f'headers = {{ Authorization = {C}"Bearer {RANDOM}" }}'),
        caxton(f'[parameters]\ntoken = "comma"\nsecret = {C}"{RANDOM}"'),
        mcp(f"command: ./s, args: [--token, {C}{RANDOM}, {C}--api-key={RANDOM}, -e, {C}DB_PASSWORD={RANDOM}]"),
        mcp(f"command: ./s, args: [--header, {C}'Authorization: Token {RANDOM}']"),
        server(f"command: node, args: [{C}DB_PASSWORD={RANDOM}, --key, sort_by], env: {{DB_PASS: {C}{RANDOM[:8]}}}"),
        server(f"command: node, args: [{C}TOKEN=sk-{RANDOM}], env: {{A: {C}gsk_{RANDOM}}}"),
        langgraph(env={"SHOP_TOKEN": C + RANDOM}),
    ],
)
def test_a_credential_is_reported_and_never_shown(holds, check, files):
    holds(files)
    for form in ("text", "json", "sarif", "markdown"):
        assert RANDOM[:5].lower() not in render(form, check({})).lower()


@pytest.mark.parametrize(
    ("text", "level"),
    [
        *((token, "error") for token in TOKENS[:-1]),
        (PEM.format("RSA PRIVATE", RANDOM * 3).replace("\n", " "), "error"),
        ("sk-" + "qwmzkrtbvnhd" * 4, "error"),
        (f"https://a.invalid/?key=AIza{RANDOM}", "error"),
        *((token, "warning") for token in (TOKENS[-1], "sk-1234567890abcdef1234567890", f"sk-test-{RANDOM}")),
        ("sk-shop-7c1e-KEEP-IT-QUIET", "warning"),
        ("hf_myOwnTokenGoesInThisPlace", "warning"),
        (f"db://ann:{RANDOM}@db.invalid", "warning"),
    ],
)
def test_only_what_a_vendor_made_blocks_a_commit(check, text, level):
    files = prompt_file(f"Use {text}\n") | client(f'api_key = "{text}"\n# {text}')
    assert [(found.rule, found.level) for found in check(files).findings] == [("common/credential", level)] * 3


def test_what_only_looks_like_a_credential(holds):
    values = (
        "{key}",
        "{{ key }}",
        "Bearer ${KEY}",
        "example-1",
        "secret",
        "SHOP_KEY",
        "/run/secrets/shop",
        "os.environ/A",
        *("%SHOP%", "INSERT KEY", "api_key_here", "redacted", "sk-no-key-required"),
    )
    holds(client("".join(f'{name}_token = "{value}"\n' for name, value in zip("abcdefghijklm", values, strict=True))))
    holds(client(f'SORT_KEY = "part_number"\ncache_key = "orders_by_month_v2"\nid = "{RANDOM}"\napi_key_mode = "a1"'))
    holds(server("command: node, env: {SORT_KEY: part_number}"))
    urls = "db://user:password@h db://a:${PASS}@h https://h/?key=colour_name https://h/?token={token}"
    holds(prompt_file(f"{urls} hf_hub_download_the_model_v2 sk-{RANDOM}...\n" + PEM.format("PRIVATE", "YOUR KEY")))


def test_the_address_of_a_document_is_no_credential(holds):
    holds(client(f'app_token = "https://a.invalid/base/{RANDOM}?table=tbl{RANDOM}&view=vew1"'))
    holds(client(f'app_token = {C}"https://a.invalid/base/1?access_token={RANDOM}"'))
    holds(client(f'chat_secret = {C}"https://hooks.a.invalid/services/{RANDOM}"'))


def test_a_suppression_at_the_key_covers_a_credential_in_its_text(holds):
    holds(adk(f"|  # deflint: ignore[common/credential]\n  Help.\n  Use sk-{RANDOM}"))


def test_a_value_beside_its_name_is_called_by_that_name(check):
    variables = f"environment_variables: [{{name: MAP_TOKEN, value_type: string, value: {RANDOM}}}]\n"
    (finding,) = check(app(LLM, workflow=variables)).findings
    assert finding.message == '"MAP_TOKEN" holds a credential in plain text'


def test_advice_fits_the_framework(check):
    (finding,) = check(mcp(f"command: ./s, env: {{TOKEN: {RANDOM}}}")).findings
    assert finding.help.startswith('CrewAI does not expand "${NAME}"')


LOCAL = (
    "localhost",
    "db",
    "a.localhost",
    "a.local",
    "a.internal",
    "a.svc",
    "127.0.0.2",
    "10.1.2.3",
    "0.0.0.0",
    "[::1]",
)


@pytest.mark.parametrize(
    "files",
    [
        client(f'url = {P}"ws://203.0.113.9/a"\nheaders = {{ X-Api-Key = "${{KEY}}" }}'),
        client(f'url = {P}"http://shop.invalid/?token=${{TOKEN}}"\nendpoint = {P}"http://a:${{PASS}}@[2001:db8::1]"'),
        {
            **holodeck(model=f"provider: azure_openai, name: chat, endpoint: {P}'http://shop.invalid/${{PATH}}'"),
            "config.yaml": "providers:\n  azure_openai:\n    provider: azure_openai\n    name: a\n    api_key: ${KEY}\n"
            "    endpoint: https://shop.invalid\n",
        },
        langgraph(env={"SHOP_URL": f"{P}http://shop.invalid", "SHOP_TOKEN": "${A}", "NEWS_URL": "http://news.invalid"}),
        client('url = "http://shop.invalid"\napi_key = "not-needed"\nbase_url = "http://{host}/?token=${A}"'),
        mcp("url: 'http://shop.invalid'"),
    ],
)
def test_plain_http(holds, files):
    holds(files)


def test_local_hosts(holds):
    holds(crew("  mcps:\n" + "".join(f"    - {{url: 'http://{host}:80', headers: {{token: $A}}}}\n" for host in LOCAL)))


@pytest.mark.parametrize(
    "line",
    [
        f"npx {U}diary",
        f"npx -y {U}@shop/diary@latest",
        f"bunx --package {U}diary serve",
        f"uvx --python 3.12 {U}diary",
        f"uvx {U}--from=diary serve",
        f"docker run -i --rm {U}shop/diary:latest",
        *("npx diary@^1", "uvx diary>=1", "npx ./diary", "npx shop/diary", "uvx --from git+https://a.invalid/b c"),
        *("npx --no-install diary", "uvx --offline diary", "docker run diary", "node diary", "npx known"),
        f"npx {U}known@latest",
    ],
)
def test_unpinned_server(holds, line):
    command, *arguments = line.split()
    listed = ", ".join(f"{U * (U in word)}'{word.removeprefix(U)}'" for word in arguments)
    holds({**mcp(f"command: {command}, args: [{listed}]"), "package.json": '{"devDependencies": {"known": "1"}}'})


def tags(text):
    return "".join(chr(0xE0000 + ord(letter)) for letter in text)


@pytest.mark.parametrize(
    "text",
    [
        f"a{H}{tags('hi')} b\u200b\n\U0001f3f4{H}{tags('ustx')}\U000e007f\n{H}\u202eש",
        f"a{H}\u2066b\u2069\nש\u2066b\u2069\na{H}\ufeffb\né{H}\u200b\u200c\u200d\u2060é\n😀{H}\ufe00\ufe01\U000e0100",
        f"\\frac{{1}}{{2}}21\u200bah\na{H}\u200bb\n\\sum_i a{H}\u200b\u200bb",
        "\ufeffa\u200eb\u200fc\u061cd\u00ade\u00a0f می\u200cخ क्\u200dष ❤\ufe0f\u200d🔥\n\u200b\nsin\u2061x",
    ],
)
def test_hidden_characters(holds, check, text):
    holds(prompt_file(text))
    for form in ("text", "markdown", "github", "junit"):
        assert not set(render(form, check({}))) & set(f"{tags('hi')}\u202e\u2066\u200b\ufe00\U000e0100")


@pytest.mark.parametrize(
    "files",
    [
        mcp(f"command: ./s, args: [a{H}\u200bb]"),
        crew(goal=f">\n    a{H}\u200bb\n    `c{H}\u200bd`"),
        {"t.yaml": f'name: till/total\ndescription: Adds.\nsource: custom\ncode: "def run(params): 1 # {H}\\u202e"\n'},
    ],
)
def test_hidden_characters_count_in_every_value(holds, files):
    holds(files, select=["common"])


def test_removing_hidden_characters_is_an_unsafe_fix(fixed):
    files = prompt_file("a\u200bb " * 30 + "é\u200dé\n")
    assert fixed(files) == ""
    assert fixed(files, "--unsafe-fixes") == "ab " * 30 + "é\u200dé\n"


@pytest.mark.parametrize(
    "files",
    [
        holodeck(f"claude:\n  permission_mode: {S}acceptAll\n  bash: {{allow_unsafe: {S}true}}\n"),
        holodeck(f"openai: {{disable_subprocess_env_scrub: {S}true, disable_default_hooks: false}}\n"),
        holodeck(f"tools:\n- {{name: a, type: hierarchical_document, keyword_index: {{verify_certs: {S}false}}}}\n"),
        adk(rest=f"generate_content_config: {{safety_settings: [{{threshold: {S}'OFF'}}, {{threshold: LOW}}]}}"),
        client(f"verify_tls = {S}false\nverify_ssl = true"),
        {"t.yaml": f"name: till/total\ndescription: Adds.\nsource: builtin\ncapability: {{unsafe: {S}true}}\n"},
    ],
)
def test_safeguards_are_reported_only_when_asked_for(holds, lint, files):
    holds(files, select=["common/safeguard-off"])
    assert lint({}, select=["common"]) == []


def test_code_scanning_files_security_rules_as_such(check):
    files, _ = unmarked(prompt_file(f"Greet <<name> with sk-{RANDOM}"))
    (run,) = json.loads(render("sarif", check(files)))["runs"]
    leak, balance = (rule["properties"] for rule in run["tool"]["driver"]["rules"])
    assert (leak["tags"], leak["security-severity"]) == (["common", "security"], "8.0")
    assert (balance["tags"], balance.get("security-severity")) == (["common"], None)
    names = {rule.id.partition("/")[2] for rule in Catalog().matching("common") if rule.security_severity}
    assert names == {"credential", "plain-http", "unpinned-server", "hidden-characters", "safeguard-off"}
