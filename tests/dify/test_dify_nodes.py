"""The settings of each type of node, with code and templates."""

import pytest

from deflint_rules.dify.rules.examples import CODE, IF_ELSE, LLM, TEMPLATE, app, edge, node

RETRIEVAL = "type: knowledge-retrieval\ndataset_ids: []\nquery_variable_selector: [start, topic]\nretrieval_mode: "
HTTP = (
    "type: http-request\nmethod: get\nurl: https://a.invalid\nauthorization: {type: no-auth}\nheaders: ''\nparams: ''"
)
TOOL = """type: tool
provider_id: a
provider_type: builtin
provider_name: a
tool_name: a
tool_label: A
tool_configurations: {}
tool_parameters: {}"""
BRANCH = edge("start", "step") + edge("step", "end", "given")


@pytest.mark.parametrize(
    ("step", "old", "new"),
    [
        (LLM, "type: llm", "type: «warning node-type»sandbox"),
        (LLM, "type: llm", "type: «node-type»''"),
        (LLM, "type: llm", "type: «node-type»lml"),
        (LLM, "type: llm", "type: knowledge-retrieval-v2"),
        (LLM, "type: llm", "type: «warning node-type»parameter-extractor-v2"),
        (LLM, "type: llm", "type: llm\n          version: «wrong-type»2"),
        (LLM, "type: llm", "type: llm\n          «warning misspelt-key»error_stratgy: fail-branch"),
        (LLM, "{enabled: false}", "{enabled: 'no'}"),
        (LLM, "name: gpt-6-luna", "name: «wrong-type»4.1"),
        (HTTP, "headers: ''", "«wrong-type»headers: {Accept: text}"),
        (HTTP, "{type: no-auth}", "{type: no-auth, config: {}}"),
        (HTTP, "{type: no-auth}", "{type: api-key, config: «wrong-type»null}"),
        (HTTP, "params: ''", "params: ''\n          body: {type: json, data: '{}'}"),
        (TOOL, "tool_configurations: {}", "tool_configurations: {a: null}"),
        (
            TOOL,
            "tool_configurations: {}",
            "version: '2'\n          tool_configurations: {a: «warning invalid-value»null}",
        ),
        (TOOL, "tool_configurations: {}", "tool_configurations: {«warning wrong-type»a: [1]}"),
        (TOOL, "tool_parameters: {}", "tool_parameters: {a: «warning wrong-type»text, b: {type: odd}, c: null}"),
        (TOOL, "tool_parameters: {}", "tool_parameters: {a: {type: variable, value: «selector-type»start.topic}}"),
        (CODE, "{type: number}", "{type: «invalid-value»integer}"),
        (CODE, "[start, topic]", "[«wrong-type»1760, topic]"),
        ("type: human-input\nanything: [1]", "human", "human"),
        ("type: variable-assigner\noutput_type: string\nvariables: [[start, topic]]", "string", "string"),
        (RETRIEVAL + "single", "single", "«invalid-value»hybrid"),
        ("type: end\noutputs: [{variable: a, value_selector: [start, topic], value_type: X}]", "X", "'Array[File]'"),
    ],
)
def test_settings(step, old, new, expect):
    expect(app(step), old, new)


@pytest.mark.parametrize(
    ("mark", "step"),
    [
        ("missing-key", "type: assigner\nitems: []"),
        ("warning missing-key", "type: if-else"),
        ("warning missing-key", RETRIEVAL + "multiple"),
        ("unknown-variable", "type: list-operator\nfilter_by: {}\norder_by: {}\nlimit: {}"),
    ],
)
def test_what_a_node_lacks_is_one_finding(mark, step, expect):
    expect(app(step), "id: step\n        data", f"id: step\n        «{mark}»data")


def test_a_list_of_selectors_in_place_of_one(expect):
    [finding] = expect(app(CODE), "[start, topic]", "[«wrong-type»[start, topic]]")
    assert finding.help.startswith("write one selector")


def test_a_message_names_the_node_by_title_and_id(expect):
    files = app(LLM.replace("mode: chat", "mode: «invalid-value»Chat") + "\ntitle: Explain")
    [finding] = expect(files["app.yml"].replace("step", "'1760000007411'"))
    assert finding.message.startswith('in node "Explain" (1760000007411): "mode" must be')


def test_a_mistake_in_an_unconnected_node_is_a_warning(expect):
    spare = LLM.replace("mode: chat", "mode: «warning invalid-value»Chat")
    expect(app(nodes=node("«warning unconnected-node»spare", spare)))


def test_settings_outside_data_are_one_finding(expect):
    expect(
        app(), "id: start\n        data:\n          type: start\n  ", "«missing-key»id: start\n        type: start\n"
    )


@pytest.mark.parametrize(
    ("old", "new", "fixed"),
    [
        ("[start, topic]", "«selector-type»'{{#start.topic#}}'", '["start", "topic"]'),
        ("[start, topic]", "«selector-type»topic", None),
        ("not empty", "«invalid-value»'>='", "'≥'"),
        ("not empty", "«invalid-value»is not empty", '"not empty"'),
        ("type: text-input", "type: «invalid-value»string", "text-input"),
    ],
)
def test_usual_mistakes_have_their_repair(old, new, fixed, expect):
    [finding] = expect(app(IF_ELSE, edges=BRANCH), old, new)
    assert (finding.repair and finding.repair.replacements[0].text) == fixed


@pytest.mark.parametrize(
    "default",
    [
        "{key: a, type: number, value: '1.5'}",
        "{key: a, type: 'array[object]', value: '[{}]'}",
        "{key: a, type: 'array[file]'}",
        "{key: a, type: string, value: «default-value»1}",
        "{key: a, type: object, value: «default-value»'{'}",
        "{key: a, type: 'array[number]', «default-value»value: [one]}",
        "«missing-key»{key: a, type: string}",
        "{key: a, type: string, «missing-key»vaule: b}",
    ],
)
def test_default_values(default, expect):
    expect(app(f"{LLM}\ndefault_value: [{default}]"))


@pytest.mark.parametrize(
    "schema", ["''", '\'{"type": "object"}\'', "«input-schema»'[]'", "«input-schema»'{\"required\": true}'"]
)
def test_schema_of_an_input_as_text(schema, expect):
    expect(app(), "type: text-input", f"type: json_object, json_schema: {schema}")


def code(source, language="python3", outputs="{size: {type: number}}"):
    body = "".join(f"  {line}\n" for line in source.split("\n"))
    variables = "variables: [{variable: topic, value_selector: [start, topic]}]"
    return app(f"type: code\ncode_language: {language}\ncode: |\n{body}{variables}\noutputs: {outputs}")


@pytest.mark.parametrize(
    "source",
    [
        "def main(topic, unit=1, *, more=2):\n  return dict(size=True)",
        "def main(**inputs):\n  return {**inputs}",
        "def main(topic):\n  return {topic.key: 1}",
        "from shop import main",
        "@cache\ndef main():\n  pass",
        "type Size = int\ndef main(topic):\n  return {'size': None}",
        "def main(topic):\n  if not topic:\n    return {'error': 'empty'}\n  return {'size': 1}",
        "def main(topic):\n  if not topic:\n    «warning code-outputs»return {}\n  return {'size': 1}",
        "def main(topic):\n  if not topic:\n    «code-outputs»return {'error': 1}\n  «code-outputs»return 1",
        "def main(topic):\n  «code-outputs»return {'size': 1, 'unit': 'cm'}",
        "def main(topic):\n  «code-outputs»return {'size': f'{topic}'}",
        "«code-outputs»def main(topic):\n  def inner():\n    return {'size': 1}",
        "«code-arguments»def main(topic, *, unit):\n  return {'size': 1}",
        "«code-main»async def main(topic):\n  return {'size': 1}",
        "def main(topic):\n  return 'é' «code-main»1",
    ],
)
def test_python(source, expect):
    expect(code(source))


@pytest.mark.parametrize(
    "source",
    [
        "function main({other}) {\n  const size = [1].map(n => { return 2 })\n  return {size} // done\n}",
        "function main(all) {\n  return {...all}\n}",
        "function main() {\n  return {'size': 1, unit: undefined}\n}",
        "function main() {\n  return sized()\n}",
        "const main = () => ({unit: 1})",
        "function main( {",
        "function main() {\n  /* é */ «code-outputs»return {'length': 1}\n}",
        "function main() {\n  «code-outputs»return {size: `one`}\n}",
        "function main() {\n  «code-outputs»return\n}",
        "«code-main»async function main() {\n  return {size: 1}\n}",
    ],
)
def test_javascript(source, expect):
    expect(code(source, "javascript"))


def test_code_in_the_other_language(expect):
    [python] = expect(code("def main(topic):\n  return {}", "javascript"), "code: |", "«code-main»code: |")
    [javascript] = expect(code("function «code-main»main() {}"))
    assert (python.help, javascript.help) == tuple(f'set "code_language" to "{n}"' for n in ("python3", "javascript"))
    expect(code("run()", "javascript"), "code: |", "«code-main»code: |")


def test_a_renamed_parameter_is_one_finding(expect):
    [finding] = expect(
        code("def main(essay):\n  return {'size': 1}"), "variable: topic, v", "variable: «code-arguments»topic, v"
    )
    assert finding.help == 'did you mean "essay"?'


def test_the_engine_takes_anything_for_a_boolean(expect):
    expect(code("def main(topic):\n  return {'size': 'yes'}", outputs="{size: {type: boolean}}"))


@pytest.mark.parametrize(
    "template",
    [
        "{% for n in range(3) %}{{ loop.index }}{{ n }}{% endfor %}{{ unit | default('cm') }}",
        "{% macro m(a) %}{{ a }}{% endmacro %}{% set b = 1 %}{{ m(b) }}",
        "{{ 9 ** 9 ** 9 ** 9 }}",
        "{{ " + "(" * 500 + " }}",
        "One\\n«jinja»{% if topic %}",
        "See «jinja»{{#start.topic#}}",
        "{{ topic | «jinja»fromjson }}",
        "{% if topic is «warning jinja»blank %}{% endif %}",
        "unit: {{ «warning jinja-variable»unit }} {{ unit }}",
    ],
)
def test_jinja(template, expect):
    expect(app(TEMPLATE), "About {{ topic }}", template)


def test_a_jinja_prompt_is_read_in_place_of_its_text(expect):
    message = "edition_type: jinja2, jinja2_text: '{{ «warning jinja-variable»topic }}', text: '{{#gone.text#}}'"
    expect(app(LLM), 'text: "Explain {{#start.topic#}}."', message)


def test_a_placeholder_in_code_is_explained(expect):
    [found] = expect(code("def main(topic):\n  return {'size': {«code-main»{#start.topic#}}}"))
    assert found.help.startswith('Dify fills in no "{{#...#}}" in code')


def test_a_type_beside_data_is_to_be_written_inside_it(expect):
    [found] = expect(app(LLM), "data:\n          type: llm", "type: llm\n        «missing-key»data:")
    assert found.help == 'write "type: llm" under "data": the "type" beside it is only for the canvas'
