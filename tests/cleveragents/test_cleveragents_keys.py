"""Recognition, the schema, and the rules between keys."""

import textwrap

import pytest

HEAD = "name: qa/smoke\ndescription: It starts\n"
BUILTIN = HEAD + "source: builtin\n"
CODE = "code: 'return {}'\n"
TRANSFORM = "transform: 'def transform(o): return o'\n"
WRAPS = HEAD + "wraps: builtin/run\n"
SLOT = "resource_slots:\n- name: a\n  resource_type: b\n  access: read_only\n"
TOOL = "tools/a.yaml"
each_saving = pytest.mark.parametrize(
    "saved", [str, lambda text: "\ufeff" + text.rstrip().replace("\n", "\r\n")], ids=["plain", "windows"]
)


def nested(key, text):
    return f"{key}:\n{textwrap.indent(text, '  ')}"


@pytest.mark.parametrize(
    "text",
    [
        HEAD + "source: custom\n" + CODE,
        HEAD + "source: mcp\nmcp_server: a\nmcp_tool_name: b\n",
        HEAD + "source: agent_skill\nagent_skill_path: a\n",
        WRAPS + TRANSFORM,
        BUILTIN + "mode: required\n",
    ],
)
@pytest.mark.parametrize("path", ["checks/a.yaml", "validations/a.yml"])
def test_a_definition_survives_any_one_bad_key(check, text, path):
    for line in text.splitlines(keepends=True):
        key = line.partition(":")[0]
        for damaged in ("", line.replace(key, key + key[-1], 1), f"{key}: [1]\n"):
            assert check({path: text.replace(line, damaged)}).files, damaged or line


@pytest.mark.parametrize("sign", ["sorce: builtin", "source: Builtin", "source: [builtin]", "mode: requird"])
def test_a_lone_sign_survives_a_slip(check, sign):
    assert check({"a.yaml": f"{HEAD}{sign}\n"}).files


@pytest.mark.parametrize(
    "text",
    [
        HEAD,
        HEAD + "source: https://example.invalid\ncode: RN\n",
        "name: Porch light\ndescription: x\nmode: required\n",
        *(f"{BUILTIN}{key}: x\n" for key in ("runs", "body", "jobs", "apiVersion", "$schema", "properties", "type")),
        *(f"{BUILTIN}{key}: x\n" for key in ("includes", "inline_tools", "actors", "agents", "skill", "resource_type")),
        nested("skill", BUILTIN),
        "- " + BUILTIN.replace("\n", "\n  "),
        HEAD + "mode: [\n",
        "name: smoke\nsource: builtin\nx: [\n",
    ],
)
def test_other_files_are_left_alone(check, text):
    assert not check({"a.yaml": text}).files


@pytest.mark.parametrize(
    ("path", "text", "kind"),
    [
        ("a.yaml", BUILTIN, "validation"),
        ("tools/x/a.yaml", BUILTIN, "tool"),
        ("tools/a.yaml", BUILTIN + "mode: required\n", "validation"),
        ("tools/validations/a.yaml", BUILTIN, "validation"),
        ("a.yaml", nested("tool", BUILTIN), "tool"),
        ("validations/a.yaml", nested("tool", BUILTIN), "tool"),
    ],
)
def test_kind(check, path, text, kind):
    result = check({path: text})
    assert ([file.kind for file in result.files], result.findings) == ([kind], [])


@each_saving
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (BUILTIN + "x: a: b\n", "4:5 error syntax"),
        (BUILTIN + "---\nname: b\n", "4:1 error syntax"),
        (BUILTIN + "source: builtin\n", "4:1 warning duplicate-key"),
        (BUILTIN.replace("smoke", "a.b"), "1:7 error namespaced-name"),
        (BUILTIN.replace("qa/smoke", '"qa/smoke\\n"') + "mode: required\n", "1:7 error namespaced-name"),
        (BUILTIN.replace("qa/", "prod:qa/"), "1:7 error server-prefix"),
        (BUILTIN.replace("name", "nmae"), "1:1 error missing-key"),
        (BUILTIN.replace("It starts", "no"), "2:14 error wrong-type"),
        *((f"{BUILTIN}timeout: {value}\n", "4:10 error wrong-type") for value in ("true", "'60'", "1.5")),
        *((f"{BUILTIN}{key}: 1\n", f"4:{len(key) + 3} error wrong-type") for key in ("code", "mcp_server", "wraps")),
        *((f"{BUILTIN}{key}: x\n", f"4:{len(key) + 3} error wrong-type") for key in ("input_schema", "lifecycle")),
        (BUILTIN + "timout: 5\n", "4:1 warning misspelt-key"),
        (BUILTIN + "owner: me\n", None),
        (BUILTIN + SLOT + "  binding: fixed\n", "8:12 error invalid-value"),
        (BUILTIN + SLOT + "  required: maybe\n", "8:13 error wrong-type"),
        (BUILTIN + SLOT.replace("resource_type", "type"), "6:3 error missing-key"),
        (BUILTIN + "resource_slots: [repo]\n", "4:18 error wrong-type"),
        # The conditions that the published schema states only in prose.
        (HEAD + "source: custom\n", "3:9 error incomplete-source"),
        (HEAD + "source: custom\n" + CODE.replace("code", "cdoe"), "4:1 error incomplete-source"),
        (HEAD + "source: mcp\n", "3:9 error incomplete-source"),
        (HEAD + "source: mcp\nmcp_tool_name: a\n", "3:9 error incomplete-source"),
        (HEAD + "source: mcp\nmcp_server: a\nmcp_tool: b\n", "5:1 error incomplete-source"),
        (HEAD + "source: agent_skill\n", "3:9 error incomplete-source"),
        (WRAPS, "3:1 error wraps-needs-transform"),
        (WRAPS + TRANSFORM.replace("transform:", "tranform:"), "4:1 error wraps-needs-transform"),
        (WRAPS + TRANSFORM + CODE, "5:1 error wraps-code-exclusive"),
        (WRAPS + "source: custom\n" + CODE, "5:1 error wraps-code-exclusive"),
        (BUILTIN + "argument_mapping: {}\n", "4:1 error mapping-needs-wraps"),
        (WRAPS.replace("wraps", "wrap") + TRANSFORM + "argument_mapping: {}\n", "3:1 error mapping-needs-wraps"),
        (WRAPS + TRANSFORM + "argument_mapping: {a: unknown, b: 2}\n", None),
        # What the schema allows, but cannot work.
        (WRAPS + "source: custom\n" + TRANSFORM, "4:9 warning unclear-source"),
        (HEAD + "source: wrapped\n" + TRANSFORM, "3:9 warning unclear-source"),
        (BUILTIN + TRANSFORM, "4:1 warning unclear-source"),
        (HEAD + CODE, "1:1 warning unclear-source"),
        (HEAD + "source: custom\ncode: ''\n", "4:7 warning unclear-source"),
        (BUILTIN + "mcp_server: a\n", "4:1 warning ignored-key"),
        (BUILTIN + "validation:\n  mode: informational\n", "5:3 warning ignored-key"),
        (BUILTIN + "mode: informational\nvalidation:\n  mode: informational\n", None),
        (BUILTIN + "resources:\n  repo: {type: git-checkout}\n", "4:1 warning ignored-key"),
        (BUILTIN + "read_only: true\n", "4:1 warning ignored-key"),
        (BUILTIN + "capability: {read_only: no}\n", "4:25 warning forced-capability"),
        (BUILTIN + "capability: {checkpointable: on}\n", "4:30 warning forced-capability"),
        (BUILTIN + "capability: {read_only: true, writes: true}\n", "4:39 warning forced-capability"),
        (BUILTIN + "capability: {writes: never}\n", "4:22 warning wrong-type"),
        (BUILTIN + "capability: {write_scope: {a: 1}, cost: 2}\n", None),
        (BUILTIN + SLOT.replace("read_only", "read_write"), "7:11 warning resource-slot"),
        (BUILTIN + SLOT + SLOT.partition("\n")[2], "8:9 warning resource-slot"),
        (BUILTIN + "input_schema: {type: dict}\n", "4:22 warning invalid-schema"),
        (BUILTIN + "input_schema: {required: [mode], properties: {mode: {}, timeout: {type: string}}}\n", None),
        (BUILTIN + "output_schema: {type: object}\n", "4:1 warning output-schema"),
        (BUILTIN + "output_schema: {properties: {passed: {type: string}}}\n", "4:45 warning output-schema"),
        (BUILTIN + "output_schema: {$ref: result.json}\n", None),
        (HEAD + "source: agent_skill\nagent_skill_path: skills/none\n", "4:19 warning missing-skill"),
        (HEAD + "source: agent_skill\nagent_skill_path: ~/skills/none\n", None),
        (nested("validation", BUILTIN), "1:1 error nested-validation"),
        (nested("tool", WRAPS + TRANSFORM), "1:1 error nested-validation"),
    ],
)
def test_validations(found, text, expected, saved):
    assert found(saved(text)) == ([expected] if expected else [])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (HEAD + CODE, "1:1 error missing-key"),
        (HEAD + "source: custom\n", "3:9 error incomplete-source"),
        (BUILTIN + "capability: {read_only: yes, writes: yes}\n", "4:30 error capability-conflict"),
        (BUILTIN + SLOT.replace("read_only", "read_write") + "output_schema: {type: string}\n", None),
        (nested("tool", BUILTIN + "mode: required\n"), "5:3 warning ignored-key"),
    ],
)
def test_tools(found, text, expected):
    assert found(text, TOOL) == ([expected] if expected else [])


def test_exclusivity_shows_both_keys_and_can_be_selected_or_turned_off_alone(check, lint):
    rule, files = "cleveragents/wraps-code-exclusive", {"a.yaml": WRAPS + TRANSFORM + CODE + "timeout: 0\n"}
    (finding,) = check(files, select=[rule]).findings
    assert [finding.location.line, *(other.location.line for other in finding.related)] == [5, 3]
    assert lint(files, ignore=[rule]) == ["a.yaml:6:10 error cleveragents/invalid-value"]


@pytest.mark.parametrize("newline", ["\n", "\r\n"], ids=["LF", "CRLF"])
@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        *(
            ("validations/a.yaml", BUILTIN.replace("qa/smoke", before), BUILTIN.replace("qa/smoke", after))
            for before, after in [("smoke", "local/smoke"), ("a/b/c", "a/b-c"), ("'qa/py 3.11'", "'qa/py-3-11'")]
        ),
        (
            "a.yaml",
            "# top\n"
            + nested("validation", f"{HEAD}# how\nsource: custom\ncode: |\n  if a:\n\n      b()\n")
            + "x: 1\n",
            f"# top\n{HEAD}# how\nsource: custom\ncode: |\n  if a:\n\n      b()\nx: 1\n",
        ),
        (
            TOOL,
            f"{HEAD}writes: true  # the index\nsource: builtin\ncheckpointable: true\n",
            f"{HEAD}capability:\n  checkpointable: true\n  writes: true  # the index\nsource: builtin\n",
        ),
        (TOOL, BUILTIN + "writes: true\nread_only: true\n", BUILTIN + "writes: true\nread_only: true\n"),
    ],
)
def test_fixes(fixed, path, before, after, newline):
    assert fixed(before.replace("\n", newline), path) == after.replace("\n", newline)
