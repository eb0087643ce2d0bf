"""Which files are apps, and what the import refuses."""

import jsonschema_rs
import pytest
import yaml

import deflint
from conformance.changes import changes
from deflint_rules.dify import DIALECT
from deflint_rules.dify.rules.examples import LLM, app, variable
from support import REPOSITORY, places

CHAT = "kind: app\napp: {mode: chat}\nmodel_config: {pre_prompt: Hello}\n"
CHATFLOW = app()["app.yml"].replace("mode: workflow", "mode: advanced-chat").replace("type: end", "type: answer")
CHATFLOW = CHATFLOW.replace("outputs: []", "answer: Hello")
OLDEST = {
    "app": {"mode": "workflow", "icon_background": "#fff"},
    "workflow": {"graph": {"nodes": [], "edges": []}},
}


@pytest.mark.parametrize(
    "text",
    [
        "app: {mode: workflow}\n",
        "kind: app\napp: {mode: production}\nworkflow: {steps: []}\n",
        "workflow: {graph: {nodes: [{id: a, data: {type: end, outputs: [{value_selector: [a, b]}]}}]}}\n",
        "model_config: {layers: 3}\ntraining: {mode: chat}\n",
        "apiVersion: v1\n" + CHAT,
        "apiVersion: v1\n" + CHAT + "]",
        app()["app.yml"].replace("kind: app", "kind: rag_pipeline"),
        app()["app.yml"].replace("kind: app", "kind: snippet") + "]",
        '{"data": "app: {mode: chat}\\nkind: app\\nmodel_config: {}", "app": 1}',
        "app: [unclosed\n",
        "app: {name: Desk}\nmodel_config: {prompt_template: Hello, pre_prompt: Hi}\n",
        "model_config:\n  mode: chat\n  size: {{ size }}: 3\n",
    ],
)
def test_other_yaml_is_left_alone(text, check):
    result = check({"app.yml": text})
    assert (result.files, result.findings) == ([], [])


def test_other_yaml_is_not_parsed(check, monkeypatch):
    monkeypatch.setattr("deflint.api.Yaml.parse", lambda *_: pytest.fail("parsed"))
    assert not check({"a.yml": "app: {port: 80, mode: debug}\nworkflow: [build]\n"}).files


@pytest.mark.untraced
@pytest.mark.parametrize("data", [yaml.safe_load(CHAT), {"kind": "app", **OLDEST, "app": {"mode": "workflow"}}, OLDEST])
def test_any_one_mistake_leaves_an_app_recognised(data, check):
    kinds = ("delete", "misspell", "misspell-value", "null", "integer", "list")
    variants = {f"{where} {change}": new for where, change, new in changes(data) if change in kinds}
    result = check({f"{name}.yml": yaml.safe_dump(new) for name, new in variants.items()})
    lost = variants.keys() - {file.project_path.removesuffix(".yml") for file in result.files}
    # Without `kind` and `app` there is only a graph, which other formats have too.
    assert lost == ({f".app {change}" for change in ("delete", "null", "integer", "list")} if data is OLDEST else set())


def test_a_file_that_does_not_parse_is_reported(expect):
    expect(CHAT + "«syntax»name\n")


def test_chatflow_is_enough_with_any_workflow(expect):
    found = expect("app: {mode: «app-mode»chatflow}\n«missing-key»workflow: {nodes: []}\n")
    assert [finding.help for finding in found] == [
        'did you mean "advanced-chat"?',
        'put "nodes" and "edges" under "graph"',
    ]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("0.4.0", "«wrong-type»0.4"),
        ("0.4.0", "«version»latest"),
        ("0.4.0", "v1.0rc1"),
        ("0.4.0", "null"),
        ("version", "«warning misspelt-key»verison"),
        ("kind: app", "kind: application"),
        ("mode: workflow", "mode: «warning app-mode»pipeline"),
        ("mode: workflow", "mode: «app-mode»work-flow"),
        ("mode: workflow", "«missing-key»mdoe: workflow"),
        ("kind: app", "kind: app\ndependencies: [«wrong-type»langgenius/openai]"),
        ("kind: app", "kind: app\ndependencies: [{type: marketplace, «missing-key»value: {}}]"),
        ("kind: app", "kind: app\ndependencies: [{type: github, value: {plugin_unique_identifier: a}}]"),
        ("kind: app", "kind: app\ndependencies: null"),
        ("  graph:", "  «wrong-type»environment_variables:\n  graph:"),
        ("  graph:", "  «wrong-type»features:\n  graph:"),
        ("  graph:", "  features: {opening_statement: [1], text_to_speech: «wrong-type»true}\n  graph:"),
        ("  graph:", "  features: {«missing-key»sensitive_word_avoidance: {enabled: true}}\n  graph:"),
        ("  graph:", "  features: {since: «date»2026-01-01}\n  graph:"),
        ("type: end", "type: end\n          title: «date»2026-01-01"),
        ("edges:", "«missing-key»egdes:"),
    ],
)
def test_outline(old, new, expect):
    expect(app(), old, new)


@pytest.mark.parametrize(
    "features",
    [
        "«wrong-type»opening_statement: [Hello]",
        "suggested_questions: [«wrong-type»1]",
        "suggested_questions_after_answer: «wrong-type»true",
        "speech_to_text: {enabled: «wrong-type»'true'}",
        "opening_statement: null, retriever_resource: false, file_upload: {enabled: true}",
    ],
)
def test_features_of_a_chatflow(features, expect):
    expect(CHATFLOW, "  graph:", f"  features: {{{features}}}\n  graph:")


@pytest.mark.parametrize(
    "fields",
    [
        "value_type: number, value: «wrong-type»'3'",
        "value_type: string, value: «wrong-type»3",
        "value_type: string, value: «wrong-type»null",
        "value_type: 'array[string]', value: «wrong-type»'[]'",
        "value_type: «value-type»int, value: 3",
        "value_type: «warning value-type»duration, value: 3",
        "value_type: secret, value: ''",
        "value_type: llm, value: {provider: ollama, name: llama3, mode: chat}",
        "value_type: boolean, value: 'true'",
    ],
)
def test_variables(fields, expect):
    expect(variable(fields))


def test_the_editors_schema_takes_the_quoted_numbers_of_an_export():
    def is_valid(retries):
        text = app(f"{LLM}\nretry_config: {{max_retries: {retries}}}")["app.yml"]
        return jsonschema_rs.is_valid(DIALECT.schemas()["dify"], yaml.safe_load(text))

    assert [is_valid(retries) for retries in ("3", "'3'", "three")] == [True, True, False]


def test_a_message_does_not_quote_a_secret(expect):
    [finding] = expect(variable("value_type: secret, value: «wrong-type»90417723"))
    assert "9041" not in finding.message + finding.help


def test_a_graph_is_not_read_in_a_mode_without_one(expect):
    files = app(LLM.replace("type: llm", "type: LLM"))
    expect(files, "kind", "«missing-key»kind", "mode: workflow", "mode: chat")


def test_examples(monkeypatch):
    monkeypatch.chdir(REPOSITORY)
    assert places(deflint.check("examples/clean/dify")) == []
    assert [place.partition(":")[2] for place in places(deflint.check("examples/faulty/dify"))] == [
        "5:9 error dify/app-mode",
        "16:9 error dify/missing-key",
        "22:50 error dify/unknown-variable",
        "31:88 error dify/invalid-value",
        "36:20 warning dify/placeholder",
        "40:49 warning dify/dead-handle",
    ]


@pytest.mark.parametrize(
    ("version", "mode"),
    [
        ("0.7.0", "«invalid-value»realtime"),
        ("0.8.0", "«warning invalid-value»realtime"),
        ("0.8.0", "«invalid-value»Chat"),
    ],
)
def test_a_newer_export_may_have_new_values(version, mode, expect):
    expect(app(LLM), "0.4.0", version, "mode: chat", f"mode: {mode}")
