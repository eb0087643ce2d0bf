"""Apps that import and build, and then fail or do harm when they run."""

import json
import random
from itertools import product

import pytest

from deflint_rules.dify.rules.examples import CODE, IF_ELSE, LLM, TEMPLATE, app, edge, node

MESSAGE = '{role: user, text: "Explain {{#start.topic#}}."}'
MEMORY = "\nmemory: {window: {enabled: false}}"
VISION = "\nvision: {enabled: true}"
CLAUDE = LLM.replace("openai/openai, name: gpt-6-luna", "anthropic/anthropic, name: claude-sonnet-4-6")
SYSTEM = ("role: user", "role: system")
SELECTING = f"{LLM}\nmodel_selector: [env, WRITER]"
VARIABLES = """environment_variables:
  - {name: WRITER, value_type: llm, value: {provider: anthropic, name: claude-haiku-4-5, mode: chat}}
  - {name: TONE, value_type: string, value: dry}
"""
RETRIEVAL = """type: knowledge-retrieval
dataset_ids: [manuals]
query_variable_selector: [start, topic]
retrieval_mode: multiple
multiple_retrieval_config: {top_k: 4, reranking_model: {provider: '', model: ''}}
metadata_model_config: {provider: '', name: b, mode: chat}
single_retrieval_config: {model: {provider: a, name: ' ', mode: chat}}"""


@pytest.mark.parametrize(
    ("step", "changes"),
    [
        (LLM, ("gpt-6-luna", "«no-model»''")),
        (f"{LLM}\nerror_strategy: fail-branch", ("gpt-6-luna", "«warning no-model»''")),
        (SELECTING, ("gpt-6-luna", "''")),
        (SELECTING, ("[env, WRITER]", "[env, «model-selector»WRITRE]")),
        (SELECTING, ("[env, WRITER]", "[env, «model-selector»TONE]")),
        (SELECTING, ("[env, WRITER]", "[env]", "model_selector", "«model-selector»model_selector")),
        (SELECTING, ("[env, WRITER]", "«selector-type»env.WRITER")),
        (SELECTING, ("[env, WRITER]", "[start, MODEL]")),
        (SELECTING, ("[env, WRITER]", "null")),
        (SELECTING, ("luna, mode: chat", "luna, mode: «model-selector»completion")),
        (SELECTING, ("name: claude", "«unknown-key»model: claude")),
        (LLM, (MESSAGE, "{role: user, text: «empty-prompt»''}")),
        (LLM, (f"[{MESSAGE}]", "[]", "prompt_t", "«empty-prompt»prompt_t")),
        (LLM, (MESSAGE, "{role: user, text: «empty-prompt»'', jinja2_text: Hello}")),
        (LLM, (MESSAGE, "{role: user, text: '', edition_type: jinja2, jinja2_text: Hello}")),
        (LLM, (MESSAGE, "{role: system, text: ''}, " + MESSAGE)),
        (LLM + MEMORY, (MESSAGE, "")),
        (LLM + VISION, (MESSAGE, "")),
        (LLM + MEMORY, (MESSAGE, "", "memory", "«warning misspelt-key»memroy")),
        (CLAUDE, ("role: user", "role: «warning no-user-message»system")),
        (CLAUDE, (MESSAGE, "{role: «warning no-user-message»system, text: Hi}, {role: user, text: ''}")),
        (CLAUDE, ("anthropic/anthropic", "bedrock/bedrock", "role: user", "role: «warning no-user-message»system")),
        (SELECTING, ("role: user", "role: «warning no-user-message»system")),
        (CLAUDE, ("anthropic/anthropic", "openrouter/openrouter", *SYSTEM)),
        (CLAUDE, ("4-6, mode: chat", "4-6, mode: chat, completion_params: {response_format: JSON}", *SYSTEM)),
        (CLAUDE + MEMORY, SYSTEM),
        (CLAUDE + VISION, SYSTEM),
        (LLM, SYSTEM),
        (RETRIEVAL, ()),
        (RETRIEVAL, ("mode: multiple", "mode: single", "' '", "«no-model»' '")),
        (f"{RETRIEVAL}\nmetadata_filtering_mode: automatic", ("'', name: b", "«no-model»'', name: b")),
        (f"{RETRIEVAL}\nmetadata_filtering_mode: «invalid-value»none", ()),
        (RETRIEVAL, ("[manuals]", "«wrong-type»null")),
        (RETRIEVAL, (", model: ''", "", "reranking_model", "«missing-key»reranking_model")),
        (RETRIEVAL, ("[start, topic]", "[]", "query_v", "«warning no-query»query_v")),
        (RETRIEVAL, ("query_variable_selector: [start, topic]", "", "type: know", "type: «warning no-query»know")),
        (f"{RETRIEVAL}\nquery_attachment_selector: [sys, files]", ("[start, topic]", "[]")),
        (RETRIEVAL, ("[start, topic]", "[start, «unknown-variable»theme]")),
        (RETRIEVAL, ("[start, topic]", "[sys, «variable-type»files]")),
    ],
)
def test_models_prompts_and_queries(step, changes, expect):
    expect(app(step, workflow=VARIABLES), *changes)


def test_a_chat_app_without_a_model_is_a_warning(expect):
    expect("kind: app\napp: {mode: chat}\nmodel_config: {model: {provider: «warning no-model»'', name: ''}}\n")


def posting(value, before=TEMPLATE):
    request = "type: http-request\nmethod: post\nurl: https://a.example\nauthorization: {type: no-auth}\n"
    request += f"headers: ''\nparams: ''\nbody:\n  type: json\n  data:\n  - type: text\n    value: {value}"
    edges = edge("start", "before") + edge("before", "step") + edge("step", "end")
    return app(request, nodes=node("before", before), edges=edges, workflow=VARIABLES)


@pytest.mark.parametrize(
    ("body", "before"),
    [
        ('{"a": «warning json-body»{{#start.topic#}}}', TEMPLATE),
        ('{"a": "5\\" pots", "b": [1, «warning json-body»{{#start.topic#}}]}', TEMPLATE),
        ('{"a": «warning json-body»{{#before.text#}} }', LLM),
        ('{"a": {{#before.text#}} }', LLM.replace("Explain", "Give JSON on")),
        ('{"a": {{#before.text#}} }', f"{LLM}\nstructured_output_enabled: true"),
        ("""{"a": "It's: {{#start.topic#}}", 'b': 'on: {{#start.topic#}}'}""", TEMPLATE),
        ('{"a": {{#before.output#}}, "b": {{#env.TONE#}} }', TEMPLATE),
        ('{"a": {{#before.size#}} }', CODE),
        ("{{#start.topic#}}", TEMPLATE),
    ],
)
def test_free_text_in_a_json_body(body, before, expect):
    expect(posting(f"|\n      {body}", before))


@pytest.mark.parametrize("write", [json.dumps, "'{}'".format, "|\n      {}".format])
def test_the_quotes_of_a_fix_suit_the_string(write, cli, folder):
    cli("check", "--fix", "--unsafe-fixes", files=posting(write('{"a": {{#start.topic#}} }')))
    assert (folder / "app.yml").read_text() == posting(write('{"a": "{{#start.topic#}}" }'))["app.yml"]


def edges(ways):
    return "".join(edge(*way.split()) for way in ways.split("|"))


JOINED = "start fork|fork extra given|extra step|fork step 'false'|step end"
READER = LLM.replace("start.topic", "extra.output")
MARKED = LLM.replace("start.topic", "«warning skipped-branch»extra.output#}} {{#extra.output")
TESTS_EXTRA = (
    "\n  - {case_id: b, logical_operator: or, conditions: [{variable_selector: [%s], comparison_operator: empty}]}"
)
AGAIN = "start fork|fork extra given|extra again|fork again 'false'|again step given|step end"
OTHER_TEST = IF_ELSE.replace("start, topic", "sys, user_id")


@pytest.mark.parametrize(
    ("step", "ways", "again"),
    [
        (MARKED, JOINED, ""),
        (MARKED, "start fork|fork extra given|extra step|start step|step end", ""),
        (MARKED, AGAIN, OTHER_TEST),
        (READER, AGAIN, IF_ELSE),
        (READER, "start fork|fork extra given|extra step|fork step given|step end", ""),
        (READER, JOINED + "|fork extra 'false'", ""),
        (READER, JOINED + "|start extra", ""),
        (TEMPLATE.replace("start, topic", "extra, output"), JOINED, ""),
        ("type: variable-aggregator\noutput_type: string\nvariables: [[extra, output], [start, topic]]", JOINED, ""),
        (OTHER_TEST + TESTS_EXTRA % "«warning skipped-branch»extra, output", JOINED + " b", ""),
        (IF_ELSE + TESTS_EXTRA % "extra, output", JOINED + " b", ""),
    ],
)
def test_a_variable_from_a_branch(step, ways, again, expect):
    nodes = node("fork", IF_ELSE) + node("extra", TEMPLATE) + (node("again", again) if again else "")
    expect(app(step, nodes=nodes, edges=edges(ways)))


@pytest.mark.parametrize("seed", range(10))
def test_what_may_be_skipped_is_what_some_run_skips(seed, definition):
    chance, ids = random.Random(seed), ["start", *"abcdefg"]
    forks, handles = chance.sample(ids[1:], 3), ("given", "'false'")
    ways = [
        (source, target, chance.choice(handles) if source in forks else "")
        for at, target in enumerate(ids[1:], 1)
        for source in chance.choices(ids[:at], k=2)
    ]
    nodes = "".join(node(id, IF_ELSE if id in forks else TEMPLATE) for id in ids[1:])
    flow = definition(app(nodes=nodes, edges="".join(edge(*way) for way in ways))).flow
    runs = []
    for taken in product(handles, repeat=len(forks)):
        runs.append(run := {"start"})
        for source, target, handle in ways:
            if source in run and (not handle or taken[forks.index(source)] == handle):
                run.add(target)
    for one, other in product(ids, ids):
        expected = any(one in run and other not in run for run in runs)
        assert flow.may_run_without(flow.by_id[one], flow.by_id[other]) == expected
