"""The parts of an app that the shared sample cannot show, since they are masked."""

import pytest

from deflint.api import Endpoint
from deflint_rules.dify.rules.examples import app, node

SECRET = "hedgerow-7-quince"


@pytest.mark.parametrize(
    "files",
    [
        app(f"{{type: http-request, method: fetch, headers: 'X-Token:{SECRET}'}}"),
        app(f"{{type: http-request, method: fetch, params: 'api_key:{SECRET}'}}"),
        app(f"{{type: http-request, method: fetch, params: 'appid:{SECRET}'}}"),
        app(f'{{type: http-request, method: fetch, params: "token:a1b2c3d4e5\\nappid:{SECRET}"}}'),
        app(f"{{type: http-request, authorization: {{type: key, config: {{api_key: {SECRET}}}}}}}"),
        app(f"{{type: tool, tool_parameters: {{password: {{type: fixed, value: {SECRET}}}}}}}"),
        app(f"{{type: if-else, conditions: [{{variable_selector: [start, api_key], value: {SECRET}}}]}}"),
        app(workflow=f"environment_variables: [{{name: BANK, value_type: secret, value: {SECRET}, id: 1}}]\n"),
    ],
)
def test_a_credential_on_the_line_of_a_finding_is_masked(files, cli):
    shown = cli("check", files=files).out
    assert ("****" in shown, SECRET in shown) == (True, False)


def test_a_variable_that_begins_a_url_is_an_endpoint(definition):
    variables = "".join(f"- {{name: {n}, value_type: string, value: 'https://{n}.invalid'}}\n" for n in "ab")
    request = "{type: http-request, url: '{{#env.a#}}/stock?from={{#env.b#}}'}"
    parts = definition(app(request, workflow=f"environment_variables:\n{variables}")).parts()
    assert [part.node.key for part in parts if isinstance(part, Endpoint)] == ["value", "url"]


def test_a_weak_name_counts_if_its_value_looks_like_a_key(check):
    key = "7f3c9e21-b4d8-4a60-9c15-e2a7d03b58f6"
    tool = f"type: tool\ntool_configurations:\n  hook_key: {key}\n  key: price"
    request = node("call", f"type: http-request\nheaders: 'sort_key:price'\nparams: 'key:{key}'")
    variables = f"environment_variables:\n- {{name: MAP_KEY, value_type: string, value: {key}}}\n"
    found = check(app(tool, nodes=request, workflow=variables), select=["common/credential"]).findings
    assert [(one.location.line, one.location.column) for one in found] == [(6, 48), (17, 23), (27, 19)]


def test_an_app_without_a_graph_is_not_told_to_use_environment_variables(check):
    tools = f"{{agent_mode: {{tools: [{{tool_parameters: {{password: {SECRET}}}}}]}}}}"
    files = {"app.yml": f"app: {{mode: agent-chat}}\nmodel_config: {tools}\n"}
    [found] = check(files, select=["common/credential"]).findings
    assert found.help.startswith("leave it empty")


@pytest.mark.parametrize(("value", "expected"), [("expired", []), ("7f3c9e21b4d84a609c15", [(14, 67)])])
def test_a_condition_is_reported_only_for_what_looks_like_a_key(value, expected, check):
    files = app(f"type: if-else\nconditions: [{{variable_selector: [start, token], value: {value}}}]")
    found = check(files, select=["common/credential"]).findings
    assert [(one.location.line, one.location.column) for one in found] == expected


def test_a_secret_variable_is_reported_by_its_own_name(check):
    files = app(workflow=f"environment_variables: [{{name: BANK, value_type: secret, value: {SECRET}}}]\n")
    [found] = check(files, select=["common/credential"]).findings
    assert (found.location.line, found.location.column) == (5, 67)
    assert found.message == '"BANK" holds a credential in plain text'


@pytest.mark.parametrize(("value", "expected"), [("north", []), ("ghp_" + "k3Jq9ZxT" * 4 + "m2Rw", [(14, 26)])])
def test_an_ordinary_parameter_is_reported_only_for_its_form(value, expected, check):
    found = check(app(f"type: http-request\nparams: 'field:{value}'"), select=["common"]).findings
    assert [(one.location.line, one.location.column) for one in found] == expected


def test_a_vendors_token_in_a_wrapped_export_is_reported(check):
    text = '{"data": "app:\\n  mode: chat\\nmodel_config:\\n  pre_prompt: ghp_' + "k3Jq9ZxT" * 4 + 'm2Rw\\n"}'
    [found] = check({"app.yml": text}, select=["common"]).findings
    assert (found.rule, found.location.line, found.location.column) == ("common/credential", 1, 60)
