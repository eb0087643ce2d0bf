import json

import pytest
import yaml

from deflint_rules.objectstack.data import hints as advice

LOCK = "protection: { lock: 'full', reason: 'r', "


@pytest.mark.parametrize(
    ("kind", "line", "expected"),
    [
        ("agent", "name: 'desk\\n'", "2:7 error snake-case"),
        ("agent", "name: '9lives'", "2:7 error snake-case"),
        ("agent", "skills: ['a_*']", "2:10 error snake-case"),
        ("agent", "label: { en: 'Desk' }", "2:1 error wrong-type"),
        ("agent", "avatar: null", "2:9 error wrong-type"),
        ("agent", "label: undefined", "1:62 error missing-key"),
        ("agent", "colour: undefined", "2:1 error unknown-key"),
        ("agent", "visibility: undefined", "2:1 error removed-key"),
        ("agent", "tools: imported", "2:1 error removed-key"),
        ("agent", "_other: 1", "2:1 error unknown-key"),
        ("agent", "model: { model: 'm', topP: NaN }", "2:28 error invalid-value"),
        ("agent", "model: { model: 'm', temperature: Infinity }", "2:35 error invalid-value"),
        ("agent", "planning: { maxIterations: 1.5 }", "2:28 error wrong-type"),
        ("agent", "planning: { strategy: 'react' }", "2:13 error removed-key"),
        ("agent", "memory: { shortTerm: {} }", "2:11 error removed-key"),
        ("agent", "memory: { reflectionInterval: 9007199254740992 }", "2:31 error invalid-value"),
        ("agent", "structuredOutput: { format: 'xml', schema: true }", "2:44 error wrong-type"),
        ("agent", LOCK + "docsUrl: '/docs' }", "2:51 error docs-url"),
        ("agent", LOCK + "docsUrl: 'https://a b' }", "2:51 error docs-url"),
        ("agent", LOCK + "docsUrl: 'https://a:99999' }", "2:51 error docs-url"),
        ("agent", f"_lockReason: '{'x' * 501}'", "2:14 error invalid-value"),
        ("agent", "label: 'a', label: 'b'", "2:13 warning duplicate-key"),
        ("agent", "role: '  '", "2:7 warning empty-text"),
        ("agent", "model: { model: 'm', maxTokens: 0.5 }", "2:33 warning model-range"),
        ("agent", LOCK + "}, _lock: 'none'", "2:52 warning lock-conflict"),
        ("agent", "structuredOutput: { format: 'regex' }", "2:29 warning output-format"),
        ("agent", "structuredOutput: { format: 'json_schema', shema: {} }", "2:44 error unknown-key"),
        ("agent", "structuredOutput: { format: 'xml', schema: { required: true } }", "2:56 warning json-schema"),
        ("skill", "tools: ['*']", "2:9 error snake-case"),
        ("skill", "permissions: []", "2:1 error removed-key"),
        ("skill", "triggerConditions: [{ field: 'f', operator: 'eq', value: ['a'] }]", "2:51 error wrong-type"),
        ("skill", "triggerConditions: [{ field: 'f', operator: 'in', value: 3 }]", "2:58 error wrong-type"),
        (
            "skill",
            "triggerConditions: [{ field: 'f', operator: 'eq', value: 'a', not: 1 }]",
            "2:63 warning unknown-key",
        ),
        ("tool", "objectName: 'Order'", "2:13 error snake-case"),
        ("tool", "parameters: { type: 'obj' }", "2:21 warning json-schema"),
        *(("tool", f"{key}: true", "2:1 error removed-key") for key in advice.REMOVED_FROM_TOOL),
    ],
    ids=lambda text: text[:50],
)
def test_one_mistake_gives_one_finding(judge, kind, line, expected):
    assert judge(line, kind) == [expected]


@pytest.mark.parametrize(
    "line",
    [
        "tools: undefined, knowledge: undefined, model: { model: 'm', topP: undefined }",
        "name: nameOf(1), model: pick(), skills: [...others, one], planning: { maxIterations: 2 * 300 }",
        "surface: 'both', tools: undefined, ...overrides",
        "model: { ...shared }, structuredOutput: { format: 'json_schema', ...rest }",
        LOCK + "docsUrl: 'mailto:a' }",
        f"_lockReason: '{'😀' * 500}'",
    ],
    ids=lambda text: text[:50],
)
def test_accepted(judge, line):
    assert judge(line) == []


@pytest.mark.parametrize(
    ("line", "help"),
    [
        ("system_prompt: 'a', instructions: undefined", '"instructions"'),
        ("isActive: true", 'did you mean "active"?'),
        ("temperature: 1", 'move it under "model"'),
        ("provider: 'openai'", 'move it under "model"'),
        ("maxTokens: 1", '"maxTokensPerInvocation" under "guardrails"'),
        ("description: 'a'", "has no description"),
        ("lock: 'full'", 'under "protection"'),
        ("model: { model: 'm', top_p: 1 }", 'did you mean "topP"?'),
        ("model: { llm: 'm' }", 'did you mean "model"?'),
        ("planning: { maxSteps: 1 }", 'did you mean "maxIterations"?'),
        ("memory: { longTerm: { backend: 'redis' } }", 'did you mean "store"?'),
        ("guardrails: { timeout: 1 }", 'did you mean "maxExecutionTimeSec"?'),
        ("guardrails: { allowedTopics: [] }", "no such control"),
        ("structuredOutput: { type: 'xml' }", 'did you mean "format"?'),
        ("tools: ['a']", 'that skill in "skills"'),
        ("knowledge: {}", "set permissions on the sources"),
        ("surface: 'both'", "only a skill"),
    ],
)
def test_help(judge, line, help):
    assert len(judge(line)) == 1
    assert help in judge.findings[0].help


@pytest.mark.parametrize(
    ("line", "notes"),
    [
        ("guardrails: {}, memory: {}", ["2:1 note experimental", "2:17 note experimental"]),
        (
            "structuredOutput: { format: 'xml', fallbackFormat: 'xml' }",
            ["2:1 note experimental", "2:52 note output-settings"],
        ),
        (
            "structuredOutput: { format: 'xml', retryOnValidationFailure: false, maxRetries: 1 }",
            ["2:1 note experimental", "2:81 note output-settings"],
        ),
        (
            "structuredOutput: { format: 'xml', transformPipeline: ['trim', 'trim'] }",
            ["2:1 note experimental", "2:64 note output-settings"],
        ),
    ],
)
def test_notes(judge, line, notes):
    settings = {"deflint.toml": '[rules]\n"objectstack/experimental" = "note"\n'}
    assert judge(line, notes=True, files=settings) == notes
    assert judge(line, notes=True, files={"deflint.toml": ""}) == [note for note in notes if "experimental" not in note]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("avatar: on", []),
        ("avatar: 2026-01-01", []),
        ("planning: {maxIterations: 1e1}", []),
        ("access: &who [staff]\npermissions: *who", []),
        ("active: yes", ["5:9 error objectstack/wrong-type"]),
        ("active: True", ["5:9 warning objectstack/ambiguous-scalar"]),
        ("avatar:", ["5:1 warning objectstack/ambiguous-scalar"]),
        ("model: {model: m, temperature: .5}", ["5:32 warning objectstack/ambiguous-scalar"]),
        ("model: {model: m, temperature: True}", ["5:32 error objectstack/wrong-type"]),
        ("model:", ["5:1 error objectstack/wrong-type"]),
        ("<<: {active: true}", ["5:1 error objectstack/unknown-key"]),
        ("---\nname: other", ["5:1 error objectstack/syntax"]),
    ],
)
def test_yaml_is_read_as_js_yaml_reads_it(lint, core, line, expected):
    text = yaml.safe_dump(core["agent"]) + line + "\n"
    assert lint({"a.agent.yaml": text}) == [f"a.agent.yaml:{place}" for place in expected]


FAULTY = {
    "name": "Front-Desk",
    "role": "",
    "instructions": "Help.",
    "model": {"provider": "google", "model": "m", "temprature": 1, "topP": 7},
    "skills": ["a", "a"],
    "knowledge": {"topics": ["x"]},
    "lifecycle": {"id": "flow", "initial": "a", "states": {"a": {"on": {"GO": "nowhere"}}}},
}
FAULTY_TYPESCRIPT = """import { defineAgent } from '@objectstack/spec';
// Café ☕
export default defineAgent({
  name: 'Front-Desk', role: ``, instructions: 'Help.',
  model: { provider: 'google', model: 'm', temprature: 1, topP: 7 },
  skills: ['a', 'a'],
  knowledge: { topics: ['x'] },
  lifecycle: { id: 'flow', initial: 'a', states: { a: { on: { GO: 'nowhere' } } } },
});"""


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")], ids=["plain", "windows"])
def test_three_syntaxes_give_the_same_findings_each_in_its_place(check, saved):
    texts = {
        "mes agents/a.agent.json": json.dumps(FAULTY, indent=2),
        "mes agents/a.agent.yaml": yaml.safe_dump(FAULTY, sort_keys=False),
        "mes agents/a.agent.ts": FAULTY_TYPESCRIPT,
    }
    findings = check({name: saved(text) for name, text in texts.items()}).findings
    said, marked = [], []
    for name, text in texts.items():
        own = [finding for finding in findings if finding.location.project_path == name]
        said.append([(f.rule, f.level, f.message, f.help) for f in own])
        spots = [f.location for f in own if f.rule != "objectstack/missing-key"]
        marked.append([text.splitlines()[s.line - 1][s.column - 1 : s.end_column - 1].strip("\"'`") for s in spots])
    assert sorted(said[0]) == sorted(said[1]) == sorted(said[2])
    assert len(said[0]) == 9
    assert marked == [["Front-Desk", "", "google", "temprature", "7", "a", "knowledge", "nowhere"]] * 3
