"""Values that a node cannot work with."""

import pytest

from deflint_rules.dify.rules.examples import CODE, LLM, app, edge, iteration, node

VARIABLES = """conversation_variables:
  - {name: words, value_type: 'array[string]', value: []}
  - {name: word, value_type: string, value: ''}
"""


def after(source, step):
    line = edge("start", "step") + edge("step", "next") + edge("next", "end", "'true'")
    return app(source, nodes=node("next", step), edges=line, workflow=VARIABLES)


@pytest.mark.parametrize(
    ("source", "selector", "operator", "meant"),
    [
        (LLM, "step, text", "«variable-type»'='", "'is'"),
        (LLM, "step, text", "«variable-type»'>'", None),
        (CODE, "step, size", "«variable-type»is not", '"≠"'),
        (LLM, "start, topic", "«warning variable-type»≠", '"is not"'),
        (LLM, "conversation, words", "«warning variable-type»is", None),
        (LLM, "conversation, words", "contains", None),
        (LLM, "step, usage, total_tokens", "'>'", None),
        (LLM, "step, structured_output", "'>'", None),
        (CODE, "step, size", "'>'", None),
        (CODE, "step, size", "empty", None),
    ],
)
def test_a_comparison_suits_its_variable(source, selector, operator, meant, expect):
    step = f"type: if-else\nconditions: [{{variable_selector: [{selector}], comparison_operator: {operator}}}]"
    found = expect(after(source, step))
    assert [finding.repair.replacements[0].text for finding in found if finding.repair] == [meant] * bool(meant)


def test_a_node_takes_its_kind_of_input(expect):
    expect(after(LLM, "type: document-extractor\nvariable_selector: [step, «variable-type»text]"))
    expect(iteration(), "[sys, files]", "[start, «warning variable-type»topic]")
    expect(iteration(), "[sys, files]", "[start, «variable-type»topic]", "text-input", "file, required: true")
    expect(iteration(), "[sys, files]", "[start, topic]", "text-input", "file-list")
    expect(iteration(), "[step, item]", "[start, topic]")


@pytest.mark.parametrize(
    ("name", "given", "operation", "value"),
    [
        ("words", "variable", "append", "[step, text]"),
        ("word", "variable", "«variable-type»append", "[step, text]"),
        ("word", "constant", "set", "sow"),
        ("word", "constant", "over-write", "sow"),
        ("word", "variable", "«assignment»set", "[step, text]"),
        ("word", "«assignment»constant", "clear", "''"),
        ("words", "constant", "«assignment»append", "sow"),
        ("word", "constant", "«assignment»«variable-type»append", "sow"),
        ("words", "constant", "«variable-type»set", "sow"),
        ("words", "constant", "«assignment»over-write", "[]"),
        ("word", "constant", "«invalid-value»assign", "sow"),
    ],
)
def test_an_assignment_suits_its_variable_and_its_input(name, given, operation, value, expect):
    item = f"variable_selector: [conversation, {name}], input_type: {given}, operation: {operation}, value: {value}"
    expect(after(LLM, f"type: assigner\nversion: '2'\nitems: [{{{item}}}]"))


@pytest.mark.parametrize(
    "url",
    [
        "http://a.invalid",
        "'{{#start.topic#}}/stock'",
        "'http{{#start.topic#}}://a.invalid'",
        "«warning request-url»''",
        "«warning request-url»'a.invalid/{{#start.topic#}}'",
        "«wrong-type»null",
    ],
)
def test_a_request_goes_to_a_web_address(url, expect):
    rest = "method: get, authorization: {type: no-auth}, headers: '', params: ''"
    expect(app(f"{{type: http-request, url: {url}, {rest}}}"))
