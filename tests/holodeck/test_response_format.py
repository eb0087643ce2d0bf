"""The JSON Schema in `response_format`, in both editions, and the contract's six error types."""

import json

import pytest

from support import AGENT

CONTRACT = "name: helper\ninherit_global: true\n"
AZURE = AGENT.replace("openai", "azure_openai\n  endpoint: e")
KEYWORD, SCHEMA, LIMITS = "«response-format-keyword»", "«response-format-schema»", "«warning response-format-limits»"


def reply(start, field, rest=""):
    return f"{start}response_format:\n  type: object\n  properties:\n    a: {field}\n{rest}"


@pytest.mark.parametrize("start", [AGENT, CONTRACT], ids=["0.7", "contract"])
@pytest.mark.parametrize(
    ("field", "rest"),
    [
        (f"{{type: string, {KEYWORD}minLength: 1}}", ""),
        (f"{{properties: {{b: {{{KEYWORD}$ref: '#'}}}}}}", ""),
        (f"{{{KEYWORD}anyOf: [{{type: string, pattern: x}}]}}", ""),
        (f"{{{KEYWORD}tpye: string}}", ""),
        ("{properties: {anyOf: {type: string}, pattern: {type: 'null'}}}", ""),
        (f"{{type: {SCHEMA}float}}", ""),
        (f"{{type: {SCHEMA}null}}", ""),
        (f"{SCHEMA}string", ""),
        (f"{{type: string, required: {SCHEMA}true}}", ""),
        ("{type: string}", "  required: [a, «response-format-required»b]\n"),
    ],
)
def test_both_editions(expect, start, field, rest):
    expect(reply(start, field, rest))


@pytest.mark.parametrize(
    "field",
    [
        f"{{type: array, {KEYWORD}items: {{type: string}}}}",
        f"{{{KEYWORD}enum: [x], {KEYWORD}description: d, {KEYWORD}minimum: 1}}",
        f"{{{SCHEMA}type: [string, 'null']}}",
        f"{{{SCHEMA}additionalProperties: {{type: string}}}}",
    ],
)
def test_what_only_the_contract_forbids(expect, field):
    assert all("0.7" in finding.help for finding in expect(reply(CONTRACT, field)))
    expect(reply(AGENT, field.replace(KEYWORD, "").replace(SCHEMA, "")))


def test_annotations_are_warnings_only_in_0_7(expect):
    expect(reply(AGENT, "{«warning response-format-keyword»title: t}"))
    expect(reply(CONTRACT, f"{{{KEYWORD}title: t}}"))


def test_an_allowed_keyword_is_looked_into(expect):
    agent = reply(AGENT, f"{{anyOf: [{{{KEYWORD}pattern: x}}], {LIMITS}oneOf: [{{}}]}}")
    expect({"agent.yaml": agent, "deflint.toml": '[holodeck]\nallow-keywords = ["anyOf", "oneOf"]\n'})


def test_yaml_1_1_words(expect):
    expect(reply(AGENT, "{enum: [«warning unquoted-word»no, maybe]}", "    «warning unquoted-word»on: {}\n"))
    expect(reply(CONTRACT, "{}", "    on: {}\n  required: [on]\n"))


def test_provider_limits_apply_in_strict_mode_only(expect):
    strict = "  required: [a]\n  additionalProperties: false\n"
    expect(reply(AZURE, f"{{{LIMITS}minimum: 0}}", strict))
    expect(reply(AZURE, "{minimum: 0}"))
    expect(reply(AGENT, "{minimum: 0}", strict))
    expect(reply(AGENT, "{type: object}", strict).replace("a: {", f"{LIMITS}a: {{"))
    deep = "{properties: {a: " * 5 + "{}" + "}}" * 5
    expect(reply(AZURE, deep, strict).replace("response_format", f"{LIMITS}response_format"))


@pytest.mark.parametrize(
    ("start", "name", "text"),
    [
        (AGENT, "reply.json", f'{{"type": "string", {KEYWORD}"format": "date"}}'),
        (AGENT, "reply.json", f"{SCHEMA}[]"),
        (AGENT, "reply.yaml", "«syntax»type: object\n"),
        (AGENT, "reply.schema", '{"type": "object"}'),
        (CONTRACT, "reply.yaml", f"type: array\n{KEYWORD}items: {{}}\n"),
        (CONTRACT, "reply.json", '{"type": "object"}'),
    ],
)
def test_a_schema_file_is_reported_once_for_all_its_agents(expect, start, name, text):
    agent = f"{start}response_format: {name}\n"
    expect({"agent.yaml": agent, "other.yaml": agent, name: text})


def test_a_contract_schema_path_has_a_pattern(expect):
    expect(CONTRACT + "response_format: «invalid-value»reply.txt\n")


def test_a_contract_schema_path_may_start_from_the_root(expect):
    expect({"a/agent.yaml": CONTRACT + "response_format: schemas/reply.json\n", "schemas/reply.json": "{}"})


@pytest.mark.parametrize(
    ("rest", "error_type", "file", "line"),
    [
        ("description: a: b\n", "yaml_syntax_error", "agent.yaml", 3),
        ("tools: 3\n", "schema_validation_error", "agent.yaml", 3),
        ("response_format: none.json\n", "file_not_found", "agent.yaml", 3),
        ("response_format: broken.json\n", "invalid_json_schema", "broken.json", 2),
        ("response_format: {type: float}\n", "invalid_json_schema", "agent.yaml", 3),
        ("response_format: {oneOf: [{}]}\n", "unknown_schema_keyword", "agent.yaml", 3),
        ("providers: {a: {provider: cohere}}\n", "unsupported_provider", "agent.yaml", 3),
    ],
)
def test_error_types_in_json(cli, rest, error_type, file, line):
    run = cli("check", "--format", "json", files={"agent.yaml": CONTRACT + rest, "broken.json": '{\n"type" 1}'})
    (finding,) = json.loads(run.out)["findings"]
    assert (finding["error_type"], finding["file"], finding["line"]) == (error_type, file, line)
    assert finding["message"]
    assert "details" in finding


@pytest.mark.parametrize(
    ("schema", "column"),
    [
        ("{type: array, items: [{type: string}]}", 32),
        ('{type: string, pattern: "(a"}', 42),
        ('{type: string, pattern: "(?<name>a)"}', 42),
        ("{type: number, exclusiveMinimum: true}", 51),
        ('{patternProperties: {"[": {}}}', 19),
        ("{deprecated: 1}", 31),
        ('{$schema: "http://json-schema.org/draft-07/schema#", items: [{type: string}]}', None),
        ('{$schema: "http://json-schema.org/draft-04/schema#", minimum: 1, exclusiveMinimum: true}', None),
        ('{$schema: "http://json-schema.org/draft-07/schema#", $defs: 3}', None),
        ('{type: string, pattern: "(?P<name>a)"}', None),
        ("{type: number, exclusiveMinimum: ${LOW}}", None),
    ],
)
def test_jsonschema_decides_what_is_a_valid_schema(schema, column, lint):
    allowed = '["pattern", "exclusiveMinimum", "patternProperties", "deprecated", "$schema", "$defs"]'
    files = {
        "agent.yaml": f"{AGENT}response_format: {schema}\n",
        "deflint.toml": f"holodeck.allow-keywords = {allowed}",
    }
    assert lint(files) == ([f"agent.yaml:7:{column} error holodeck/response-format-schema"] if column else [])


def test_broken_value_of_a_forbidden_keyword_is_one_finding(lint):
    found = lint({"agent.yaml": f'{AGENT}response_format: {{pattern: "("}}\n'})
    assert found == ["agent.yaml:7:19 error holodeck/response-format-keyword"]
