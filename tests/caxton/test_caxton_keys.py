"""Recognition, and each key's type and constraints."""

import json

import pytest

LINES = {
    "name": 'name = "tide-desk"\n',
    "version": 'version = "1.0.0"\n',
    "capabilities": 'capabilities = ["tide-times"]\n',
    "tools": 'tools = ["http_client"]\n',
    "system_prompt": 'system_prompt = "Give tide times."\n',
}
AGENT = "".join(LINES.values())


def setting(key, value):
    """The agent with a key set to a TOML value on line 1."""
    return f"{key} = {value}\n" + AGENT.replace(LINES.get(key, ""), "")


@pytest.mark.parametrize("key", LINES)
def test_an_agent_survives_one_bad_required_key(found, key):
    rest = AGENT.replace(LINES[key], "")
    rule = {"name": "agent-name", "version": "semver"}.get(key, "wrong-type")
    assert found(rest) == ["1:1 error missing-key"]
    assert found(rest + LINES[key].replace(key, key[:-2] + key[-1] + key[-2])) == ["5:1 error missing-key"]
    assert found(f"{rest}{key} = true\n") == [f"5:{len(key) + 4} error {rule}"]
    assert found(f"{rest}[{key}]\nx = 1\n") == [f"5:2 error {rule}"]


@pytest.mark.parametrize(
    "text",
    [
        *(f"{key} = 'x'\n{AGENT}" for key in ("package", "project", "developer_instructions", "module", "prompts")),
        'name = "X"\nversion = "1"\ncapabilities = []\n',
        f"[agent]\n{AGENT}",
        'name = "X"\nsystem_prompt = "broken\n',
        '[package]\ncapabilities = []\nsystem_prompt = "broken\n',
    ],
)
def test_other_files_are_left_alone(check, text):
    assert not check({"a.toml": text}).files


def test_a_broken_file_is_reported_if_it_looks_like_an_agent_or_is_assigned(lint):
    assert lint({"a.toml": AGENT + "x = yes\n"}) == ["a.toml:6:5 error caxton/syntax"]
    assert lint({"a.toml": "x = yes\n"}, "a.toml", dialect="caxton") == ["a.toml:1:5 error caxton/syntax"]


def test_an_empty_assigned_file_lacks_each_required_key(lint):
    assert lint({"a.toml": ""}, "a.toml", dialect="caxton") == ["a.toml:1:1 error caxton/missing-key"] * 5


@pytest.mark.parametrize(
    ("key", "values"),
    [
        ("name", ["a2z", "a--b", "a" * 64]),
        ("version", ["0.0.0", "10.20.30", "2.1.3-beta", "1.0.0-0a.1+001.x", "1.0.0-x-y.--"]),
        ("description", ["", "é" * 200]),
        ("tools", [[], ["a.b", "c_d", "e-f"]]),
        ("created", ["2025-01-21", "2025-01-21T00:00:00Z", "2025-01-21T08:00:00.5+01:00", "2025-01"]),
        ("conversation.memory_strategy", ["sliding", "summarize", "persist"]),
        ("performance.max_execution_time", ["250ms", "1.5s", "5m", "1h30m", "2d", "1y"]),
        ("performance.max_memory_usage", ["256MB", "1.5GB", "64KB", "1TB", "512MiB"]),
        ("memory.scope", ["agent", "global", "session"]),
        ("memory.retention", ["14d", 3]),
        ("llm", ["any"]),
        ("llm.temperature", [0, 2.0]),
        ("domain_specializations", [["tides"]]),
        ("owner", ["harbour office"]),
        ("parameters.labels.context", ["x"]),
        ("tool_config.http_client.user_id", ["x"]),
    ],
)
def test_accepted_values(found, key, values):
    for value in values:
        assert found(setting(key, json.dumps(value))) == [], value


@pytest.mark.parametrize("date", ["2025-01-21", "2025-01-21T00:00:00Z"])
def test_a_toml_date_is_accepted(found, date):
    assert found(setting("updated", date)) == []


@pytest.mark.parametrize(
    ("key", "values", "verdict"),
    [
        ("name", ["qa", "a" * 65, "Tide", "a_b", "1ab", "ab-", "abc\n", "café", ""], "error agent-name"),
        (
            "version",
            ["1.4", "v1.0.0", "01.0.0", "1.0.0-01", "1.0.0-", "1.0.0+", "1.0.0.0", "1.0.0\n", 1.0],
            "error semver",
        ),
        ("description", ["é" * 201], "error invalid-value"),
        *((key, [1], "error wrong-type") for key in ("description", "user_prompt_template", "documentation")),
        *((key, [1], "error wrong-type") for key in ("author", "license", "created", "updated")),
        *((key, ["x"], "error wrong-type") for key in ("requires", "tags", "parameters", "tool_config", "memory")),
        *((key, ["x"], "error wrong-type") for key in ("conversation", "performance", "tool_config.http_client")),
        ("created", ["21/03/2025", "2025-13-01", "yesterday"], "warning value-format"),
        ("system_prompt", ["", " \n"], "warning suspicious-value"),
        *(
            (key, values, verdict)
            for key in ("conversation.max_turns", "conversation.context_window", "performance.concurrent_tools")
            for values, verdict in (
                ([-1], "error invalid-value"),
                ([0], "warning suspicious-value"),
                ([True, "5", 5.0, 0.0, 2.5], "error wrong-type"),
            )
        ),
        ("conversation.memory_strategy", ["Sliding", "window", 1], "error invalid-value"),
        ("performance.max_execution_time", ["60", "a minute", "-5s"], "warning value-format"),
        ("performance.max_execution_time", [60], "error wrong-type"),
        ("performance.max_memory_usage", ["256", "lots", "5m"], "warning value-format"),
        ("memory.enabled", ["true", 1], "error wrong-type"),
        ("memory.scope", ["workspace", "agent-only"], "warning nonstandard-scope"),
        ("memory.scope", ["household", True], "error invalid-value"),
        ("llm.temperature", [2.5, "hot"], "warning suspicious-value"),
    ],
)
def test_refused_values(found, key, values, verdict):
    for value in values:
        assert found(setting(key, json.dumps(value))) == [f"1:{len(key) + 4} {verdict}"], value


@pytest.mark.parametrize(
    ("rest", "expected"),
    [
        *((f"[parameters]\n{name} = 1\n", "7:1 error reserved-variable") for name in ("request", "context", "data")),
        ("parameters = { user_id = 1 }\n", "6:16 error reserved-variable"),
        ("[parameters.timestamp]\nformat = 'iso'\n", "6:13 error reserved-variable"),
        ("[tool_config.mailer]\nhost = 'x'\n", "6:14 warning unlisted-tool"),
        ("tags = ['a', 'b', 'a']\n", "6:19 warning duplicate-item"),
        ("descripton = 'x'\n", "6:1 warning misspelt-key"),
        ("max_turns = 5\n", "6:1 warning misspelt-key"),
        ("[memroy]\nenabled = true\n", "6:2 warning misspelt-key"),
        ("user_prompt_template = '''  # for users\n{{request}}\n'''\n", "6:29 warning suspicious-value"),
        ("user_prompt_template = '''\n  # Heading\n'''\n", None),
        ("user_prompt_template = '''\né {{a}} {{b}\n'''\n", "7:9 error template-balance"),
        ("user_prompt_template = '{{undeclared}}'\ndocumentation = '{{'\n", None),
        ("[prompt_templates]\nshort = 'a {{b'\n", "7:12 warning template-balance"),
        ("[memory.search]\nquery_template = '<<b'\n", "7:19 warning template-balance"),
    ],
)
@pytest.mark.parametrize(
    "saved", [str, lambda text: "\ufeff" + text.rstrip().replace("\n", "\r\n")], ids=["plain", "windows"]
)
def test_rules_between_keys(found, rest, expected, saved):
    assert found(saved(AGENT + rest)) == ([expected] if expected else [])


@pytest.mark.parametrize(
    ("prompt", "level"),
    [
        ("{{a", "warning"),
        ("<<a", "warning"),
        ("<<a <<b>>", "error"),
        ("{{a <<b>>", "warning"),
        ("<<a {{b}}", "warning"),
    ],
)
def test_system_prompt_may_be_prose(found, prompt, level):
    assert found(setting("system_prompt", f"'{prompt}'")) == [f"1:18 {level} template-balance"]


def test_a_dotted_tool_name_needs_quotes_in_its_header(check):
    (finding,) = check({"a.toml": setting("tools", '["web.get"]') + "[tool_config.web.get]\nx = 1\n"}).findings
    assert '[tool_config."web.get"]' in finding.help


@pytest.mark.parametrize(
    ("key", "before", "after", "is_safe"),
    [
        ("name", '"TideDesk"', '"tide-desk"', False),
        ("name", "'HTTPClient2Bot'", "'http-client2-bot'", False),
        ("name", '" Café_menu!"', '"cafe-menu"', False),
        ("version", '"v1.2"', '"1.2.0"', True),
        ("version", "'1'", "'1.0.0'", True),
        ("version", '"1.02.0-rc.1"', '"1.2.0-rc.1"', True),
        ("version", "1.10", '"1.10.0"', True),
        ("version", '"1.0.0b1"', '"1.0.0-b1"', False),
        ("capabilities", '"tide-times"', '["tide-times"]', True),
        ("conversation.max_turns", "5.0", "5", True),
        ("performance.max_execution_time", '"2 Minutes"', '"2m"', True),
        ("performance.max_memory_usage", '"1 gigabyte"', '"1GB"', True),
        ("created", '"2025/3/1"', '"2025-03-01"', True),
        ("user_prompt_template", '"\\t{c}} {{a} <<b> <d>>"', '"\\t{{c}} {{a}} <<b>> <<d>>"', True),
        ("user_prompt_template", "'{{request now, <<data too'", "'{{request}} now, <<data>> too'", True),
        ("user_prompt_template", "'{{first name'", "'{{first}} name'", False),
        ("user_prompt_template", "'{{#each a}}{{/if}}'", "'{{#each a}}{{/each}}'", False),
    ],
)
def test_fixes(fixed, key, before, after, is_safe):
    text = setting(key, f"{before}  # kept")
    assert fixed(text) == (text.replace(before, after, 1) if is_safe else text)
    assert fixed(text, "--unsafe-fixes") == text.replace(before, after, 1)


@pytest.mark.parametrize(
    ("key", "value"), [("name", "QA"), ("name", "助手"), ("version", "2025-01-21"), ("version", "1.2.3.4")]
)
def test_no_fix_without_one_right_answer(check, key, value):
    (finding,) = check({"a.toml": setting(key, f'"{value}"')}).findings
    assert finding.repair is None


def test_missing_tools_are_added_empty(fixed):
    text = AGENT.replace(LINES["tools"], "").replace("\n", "\r\n")
    assert fixed(text) == text
    assert fixed(text, "--unsafe-fixes") == text.replace("system_prompt", "tools = []\r\nsystem_prompt")


@pytest.mark.parametrize(
    ("template", "is_refused"),
    [
        *((text, True) for text in ("{{#if}}a{{/if}}", "{{request!}}", "{{a,b}}", "{{ a.}}", "{{#each }}{{/each}}")),
        *((text, False) for text in ("{{#if a}}{{else}}{{/if}}", "{{! a, b! }}", "{{a.b}} {{../a}} {{@index}} {{.}}")),
        *((text, False) for text in ("{{{a}}} {{~a~}}", '{{join a ","}}', "{{NAME:a, b}}", "{{a: {{b}}}}")),
    ],
)
def test_a_whole_tag_must_compile(found, template, is_refused):
    head = 'name = "desk"\nversion = "1.0.0"\ncapabilities = ["ab"]\ntools = []\nsystem_prompt = "style={{a, b}}"\n'
    assert found(f"{head}user_prompt_template = '{template}'") == ["6:25 error template-syntax"][:is_refused]
    assert found(f"{head}[prompt_templates]\na = '{template}'") == ["7:6 warning template-syntax"][:is_refused]


def test_a_mapping_in_doubled_braces_must_still_close(found):
    head = 'name = "desk"\nversion = "1.0.0"\ncapabilities = ["ab"]\ntools = []\nsystem_prompt = "Help."\n'
    assert found(head + "user_prompt_template = '{{a: {{b}}'") == ["6:25 error template-balance"]
