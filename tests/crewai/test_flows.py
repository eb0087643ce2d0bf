"""Declarative flows. A » marks where a finding starts."""

import pytest

from deflint_rules.common.standard import changed
from deflint_rules.crewai.data import vendor
from deflint_rules.crewai.rules.examples import flow, json_crew
from deflint_rules.crewai.shapes.flows import FLOW_FILE

ONE = "{call: expression, expr: '1'}"
TEXTS = "role: Baker, goal: Bake, backstory: You bake."
TASK = "{description: Bake., expected_output: Bread., agent: baker}"
CODE = {
    "pyproject.toml": "",
    "src/shop/__init__.py": "",
    "src/shop/steps.py": "def bare(): ...\ndef weigh(flow, grams, unit='g'): ...\nclass State(dict): ...\n",
    **{f"bake/{name}": text for name, text in json_crew().items()},
}


def step(action=ONE, keys="listen: count"):
    return flow(f"  last:\n    {keys}\n    do: {action}\n")


def routed(action):
    """With a step that runs only on one outcome."""
    return flow(
        f"  pick: {{listen: count, router: true, emit: [big], do: {ONE}}}\n  last: {{listen: big, do: {action}}}\n"
    )


def agent(keys):
    return f"{{call: agent, with: {{{TEXTS}, {keys}}}}}"


def crew(agents=f"{{baker: {{{TEXTS}}}}}", task=TASK, keys="", beside=""):
    return f"{{call: crew, {beside}with: {{{keys}agents: {agents}, tasks: [{task}]}}}}"


def each(*steps):
    return f"{{call: each, in: state.orders, do: [{', '.join(steps)}]}}"


def pinned(release, files):
    return {**files, "requirements.txt": f"crewai=={release}\n"}


@pytest.mark.parametrize(
    ("verdicts", "files", "said"),
    [
        ("", step(keys="listen: {and: [count, {or: [report, count]}]}"), ""),
        ("warning flow-condition", step(keys="listen: {or: »count}"), "letter by letter"),
        ("warning flow-condition", step(keys="listen: {and: [count], »or: [report]}"), "no effect"),
        ("error flow-condition", step(keys="listen: {or: »1}"), "must be a list"),
        ("error flow-condition", step(keys="listen: {or: [count, »yes]}"), "in quotes"),
        ("error flow-condition", step(keys="listen: »last"), "itself"),
        ("error flow-condition", step(keys="listen: {»any: [count]}"), 'did you mean "or"?'),
        ("error flow-condition", step(keys="listen: {»all_of: [count]}"), 'did you mean "and"?'),
        (
            "warning never-runs",
            changed(changed(flow(), "start: true", "listen: report"), "methods", "»methods"),
            "no method starts",
        ),
        ("warning never-runs", changed(step(keys="router: false"), "  last", "  »last"), "nothing triggers"),
        ("warning never-runs", step(keys="listen: count\n    »emit: [big]"), "only a router"),
        (
            "warning never-runs",
            step(keys="listen: count\n    human_feedback: {message: A, emit: [good], default_outcome: »god}"),
            '"good"',
        ),
        ("", changed(routed(ONE), "emit: [big], ", ""), ""),
        ("", changed(step(keys="listen: chat"), "methods", "conversational: {}\nmethods"), ""),
        ("error invalid-value", changed(step(), "  last", "  »last-one"), "cannot be named"),
        ("warning unknown-key", step(keys="listen: count\n    »retries: 2"), "no effect"),
        ("error unknown-key", step("{call: expression, expr: '1', »retries: 2}"), "retries"),
        (
            "error wrong-type",
            flow(
                "state:\n  type: json_schema\n  json_schema: {properties: {a: {type: array, items: {type: integer}}}}\n"
                "  default: {a: [»few]}\n"
            ),
            "whole number",
        ),
        ("warning python-reference", flow("state: {type: pydantic, ref: »'shop.steps:Stat'}\n"), '"shop.steps:State"'),
        ("error python-reference", flow("config: {input_provider: »'shop.steps:Ask'}\n"), "has no"),
        (
            "error python-reference",
            step(keys="listen: count\n    human_feedback: {message: A, provider: »'shop.steps:Ask'}"),
            "has no",
        ),
        ("", step("{ref: 'shop.steps:weigh', with: {grams: '${state.a}'}}"), ""),
        ("error python-reference", step("{ref: »shop.steps.weigh}"), '"shop.steps:weigh"'),
        ("error python-reference", step("{ref: »'shop.steps:bare'}"), "no parameter for the flow"),
        ("error python-reference", step("{ref: 'shop.steps:weigh', with: {»gram: 1}}"), '"grams"'),
        ("error python-reference", step("{ref: 'shop.steps:weigh', »with: {unit: kg}}"), "needs the argument"),
        ("error python-reference", step("{call: tool, ref: »FileReadTool}"), '"crewai_tools:FileReadTool"'),
        ("", step("{call: tool, ref: gmail/send}"), ""),
        ("error old-release", pinned("1.15.20", step("{call: tool, ref: »gmail/send}")), "1.15.29"),
        ("warning flow-script, error flow-script", step("{call: »script, code: »return (}"), "not valid Python"),
        ("error duplicate-name", step(each(f"{{name: a, action: {ONE}}}", f"{{name: »a, action: {ONE}}}")), "twice"),
        ("", step(each(f"{{name: a, action: {ONE}}}", f"{{name: b, if: item > outputs.a, action: {ONE}}}")), ""),
        ("error unknown-key", step(agent("input: Go, »model: a")), "llm"),
        ("warning unknown-key", routed(agent("input: Go, »model: a")), "llm"),
        ("error wrong-type", routed(agent("input: »1")), "string"),
        (
            "warning placeholder-syntax",
            changed(step(agent("input: Go")), "goal: Bake", "goal: '»${state.a}'"),
            '"input"',
        ),
        ("warning common/model-id", step(agent("input: Go, llm: »opnai/gpt-4o")), "openai"),
        ("warning common/model-id", flow("conversational: {llm: »opnai/gpt-4o}\n"), "openai"),
        (
            "warning common/credential",
            step("{call: tool, ref: a/b, with: {api_key: »a1B2c3D4e5F6g7H8i9J0k1L2}}"),
            "as an input",
        ),
        ("", step(crew(f"[{{name: baker, {TEXTS}}}, {{cook: {{role: Cook, goal: A, backstory: B}}}}]")), ""),
        ("error missing-key", step(crew(f"[»{{{TEXTS}}}]")), '"name"'),
        ("error missing-key", changed(step("{call: crew}"), "do: {call: crew", "»do: {call: crew"), "names no crew"),
        ("error unknown-name", step(crew(task=TASK.replace("baker", "»bakr"))), '"baker"'),
        ("error manager", step(crew(keys="process: hierarchical, manager_agent: »baker, ")), "only agent"),
        ("error conflicting-keys", step(crew(beside="»from_declaration: bake, ")), "both"),
        (
            "error missing-input",
            step(crew(task=TASK.replace("Bake.", "'»{fluor} {fluor}'"), beside="inputs: {flour: rye}, ")),
            '"flour"',
        ),
        ("", step(crew(task=TASK.replace("Bake.", "'{flour}'"), beside="inputs: {flour: rye}, ")), ""),
        ("", step("{call: crew, from_declaration: bake}"), ""),
        ("error missing-file", step("{call: crew, from_declaration: »src}"), "has no crew.jsonc"),
        ("error missing-file", step("{call: crew, from_declaration: »../bake}"), "outside"),
        ("warning missing-file", routed("{call: crew, from_declaration: »baek}"), '"bake"'),
        (
            "error unknown-key",
            flow("state: {type: json_schema, json_schema: {title: A}, default: {id: a, »b: 1}}\n"),
            "declare it",
        ),
        ("", flow("state: {type: json_schema, json_schema: {allOf: []}, default: {b: 1}}\n"), ""),
        (
            "warning unknown-key",
            step(agent("input: Go, response_format: {python: src.shop.steps.State, »b: 1}")),
            "no effect",
        ),
        ("error expression", step("{call: expression, expr: »state.}"), "the text ends"),
        ("error expression", step(agent("input: 'For ${»HOME}'")), "environment"),
        ("warning expression", pinned("1.15.1", step(agent("input: »'For ${state.a}'"))), "inside other text"),
        ("error syntax", changed(flow(), "    start", "»\tstart"), ""),
    ],
)
def test_flow(verdicts, files, said, expect):
    assert said in "".join(f"{one.message} {one.help}" for one in expect(verdicts, {**CODE, **files}))


@pytest.mark.parametrize(
    ("text", "level", "said"),
    [
        ("${state.a[0].b in [1, 2.5e3, 0x1Fu] ? {'k': r'\\d'} : -size(b'x') % 2}", "", ""),
        ("state.a.filter(x, x.b != null).map(y, y) // the rest", "", ""),
        ("!has(state.a) || (.state.b == state.T{c: '''x'''})", "", ""),
        ("(" * 200 + "1" + ")" * 200, "", ""),
        ("state.a »and state.b", "error", '"&&"'),
        ("state.a == »None", "error", '"null"'),
        ("»inputs.a", "error", '"state"'),
        ("»item", "error", "state.item"),
        ("1 + »'open", "error", "never closed"),
        ("[1, »]", "error", "expected a value"),
        ("outputs.»cuont", "error", '"count"'),
        ("outputs[ '»cuont' ]", "error", '"count"'),
        ("outputs['cu' + 'ont']", "", ""),
        ("state.a ? outputs.»cuont : 1", "warning", '"count"'),
        ("state.a.»lower()", "error", "no function"),
    ],
    ids=lambda text: text[:20],
)
def test_expression(text, level, said, expect):
    files = flow(f"  last:\n    listen: count\n    do:\n      call: expression\n      expr: |-\n        {text}\n")
    assert said in "".join(f"{one.message} {one.help}" for one in expect(level and f"{level} expression", files))


def test_naming_a_crews_file_shows_what_the_flow_does_not_give_it(expect):
    files = {
        **changed(CODE, "good bread", "»{flour} bread"),
        **step("{call: crew, from_declaration: bake, inputs: {a: 1}}"),
    }
    expect("error missing-input", files, "bake/agents/baker.jsonc")


def key_sets(shape):
    if isinstance(shape, dict) and isinstance(shape.get("properties"), dict):
        yield shape["properties"].keys() - {
            "answer_in_chat",
            "external_editable_state",
        }  # Newer than the pinned release.
    for part in shape.values() if isinstance(shape, dict) else shape if isinstance(shape, list) else ():
        yield from key_sets(part)


def test_keys_are_those_of_the_package():
    ours = list(key_sets(FLOW_FILE.definition))
    assert vendor.FLOW_KEYS
    assert [model for model, keys in vendor.FLOW_KEYS.items() if set(keys) not in ours] == []
