import json
import subprocess
import sys

import pytest
import yaml

BAD = "{ name: 'Bad', label: 'Desk', role: 'Clerk', instructions: 'Help.' }"
GOOD = BAD.replace("Bad", "good")
DEFINE = "import { defineAgent, defineStack } from '@objectstack/spec';\n"
PROJECT = {"package.json": '{"dependencies": {"@objectstack/core": "*"}}'}


@pytest.mark.parametrize(
    ("names", "code"),
    [
        ("{ defineAgent as make }", "function f() { return make(@) }"),
        ("* as spec", "spec.defineAgent(@)"),
        ("{ AgentSchema }", "AgentSchema.safeParse(@)"),
        ("{ Agent }", "export const a = Agent.create(@)"),
        ("type { AI }", "const a: AI.Agent = @"),
        ("{ type Agent }", "const all: Agent[] = [other, @]"),
        ("type { Agent }", "export default @ as Agent"),
        ("{ defineAgent }", "const config = @ as const; export default defineAgent(config)"),
        ("{ defineAgent, defineStack, Agent }", "const a: Agent = defineAgent(@); defineStack({ agents: [a, a] })"),
        ("{ defineStack }", "const a = @; const agents = [a, ...others]; defineStack({ agents })"),
        ("{ defineStack }", "defineStack({ objects: [{ a: 1 b: 2 }], agents: { good: @ } })"),
    ],
)
def test_forms_of_a_definition(lint, names, code):
    text = f"import {names} from '@objectstack/spec/ai';\n" + code.replace("@", f"\n{BAD}")
    assert lint({"any.mts": text}, ignore=["objectstack/app-agent"]) == ["any.mts:3:9 error objectstack/snake-case"]


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("ai.AIModelConfigSchema.parse({ model: 'm', provider: 'google' })", "2:54 error objectstack/provider"),
        ("ai.StructuredOutputConfigSchema.parse({ format: 'json_schema' })", "2:49 warning objectstack/output-format"),
        ("ai.StructuredOutputFormatSchema.parse('yaml')", "2:39 error objectstack/invalid-value"),
        (
            f"ai.defineStack({{ agents: {{ 'A-b': {BAD.replace('name', 'avatar')} }} }})",
            "2:28 error objectstack/snake-case",
        ),
        (f"ai.defineStack({{ agents: {GOOD} }})", "2:18 error objectstack/wrong-type"),
        ("ai.defineStack({ skills: { a: { label: 'A', tools: [] } } })", "2:18 error objectstack/wrong-type"),
        ("ai.defineStack({ roles: [], agnets: [] })", "2:29 error objectstack/unknown-key"),
        (f"ai.defineStack({{ agents: [{BAD}] }}, {{ strict: false }})", "2:35 warning objectstack/snake-case"),
    ],
)
def test_parts_and_stacks(lint, code, expected):
    text = f"import * as ai from '@objectstack/spec';\n{code}"
    assert lint({"a.ts": text}, ignore=["objectstack/app-agent"]) == [f"a.ts:{expected}"]


@pytest.mark.parametrize(
    "files",
    [
        {"a.d.ts": f"{DEFINE}defineAgent({BAD})"},
        {"a.test.ts": f"{DEFINE}it('refuses', () => expect(() => defineAgent({BAD})).toThrow())"},
        {"a.ts": f"{DEFINE}function f(defineAgent) {{ defineAgent({BAD}) }}"},
        {"a.ts": f"{DEFINE}// defineAgent({BAD})\nconst a = `defineAgent({BAD})`; defineAgent(other)"},
        {"a.ts": f"{DEFINE}defineStack({{ objects: [] }}); @@ ???"},
        {"a.ts": "import type { Agent } from '@objectstack/spec'; const a: Partial<Agent> = {}, b = {} as Agent;"},
        {"a.agent.ts": f"import {{ defineAgent }} from 'other'; export default defineAgent({BAD})", **PROJECT},
        {"a.agent.ts": f"import type {{ Agent }} from 'other'; export const a: Agent = {BAD}", **PROJECT},
        {"a.agent.ts": f"export const a = {BAD}"},
        {"a.agent.ts": "export const shared = { label: 'a', role: 'b', instructions: 'c' }", **PROJECT},
        {"a.agent.ts": "export const settings = { retries: 1 port: 2 }", **PROJECT},
        {"a.agent.yaml": "name: a\ndescription: b\ninstructions: [c\n"},
        {"a.skill.yaml": "name: a\ndescription: b\ninstructions: c\ntools: [d]\n"},
        {"team.yaml": "name: a\nrole: b\ninstructions: c\n"},
        {"user.json": '{"name": "a", "label": "b", "role": "admin"}'},
        {"en.json": json.dumps(dict.fromkeys(["label", "role", "instructions", "save", "open", "close", "quit"], "a"))},
        {"form.json": '{"field": {"label": "a", "role": "b", "instructions": "c"},}'},
    ],
    ids=lambda files: next(iter(files)),
)
def test_not_ours(check, files):
    assert [file for file in check(files).files if file.dialect == "objectstack"] == []


@pytest.mark.parametrize("evidence", [PROJECT, {"objectstack.config.ts": ""}, {}])
def test_an_untyped_export_needs_evidence(lint, evidence):
    text = ("//\n" if evidence else "// See @objectstack/spec.\n") + f"export const a = {BAD};"
    assert lint({"src/a.agent.ts": text, **evidence}) == ["src/a.agent.ts:2:26 error objectstack/snake-case"]


def test_a_file_can_be_assigned(lint):
    files = {"a.js": f"export default {BAD};", "b.yaml": "name: b\nlabel: B\n"}
    assert lint(files, "a.js", "b.yaml", dialect="objectstack") == [
        "a.js:1:24 error objectstack/snake-case",
        "b.yaml:1:1 error objectstack/missing-key",
    ]


@pytest.mark.parametrize("change", ["missing", "misspelt", "wrong type"])
@pytest.mark.parametrize(
    ("name", "kind", "others"),
    [
        ("a.agent.yaml", "agent", {}),
        ("a.agent.json", "agent", {}),
        ("agent.yaml", "agent", PROJECT),
        ("agent/desk.json", "agent", PROJECT),
        ("a.skill.yml", "skill", PROJECT),
        ("a.tool.json", "tool", PROJECT),
        ("a.agent.ts", "agent", PROJECT),
    ],
)
def test_recognition_survives_one_mistake(check, core, name, kind, others, change):
    for key in core[kind]:
        data = {other: value for other, value in core[kind].items() if other != key}
        data |= {"missing": {}, "misspelt": {key + key[-1]: core[kind][key]}, "wrong type": {key: 5}}[change]
        text = json.dumps(data) if name.endswith("json") else yaml.safe_dump(data)
        if name.endswith(".ts") and (key, change) == ("name", "missing"):
            continue  # It would be just like a shared fragment.
        result = check({name: f"export default {json.dumps(data)}" if name.endswith(".ts") else text, **others})
        assert [(finding.rule.partition("/")[0], finding.level) for finding in result.findings] == [
            ("objectstack", "error")
        ], key


@pytest.mark.parametrize("garbage", ["@@ ??? ;", "function g( { if (", "class A { accessor b = 1; c = ; }"])
def test_unparsed_code_outside_a_definition_gives_no_finding(check, garbage):
    result = check({"a.ts": f"{DEFINE}{garbage}\nexport const a = defineAgent({GOOD});\n{garbage}\n"})
    assert (len(result.files), result.findings) == (1, [])


def test_one_broken_definition_leaves_the_others_checked_and_suppressible(lint):
    ignore = "// deflint: ignore[objectstack/snake-case]"
    text = f"{DEFINE}defineAgent({BAD});\ndefineAgent({BAD}); {ignore}\ndefineAgent({{ name: 'a' label: 'b' }});\n"
    assert lint({"a.ts": text}) == ["a.ts:2:21 error objectstack/snake-case", "a.ts:4:21 error objectstack/syntax"]


def test_a_fault_in_a_shared_constant_is_reported_once(lint):
    uses = "".join(f"defineAgent({{ ...{GOOD}, name: '{name}', model }});\n" for name in "ab")
    assert lint({"a.ts": f"{DEFINE}const model = {{ model: 'm', provider: 'x' }};\n{uses}"}) == [
        "a.ts:2:39 error objectstack/provider"
    ]


def test_the_grammar_is_loaded_only_for_a_file_that_may_be_ours(folder, check, core):
    check({"a.agent.json": json.dumps(core["agent"]), "b.ts": "export const agent = new Agent({});", **PROJECT})
    code = "import sys, deflint; print(len(deflint.check().files), 'tree_sitter' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["1", "False"]
