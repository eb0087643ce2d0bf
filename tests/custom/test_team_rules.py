"""`[[schemas]]` in the settings."""

import http.server
import json
import threading

import pytest

import deflint
from support import AGENT

BY_PATH = '[[schemas]]\nname = "policy"\nschema = "policy.json"\npaths = ["bot.*"]\n'
BY_DIALECT = '[[schemas]]\nname = "policy"\nschema = "policy.json"\ndialect = "holodeck"\n'
DRAFT = "http://json-schema.org/draft-0{}/schema#"
NAMED = {"type": "object", "properties": {"name": {"type": "string"}}, "additionalProperties": False}
MISSPELT = '1:5 unknown key "nmae" in "a"; did you mean "name"?'
EITHER = [{"required": ["owner"]}, {"required": ["team"]}]
CONFIG = "providers:\n  openai: {provider: openai, name: gpt-4x}\n"


def keys(**properties):
    return {"properties": properties}


def project(schema, settings=BY_PATH):
    return {"deflint.toml": settings, "policy.json": json.dumps(schema)}


def said(result):
    return [f"{f.location.line}:{f.location.column} {f.message}{f.help and '; ' + f.help}" for f in result.findings]


@pytest.mark.parametrize(
    ("schema", "text", "expected"),
    [
        ({"anyOf": EITHER}, "a: 1", '1:1 the definition must have "owner" or "team"'),
        ({"oneOf": EITHER}, "owner: 1\nteam: 1", '1:1 the definition must have exactly one of "owner" or "team"'),
        (keys(a={"oneOf": [{"const": "x"}, {"const": "y"}]}), "a: z", '1:4 "a" must be "x" or "y", not "z"'),
        (keys(a={"anyOf": [{"const": "x"}, {"pattern": "^y"}]}), "a: z", '1:4 "a" must be "x", or match ^y, not "z"'),
        (keys(a={"anyOf": [{"type": "string"}, NAMED]}), "a: {nmae: x}", MISSPELT),
        (
            {"oneOf": [keys(t={"const": "x"}, n={"maximum": 1}), keys(t={"const": "y"}, n={"maximum": 2})]},
            "t: y\nn: 3",
            '2:4 "n" must be at most 2, not 3',
        ),
        (keys(a={"not": {"required": ["b"]}}), "a: {b: 1}", '1:1 "a" must not have "b"'),
        (keys(a={"not": {"enum": ["x", "y"]}}), "a: x", '1:4 "a" must not be "x" or "y"'),
        (keys(a=False), "b: 1\na: 1", '2:1 "a" is not allowed here; remove it'),
        (
            keys(a={"const": 1, "x-message": "must be approved", "x-help": "ask"}),
            "a: 2",
            '1:4 "a" must be approved, not 2; ask',
        ),
        (
            {"required": ["owner"], "x-level": "fatal", "x-open": "report"},
            "a: 1",
            '1:1 missing required key "owner"; add "owner"',
        ),
        ({"$defs": {"n": NAMED}, **keys(a={"$ref": "#/$defs/n"})}, "a: {nmae: x}", MISSPELT),
        ({"$defs": {"n": {"$anchor": "n", **NAMED}}, **keys(a={"$ref": "#n"})}, "a: {nmae: x}", MISSPELT),
        ({**NAMED, **keys(name={}, a={"$ref": "#"})}, "a: {nmae: x}", MISSPELT),
        (
            {
                "$id": "https://example.invalid/policy",
                "$defs": {"n": {"$id": "inner", "$defs": {"m": NAMED}, "$ref": "#/$defs/m"}},
                **keys(a={"$ref": "https://example.invalid/inner"}),
            },
            "a: {nmae: x}",
            MISSPELT,
        ),
        (
            {"$schema": DRAFT.format(4), **keys(a={"maximum": 1, "exclusiveMaximum": True})},
            "a: 1",
            '1:4 "a" must be below 1, not 1',
        ),
        (
            {"$schema": DRAFT.format(6), "definitions": {"n": NAMED}, **keys(a={"$ref": "#/definitions/n"})},
            "a: {nmae: x}",
            MISSPELT,
        ),
        ({"$schema": DRAFT.format(7), **keys(a={"format": "email"})}, "a: x", '1:4 "a" must be a valid email, not "x"'),
        (
            {"$schema": "https://json-schema.org/draft/2019-09/schema", "dependentRequired": {"a": ["owner"]}},
            "a: 1",
            '1:1 missing required key "owner"; add "owner"',
        ),
        (keys(requird={"const": {"$ref": "no.json"}}, a=NAMED), "a: {nmae: x}", MISSPELT),
    ],
)
def test_one_mistake_gives_one_plain_finding(check, schema, text, expected):
    result = check({**project(schema), "bot.yaml": text})
    assert said(result) == [expected]
    assert result.findings[0].rule == "team/policy"


@pytest.mark.parametrize("draft", [{}, {"$schema": DRAFT.format(7)}])
def test_references_reach_other_files_and_back(check, draft):
    files = {
        **project(
            {
                **draft,
                "definitions": {"named": NAMED},
                **keys(a={"$ref": "my%20parts/a.yaml"}, b={"$ref": "my%20parts/a.yaml#/$defs/b"}),
            }
        ),
        "my parts/a.yaml": "$id: https://example.invalid/a\n$defs:\n  b: {const: 1}\n"
        "  c: {$ref: '../policy.json#/definitions/named'}\nallOf: [$ref: '#/$defs/c']\n",
        "bot.yaml": "a: {nmae: x}\nb: 2\n",
    }
    assert said(check(files)) == [MISSPELT, '2:4 "b" must be 1, not 2']


def test_remote_reference_is_refused_and_never_requested(cli):
    requests = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_error(404)

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/a.json"
        outcomes = [cli("check", files=project({key: url})) for key in ("$ref", "$schema", "$dynamicRef")]
        server.shutdown()
    assert ([outcome.status for outcome in outcomes], requests) == ([2, 2, 2], [])
    assert f'policy.json:1:10: "{url}" is not fetched' in outcomes[0].err


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"deflint.toml": BY_PATH}, 'deflint.toml:3:10: the schema file "policy.json" does not exist'),
        ({"deflint.toml": BY_PATH, "policy.json": "{,}"}, "policy.json:1:2: invalid JSON"),
        (project([]), 'deflint.toml:3:10: "policy.json" must hold a JSON Schema'),
        (project({"requird": ["a"]}), 'policy.json:1:2: unknown keyword "requird"; did you mean "required"?'),
        (project(keys(a={"required": True})), 'policy.json:1:35: "required" is not valid here'),
        ({**project({"$ref": "b.json"}), "b.json": '{"pattern": 1}'}, 'b.json:1:13: "pattern" is not valid here'),
        (project({"$ref": "b.json"}), 'policy.json:1:10: the schema file "b.json" does not exist'),
        (project({"$ref": "#/$defs/none"}), "does not exist"),
        ({**project({"$ref": "../b.json"}), "../b.json": "{}"}, '"../b.json" is outside the project'),
        ({**project({"$ref": "b.yml"}), "b.yml": "properties: {1: {}}"}, "b.yml:1:14: a key in a JSON Schema must"),
        ({**project({"$ref": "b.yml"}), "b.yml": f"$schema: {DRAFT.format(4)}"}, "b.yml:1:10: the draft must be"),
        (project({}, BY_PATH * 2), 'deflint.toml:6:8: the name "policy" is taken'),
        (project({}, BY_PATH.replace('"bot.*"', "")), 'deflint.toml:4:1: "paths" must not be empty'),
        (project({}, BY_PATH.partition("paths")[0]), "this schema applies to nothing"),
        (project({}, BY_PATH + 'kind = "agent"'), 'deflint.toml:5:1: "kind" means nothing without a dialect'),
        (project({}, BY_DIALECT + 'kind = "x"'), 'deflint.toml:5:8: "kind" must be "agent"'),
        (project({}, BY_DIALECT.replace("holodeck", "holodek")), 'did you mean "holodeck"?'),
    ],
)
def test_unusable_rule_is_bad_settings(cli, files, expected):
    outcome = cli("check", files=files)
    assert (outcome.status, outcome.out) == (2, "")
    assert expected in outcome.err


@pytest.mark.parametrize(
    ("model", "is_reported"),
    [
        (keys(name={"enum": ["a"]}), False),
        (keys(name={"not": {"type": "string"}}), False),
        ({"anyOf": [keys(name={"const": "a"}), {"required": ["seed"]}]}, False),
        ({"if": keys(name={"const": "a"}), "else": {"required": ["seed"]}}, False),
        ({"if": keys(name={"pattern": "n"}), "then": {"required": ["seed"]}}, False),
        ({"if": keys(name={"const": "a"}), "then": {"required": ["seed"]}, "else": {"required": ["seed"]}}, True),
        ({"if": keys(provider={"const": "openai"}), "then": {"required": ["seed"]}}, True),
    ],
)
def test_unknown_value_is_never_the_fault(lint, model, is_reported):
    files = {**project(keys(model=model), BY_DIALECT), "agent.yaml": AGENT.replace("gpt-4x", "${MODEL}")}
    assert lint(files, select=["team"]) == ["agent.yaml:2:1 error team/policy"] * is_reported


def test_misspelling_that_the_dialect_reports_is_not_repeated(lint):
    files = project({"required": ["model"], **keys(model=keys(provider={"const": "openai"}))}, BY_DIALECT)
    assert lint({**files, "agent.yaml": AGENT.replace("model", "modle")}) == [
        "agent.yaml:2:1 error holodeck/unknown-key"
    ]
    assert lint({"agent.yaml": AGENT.replace("openai", "gemini")}, select=["team"]) == [
        "agent.yaml:3:13 error team/policy"
    ]


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        (BY_DIALECT, ["a/agent.yaml", "b/agent.yaml"]),
        (BY_DIALECT + 'kind = "config"', ["a/config.yaml"]),
        (BY_DIALECT + 'paths = ["b/"]', ["b/agent.yaml"]),
        (BY_PATH.replace("bot.*", "*"), ["a/agent.yaml", "a/config.yaml", "b/agent.yaml", "b/other.toml"]),
    ],
)
def test_dialect_kind_and_paths_choose_the_files(lint, settings, expected):
    files = {
        "a/agent.yaml": AGENT,
        "a/config.yaml": CONFIG,
        "b/agent.yaml": AGENT,
        "b/other.toml": "a = 1",
        "b/c.md": "",
    }
    found = lint({**files, **project({"required": ["owner"]}, settings)}, select=["team"])
    assert found == [f"{name}:1:1 error team/policy" for name in expected]


def test_each_syntax_has_its_own_positions(lint):
    files = {"bot.json": '{"a": 2}', "bot.toml": "\ufeff# é\r\na = 2", "bot.yaml": "a: 2", "bot.yml": "a: 1\n b: 2"}
    assert lint({**files, **project(keys(a={"const": 1}))}) == [
        "bot.json:1:7 error team/policy",
        "bot.toml:2:5 error team/policy",
        "bot.yaml:1:4 error team/policy",
        "bot.yml:2:3 error team/syntax",
    ]


def test_team_rule_is_a_rule_like_any_other(cli, lint, folder):
    settings = BY_PATH + 'level = "warning"\ndescription = """Owners are\nlower case."""\n'
    files = {
        **project(keys(a={"pattern": "^[a-z]"}, b={"enum": ["billing"]}), settings),
        "bot.yaml": "a: X\nb: biling\n",
    }
    run = json.loads(cli("check", "--format", "sarif", files=files).out)["runs"][0]
    assert [(rule["id"], rule["shortDescription"]["text"]) for rule in run["tool"]["driver"]["rules"]] == [
        ("team/policy", "Owners are lower case.")
    ]
    assert run["results"][0]["message"]["text"].endswith("; Owners are lower case.")
    assert cli("explain", "team/policy").out.startswith("team/policy (warning)\n\nOwners are lower case.\n")
    assert cli("rules", "team/policy").out.split()[:2] == ["team/policy", "warning"]
    assert lint({}, plugins=False) == ["bot.yaml:1:4 warning team/policy", "bot.yaml:2:4 warning team/policy"]
    assert [finding.repair.safe for finding in deflint.check().findings if finding.repair] == [False]

    files = {
        "deflint.toml": settings + '[rules]\nteam = "note"\n',
        "bot.yaml": "a: X  # deflint: ignore[team/policy]\nb: c\n",
    }
    assert lint(files) == ["bot.yaml:2:4 note team/policy"]
