"""The parts of an app that the shared sample cannot show, since they are masked."""

import pytest

from deflint.api import Endpoint, Options, open_file
from deflint_rules.dify.rules.examples import app
from support import write_files

SECRET = "hedgerow-7-quince"


@pytest.mark.parametrize(
    "files",
    [
        app(f"{{type: http-request, method: fetch, headers: 'X-Token:{SECRET}'}}"),
        app(f"{{type: http-request, method: fetch, params: 'api_key:{SECRET}'}}"),
        app(f"{{type: http-request, authorization: {{type: key, config: {{api_key: {SECRET}}}}}}}"),
        app(f"{{type: tool, tool_parameters: {{password: {{type: fixed, value: {SECRET}}}}}}}"),
        app(workflow=f"environment_variables: [{{name: BANK, value_type: secret, value: {SECRET}, id: 1}}]\n"),
    ],
)
def test_a_credential_on_the_line_of_a_finding_is_masked(files, cli):
    shown = cli("check", files=files).out
    assert ("****" in shown, SECRET in shown) == (True, False)


def test_a_variable_that_begins_a_url_is_an_endpoint(folder):
    variables = "".join(f"- {{name: {n}, value_type: string, value: 'https://{n}.invalid'}}\n" for n in "ab")
    request = "{type: http-request, url: '{{#env.a#}}/stock?from={{#env.b#}}'}"
    write_files(folder, app(request, workflow=f"environment_variables:\n{variables}"))
    file = open_file("app.yml", Options())
    [definition] = file.project.load(file)
    assert [part.node.key for part in definition.parts() if isinstance(part, Endpoint)] == ["value", "url"]
