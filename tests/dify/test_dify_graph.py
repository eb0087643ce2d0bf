"""Edges, containers, and what is set where."""

import pytest

from deflint_rules.dify.rules.examples import END, IF_ELSE, ITERATION, LLM, START, TEMPLATE, app, edge, iteration, node

AGENT = "type: agent\nagent_strategy_provider_name: a/b/c\nagent_strategy_name: react\nagent_strategy_label: ReAct"
RETRIEVAL = (
    "type: knowledge-retrieval\ndataset_ids: []\nretrieval_mode: single\nquery_variable_selector: [start, topic]"
)

LINE = edge("start", "step") + edge("step", "end")
CLASSIFIER = """type: question-classifier
model: {provider: a, name: a, mode: chat}
query_variable_selector: [start, topic]
classes: [{id: '1', name: Sowing}, {id: '2', name: Pruning}]"""
LOOP = "type: loop\nstart_node_id: first\nloop_count: 2\nlogical_operator: and\nbreak_conditions: []"


def reading(text):
    return LLM.replace("{{#start.topic#}}", text)


def edges(text):
    """From `a>b a>c:handle`."""
    return "".join(edge(*pair.replace(":", ">").split(">")) for pair in text.split("  "))


@pytest.mark.parametrize(
    "written",
    [
        "start>step  step>«edge-end»gone",
        "start>step  step>end  «warning edge-end»gone>end",
        "start>step  «warning edge-end»setp>end",
        "start>step  step>end  end>«warning cycle»step",
        "start>step  step>end:«warning dead-handle»fail-branch",
        "start>step  step>end:anything",
        "start>step  step>«warning wrong-type»null",
    ],
)
def test_edges(written, expect):
    expect(app(TEMPLATE, edges=edges(written)))


def test_an_edge_that_no_run_reaches_may_lead_nowhere(expect):
    spare = node("«warning unconnected-node»spare", TEMPLATE)
    expect(app(nodes=spare, edges=edges("start>end  spare>«warning edge-end»gone")))


def test_only_the_first_of_an_unconnected_chain_is_reported(expect):
    expect(app(TEMPLATE, edges=edge("step", "end")), "id: step", "id: «warning unconnected-node»step")


def test_an_id_without_quotes_is_one_finding(expect):
    expect(app(TEMPLATE)["app.yml"].replace("step", "'17'"), "id: '17'", "id: «wrong-type»17")


def test_a_node_without_an_id_is_one_finding(expect):
    expect(app(LLM), "id: start", "«missing-key»name: start")
    expect(app(nodes="- «wrong-type»spare\n", edges=edges("start>end  start>spare")))


@pytest.mark.parametrize(
    ("target", "meant"),
    [("1760000007141", "1760000007411"), ("Finish", "1760000007411"), ("end", "1760000007411"), ("x", "1760000007411")],
)
def test_the_node_that_an_edge_meant(target, meant, expect):
    files = app(edges=edge("start", f"«edge-end»'{target}'"))
    [finding] = expect(files, "id: end", "id: '1760000007411'", "type: end", "type: end\n          title: Finish")
    assert finding.help == f'did you mean "{meant}", the id of "Finish"?'


@pytest.mark.parametrize(
    ("step", "handle", "help"),
    [
        (IF_ELSE, "«warning dead-handle»else", 'did you mean "false"?'),
        (IF_ELSE, "«warning dead-handle»'true'", 'did you mean "given"?'),
        (IF_ELSE, "«warning wrong-type»false", 'put it in quotes: "false"'),
        (CLASSIFIER, "«warning dead-handle»Pruning", 'did you mean "2"?'),
        (CLASSIFIER, "«warning dead-handle»'3'", 'set "sourceHandle" to "1" or "2"'),
        (LLM + "\nerror_strategy: fail-branch", "«warning dead-handle»success", 'did you mean "source"?'),
        ("type: if-else\nlogical_operator: and\nconditions: []", "'true'", None),
        ("type: human-input", "approve", None),
    ],
)
def test_handles(step, handle, help, expect):
    found = expect(app(step, edges=edge("start", "step") + edge("step", "end", handle)))
    assert [finding.help for finding in found] == [help] * bool(help)


def test_a_branch_needs_a_handle(expect):
    expect(app(IF_ELSE), "source: step", "source: «warning dead-handle»step")


def test_entries(expect):
    expect(app(nodes=node("hook", "type: «entry-node»trigger-webhook")))
    expect(app(nodes=node("«warning unconnected-node»again", START), edges=edges("start>end  again>end")))
    expect(app(), "type: start", "type: trigger-schedule", "type: end", "type: loop-end")
    expect(app(), "type: start", "type: «node-type»Start")
    expect(app(), "type: start", "type: «node-type»' '")
    expect(app(), "nodes:", "«warning closing-node»nodes:", "type: end", "type: loop-end")


def test_edge_ids_are_unique_within_a_container(expect):
    body = node("first", "type: iteration-start", "step") + node("inner", TEMPLATE, "step")
    written = edges("start>step  step>end  first>inner").replace("{", "{id: same, ")
    expect(app(ITERATION, nodes=body, edges=written), "same, source: step", "«warning duplicate-id»same, source: step")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("parentId: step", "parentId: «warning container»gone"),
        ("parentId: step", "parentId: «warning container»end"),
        ("parentId: step\n        data:", "data:\n          iteration_id: step"),
        ("parentId: step\n        data:", "data:\n          container_id: step"),
        ("type: end", "type: end\n          iteration_id: «warning container»step"),
        ("target: end}", "target: end}\n      - {source: «warning container»first, target: end}"),
        ("start_node_id: first", "start_node_id: «warning body-start»''"),
        ("start_node_id: first", "start_node_id: «warning wrong-type»null"),
        ("start_node_id: first", "start_node_id: first\n          parallel_nums: «warning invalid-value»0"),
        ("target: end}", "target: end}\n      - {source: step, target: «warning container»first}"),
    ],
)
def test_containers(old, new, expect):
    expect(iteration(), old, new)


def test_a_body_starts_inside_its_container(expect):
    expect(
        iteration(), "        parentId: step\n", "", "start_node_id: first", "start_node_id: «warning body-start»first"
    )


def test_of_an_iteration_and_a_loop_the_inner_one_holds_a_node(expect):
    nodes = node("again", LOOP, "step") + node("first", "type: loop-start\niteration_id: step\nloop_id: again")
    expect(app(ITERATION.replace("first", "again"), nodes=nodes))


@pytest.mark.parametrize(
    ("text", "help"),
    [
        ("{{#start.«unknown-variable»subject#}}", 'did you mean "topic"?'),
        ("{{#«unknown-variable»Start.topic#}}", 'did you mean "start"?'),
        ("{{#«unknown-variable»1750000000001.topic#}}", 'did you mean "start"?'),
        ("{{#«unknown-variable»system.files#}}", 'did you mean "sys"?'),
        ("{{#«unknown-variable»gone.text#}}", "write the id of a node that comes before"),
        ("{{#env.«unknown-variable»KEY#}}", 'declare it under "environment_variables"'),
        ("{{#sys.«unknown-variable»userid#}}", 'did you mean "user_id"?'),
        ("{{#sys.«warning unknown-variable»locale#}}", 'write "files", "user_id"'),
        ("{{#sys.«warning unknown-variable»query#}}", "use a variable of the start node"),
        ("{{#start.«unknown-variable»sys.files#}}", 'write a system variable as "sys.NAME"'),
        ("{{#«unknown-variable»start.files#}}", 'did you mean "sys.files"?'),
        ("{{#«warning unknown-variable»userinput.user_id#}}", 'did you mean "sys.user_id"?'),
        ("{{#start.«unknown-variable»query#}}", "declare it there, since only a chatflow"),
        ("{{#userinput.files#}}", None),
        ("{{#«not-upstream»step.text#}}", "read a node that comes before"),
        ("«warning placeholder»{{ #start.topic# }}", 'write "{{#start.topic#}}"'),
        ("«warning placeholder»{{#start.topic}}", 'write "{{#start.topic#}}"'),
        ("«warning placeholder»{#start.topic#}", 'write "{{#start.topic#}}"'),
        ("«warning placeholder»{{topic}}", 'write "{{#start.topic#}}"'),
        ("«warning placeholder»{{topic}", 'write "{{#start.topic#}}"'),
        ("«warning placeholder»{{#start.topic# now", 'write "{{#start.topic#}}"'),
        ("«warning placeholder»{{#start.topic#}}}", 'write "{{#start.topic#}}"'),
        ("«warning placeholder»{{{#start.topic#}}", 'write "{{#start.topic#}}"'),
        ("«warning placeholder»{{#context}}", 'write "{{#context#}}"'),
        ("{a: {{#start.topic#}}} {b: {{#start.topic#}}} }", None),
        ("«warning placeholder»{{#answer#}}", 'write "{{#node.name#}}"'),
        ("«warning placeholder»{{#my-node.text#}}", 'a text cannot name the id "my-node"'),
        ("«warning placeholder»{{#start.thème#}}", "use names of up to 30"),
        ("{{#start.topic.any.key#}} {{#context#}} {{{#sys.files#}}} {{user.name}} {{#if}} {start.topic} {{x}}", None),
    ],
)
def test_placeholders(text, help, expect):
    found = expect(app(reading(text)))
    assert [finding.help[: len(help)] for finding in found] == [help] * bool(help)


def test_an_id_that_no_text_can_name_is_one_finding(expect):
    text = "«warning placeholder»{{#a-1.output#}} {{#a-1.output#}} «warning placeholder»{{#b-1.output#}}"
    nodes = node("a-1", TEMPLATE) + node("b-1", TEMPLATE)
    first, second = expect(app(reading(text), nodes=nodes, edges=edges("start>a-1  a-1>b-1  b-1>step  step>end")))
    assert first.help == 'a text cannot name the id "a-1": write "a_1" for it throughout the file'
    assert [len(found.related) for found in (first, second)] == [2, 1]


@pytest.mark.parametrize(
    "step",
    [
        "type: document-extractor\nvariable_selector: [start, sys.files]",
        "type: document-extractor\nvariable_selector: [start, «unknown-variable»sys.fiels]",
        "type: document-extractor\n«unknown-variable»variable_selector: [start.topic]",
        "type: document-extractor\n«unknown-variable»variable_selector: []",
        "type: document-extractor\nerror_strategy: default-value\nvariable_selector: [«warning unknown-variable»x, y]",
        "type: assigner\nversion: '2'\nitems: [{variable_selector: [conversation, «unknown-variable»a],\n"
        "  input_type: variable, operation: append, value: [«unknown-variable»x, y]}]",
        "type: variable-aggregator\noutput_type: string\nvariables: [[«warning unknown-variable»x, y]]\n"
        "advanced_settings: {group_enabled: no, groups: [{group_name: a, output_type: string, variables: [[x, y]]}]}",
        AGENT + "\nagent_parameters: {query: {type: constant, value: '{{#«warning unknown-variable»x.y#}}'}}",
        RETRIEVAL + "\nmetadata_filtering_mode: manual\n"
        "metadata_filtering_conditions: {conditions: [{value: '{{#«warning unknown-variable»x.y#}}'}]}",
        LLM + "\nvision: {enabled: false, configs: {variable_selector: [x, y]}}",
        LLM + "\nvision: {enabled: true, configs: {variable_selector: [«warning unknown-variable»x, y]}}",
    ],
)
def test_selectors(step, expect):
    expect(app(step))


@pytest.mark.parametrize(
    ("step", "old", "new"),
    [
        (LLM, "start.topic", "start.sys.files"),
        (LLM, "start.topic", "start.files"),
        (TEMPLATE, "start, topic", "start, files"),
    ],
)
def test_a_system_variable_is_taken_off_the_start_node(step, old, new, cli, folder):
    cli("check", "--select", "dify", "--fix", "--unsafe-fixes", files=app(step.replace(old, new)))
    assert (folder / "app.yml").read_text() == app(
        step.replace(old, old.replace("start", "sys").replace("topic", "files"))
    )["app.yml"]


def test_a_node_may_be_called_userinput(expect):
    expect(app(LLM)["app.yml"].replace("start", "userinput").replace("type: userinput", "type: start"))


def test_only_the_first_condition_is_certain_to_be_read(expect):
    condition = "{variable_selector: [«%sunknown-variable»x, y], comparison_operator: empty}"
    step = f"type: if-else\nconditions: [{condition % ''}, {condition % 'warning '}]"
    expect(app(step, edges=edges("start>step  step>end:'false'")))


@pytest.mark.parametrize(
    ("step", "name"),
    [
        (TEMPLATE + "\nerror_strategy: default-value\ndefault_value: [{key: a, type: string, value: b}]", "error_type"),
        (AGENT + "\nagent_parameters: {}", "anything"),
        ("type: variable-aggregator\noutput_type: a\nvariables: []", "output"),
        (
            "type: variable-aggregator\noutput_type: a\nvariables: []\n"
            "advanced_settings: {group_enabled: true, groups: [{group_name: a, output_type: string, variables: []}]}",
            "«unknown-variable»output",
        ),
    ],
)
def test_outputs(step, name, expect):
    reader = node("reader", reading(f"{{{{#step.{name}#}}}}"))
    expect(app(step, nodes=reader, edges=edges("start>step  step>reader  reader>end")))


@pytest.mark.parametrize(
    ("written", "level"),
    [
        ("step>reader:given  step>end:'false'", "warning "),
        ("step>reader:given  step>reader:'false'  reader>end", ""),
        ("step>end:given  start>reader", ""),
    ],
)
def test_a_failure_is_an_error_if_every_run_reaches_it(written, level, expect):
    reader = node("reader", reading(f"{{{{#«{level}unknown-variable»x.y#}}}}"))
    expect(app(IF_ELSE, nodes=reader, edges=edges(f"start>step  {written}")))


def test_a_node_that_waits_for_ever_does_not_fail(expect):
    spare = node("«warning unconnected-node»spare", END)
    step = reading("{{#«warning unknown-variable»x.y#}}")
    expect(app(step, nodes=spare, edges=LINE + edge("«warning blocked-node»spare", "step")))


def test_a_node_alongside_may_or_may_not_have_run(expect):
    other = node("other", TEMPLATE)
    expect(app(reading("{{#«warning not-upstream»other.output#}}"), nodes=other, edges=LINE + edge("start", "other")))
    expect(app(reading("{{#«not-upstream»other.output#}}"), nodes=node("«warning unconnected-node»other", TEMPLATE)))


@pytest.mark.parametrize(
    ("container", "inside", "after"),
    [
        (ITERATION, "step.item#}} {{#start.topic", "step.output"),
        (ITERATION, "«warning not-upstream»step.output", "«not-upstream»step.item"),
        (ITERATION, "step.index", "«not-upstream»inner.text"),
        (LOOP, "«not-upstream»after.text", "«warning not-upstream»inner.text"),
        (LOOP + "\nloop_variables: [{label: n, var_type: number, value_type: constant, value: 0}]", "step.n", "step.n"),
    ],
)
def test_what_is_seen_inside_and_after_a_container(container, inside, after, expect):
    nodes = node("inner", reading(f"{{{{#{inside}#}}}}"), "step") + node("after", reading(f"{{{{#{after}#}}}}"))
    container = container.replace("first", "inner").replace("[step, item]", "[inner, text]")
    expect(app(container, nodes=nodes, edges=edges("start>step  step>after  after>end")))


@pytest.mark.untraced
def test_a_long_chain_is_followed(expect):
    ids = ["start", *(f"n{number}" for number in range(1500)), "step", "end"]
    nodes = "".join(
        f"- {{id: {id}, data: {{type: template-transform, template: a, variables: []}}}}\n" for id in ids[1:-2]
    )
    expect(
        app(reading("{{#n0.output#}} {{#«unknown-variable»x.y#}}"), nodes=nodes, edges="".join(map(edge, ids, ids[1:])))
    )
