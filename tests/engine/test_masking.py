"""No output holds a credential, and what a message needs stays readable."""

import contextlib
import json
import re
import string
import sys
import tempfile
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lsprotocol import types

import deflint
from deflint.api import MASK, Options, mask, masked_value, open_file, secret_name, vendor_secrets
from deflint.cli import invoke
from deflint.model.masking import secrets_in
from deflint.report import FORMATS, render
from deflint.server.actions import Actions
from deflint.server.snapshot import Buffer, Snapshot
from deflint_rules.dify.rules.examples import app
from engine.placings import MODEL, PLACINGS, SERVER, TOML, planted
from support import AGENT, write_files

SECRET = "Zq8vTr4Lx9Wm2Kp7"


def served(name):
    """All that the language server would send about a file, less the comments that suppress: each takes a run."""
    uri = Path(name).resolve().as_uri()
    snapshot = Snapshot([Buffer(uri, 1, Path(name).read_bytes().decode())], Options(), "utf-16")
    everywhere = types.Range(types.Position(0, 0), types.Position(99, 0))
    request = types.CodeActionParams(types.TextDocumentIdentifier(uri), everywhere, types.CodeActionContext([]))
    with mock.patch("deflint.server.actions.suppression", return_value=None):
        return repr([snapshot.publications(), Actions(snapshot, versioned=False).at(request), snapshot.complaints])


def every_output(files, capsys):
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        write_files(folder, files)
        result = deflint.check()
        outputs = [render(name, result) for name in FORMATS]
        outputs += [repr(finding._replace(repair=None)) for finding in result.findings]
        outputs.append(served(next(iter(files))))
        for command in ("check --diff --unsafe-fixes", "resolve agent.yaml", "baseline"):
            invoke(command.split())
        outputs.append(Path(".deflint-baseline.json").read_text(encoding="utf-8"))
        return result, "\n".join([*outputs, *capsys.readouterr()]).replace(folder, "")


@pytest.mark.parametrize("placing", PLACINGS)
def test_no_output_holds_a_credential(placing, capsys):
    result, output = every_output(planted(placing, SECRET), capsys)
    assert result.findings
    assert [line for line in output.splitlines() if SECRET[:5] in line or SECRET[-5:] in line] == []


MARKERS = st.builds(
    str.format,
    st.sampled_from(["Zq8v{}", "{}9Wm2K", "sk-{}7Zq8", "Zq8v{0}_{0}-{0}{0}{0}{0}{0}{0}"]),
    st.text(string.ascii_uppercase[6:] + "qxz", min_size=8, max_size=12),
) | st.integers(10**10, 10**15).map("7391{}".format)
DAMAGE = st.sampled_from(["", "\n@", "\n'", "\n  ]\n", "\n\t- }"])


@settings(max_examples=40)
@given(st.sampled_from(list(PLACINGS)), MARKERS, DAMAGE, st.sampled_from(["\n", "\r\n"]), st.booleans())
def test_no_output_holds_a_marker_however_the_file_is_written(capsys, placing, marker, damage, line_end, has_mark):
    files = planted(placing, marker)
    name = next(iter(files))
    files[name] = "\ufeff" * has_mark + (files[name] + damage).replace("\n", line_end)
    output = every_output(files, capsys)[1]
    assert [part for start in range(len(marker) - 7) if (part := marker[start : start + 8]) in output] == []


@pytest.mark.untraced
@pytest.mark.parametrize("damage", ["", "\n@"], ids=["as it is", "broken"])
def test_any_line_of_any_placing_could_be_shown(folder, damage):
    for number, placing in enumerate(PLACINGS):
        files = planted(placing, SECRET)
        name = next(iter(files))
        write_files(folder / str(number), {**files, name: files[name] + damage})
        file = open_file(f"{number}/{name}", Options())
        secrets = secrets_in(file)[0]
        shown = "".join(secrets.shown(*line.span()) for line in re.finditer(".+\n?", file.text))
        assert SECRET[:5] not in shown, placing


def messages(check, text, name="agent.yaml"):
    return [f"{finding.message}; {finding.help}" for finding in check({name: text}).findings]


@pytest.mark.parametrize("value", ["8472910356", "1234", "0x1F4A9", "2031-04-17", "1.50e+3"])
@pytest.mark.parametrize("lines", ["    env: {PIN: VALUE}", "    headers: {Any: VALUE}", "    args: [--token, VALUE]"])
def test_a_value_that_is_no_string_is_not_repeated(check, lines, value):
    found = messages(check, SERVER.replace("LINES", lines.replace("VALUE", value)))
    assert found[-1].endswith(f"must be a string, not a {'date' if '-' in value else 'number'}; put it in quotes")


@pytest.mark.parametrize(
    "line",
    [
        "max_tokens: 500",
        "api_key: '{{#1711.text#}}'",
        "max_token: 500",
        "token_limit: 4096000",
        "api_key: ${KEY}",
        'api_key: "{api_key}"',
        "api_key: $OPENAI_API_KEY",
        "api_key_env: OPENAI_API_KEY",
        "auth_provider: oauth-token",
        'Authorization: "Bearer ${T}"',
        'env: {HOME_DIR: "${HOME}", DEBUG: true}',
        "environment: production",
        "url: postgres://me:${PW}@db/x",
        "url: ssh://git@host/x",
        "url: http://localhost:8080/@scope/x",
        "image: app:1.2@sha256:abc",
        "token:",
        "output_key: step1_draft",
        "key: customer_id",
        "code: return x + 1",
        "note: Never give the password to strangers",
    ],
)
def test_harmless_text_stays_readable(cli, line):
    assert mask(line) == line
    files = {"agent.yaml": MODEL.replace("LINES", f"  {line}")}
    assert f"  {line}\n" in cli("check", "--diff", files=files).out
    assert "***" not in cli("check").out + cli("resolve", "agent.yaml").out


def test_a_described_field_and_an_ordinary_word_that_is_secret_elsewhere_stay_readable(cli):
    schema = "response_format: {type: object, properties: {password: {type: strng, minLength: 8}}}\n"
    text = SERVER.replace("LINES", "    env: {A: openai, B: gpt-4x}").replace("provider: openai", "provider: opnai")
    out = cli("check", files={"agent.yaml": text.replace("gpt-4x\n", "gpt-4x\n  top_p: gpt-4x\n") + schema}).out
    assert 'did you mean "openai"?' in out
    assert 'not the string "gpt-4x"' in out
    assert schema in out


@pytest.mark.parametrize(
    ("strength", "names"),
    [
        ("strong", "api_key apiKey X-Api-Key --token DB_PASS OPENAI_API_KEY_2 SECRET_KEY_BASE pasword X-Auth"),
        ("weak", "key sig code SORT_KEY GITHUB_PAT openai_key tokens"),
        (None, "max_tokens output_key token_url auth_provider secretary keyword passage path author encoder"),
    ],
)
def test_secret_names(strength, names):
    assert {name: secret_name(name) for name in names.split()} == dict.fromkeys(names.split(), strength)


PREFIXES = "sk- ghp_ ghs_ github_pat_ glpat- xoxe- AIza hf_ gsk_ xai- pplx- tvly- sk_live_".split()  # noqa: SIM905
VENDOR_FORMS = [*(prefix + "made_up" * 3 for prefix in PREFIXES), "AS" + "IA" + "Q" * 16, ".".join(["eyJ" * 5] * 3)]


@pytest.mark.parametrize("token", VENDOR_FORMS)
def test_a_vendors_form_is_masked_anywhere(token):
    assert vendor_secrets(f"use {token} now") == [(4, 4 + len(token))]
    assert mask(f"use {token} now") == f"use {'*' * len(token)} now"


def test_the_body_of_a_private_key_is_masked():
    begin, end = (f"-----{word} RSA PRIVATE KEY-----" for word in ("BEGIN", "END"))
    assert mask(f"{begin}\nab/c\nd+e=\n{end}\nmore, text") == f"{begin}\n****\n****\n{end}\nmore, text"


TALKATIVE = """
from deflint.api import WARNING, Credential, Definition, Dialect, Edit, Fix, Problem, Yaml, quote, rule

class Bot(Definition):
    dialect, kind = "bot", "agent"

    def parts(self):
        yield Credential(self.node["badge"])
        yield Credential(self.file.parent.join("more.yml").read(YAML).root["door"])

@rule("bot/talk", WARNING, on=Bot)
def talk(bot):
    for part in bot.parts():
        node, text = part.node, part.text
        fix = Fix(f"Keep {text}", [Edit(node.place, f"[{text}]")], safe=False)
        yield Problem(node, f"bad {text}", f"not {quote(text[3:])}", fix, [(node.key_place, text)], subject=text)
    yield Problem(bot.node, f"it has {bot.node['badge'].text}")
    bot.file.project.notice(f"saw {bot.node['badge'].text}")
    raise KeyError(bot.node["badge"].text)

class Bots(Dialect):
    name, title, suffixes = "bot", "Bots", (".bot",)
    recognise = lambda self, file: True
    load = lambda self, file: [Bot(file.read(YAML).root)]

YAML, DIALECT = Yaml("1.2"), Bots()
"""


@pytest.mark.parametrize("name", FORMATS)
def test_what_a_plug_in_calls_a_credential_is_masked_in_all_that_it_says(cli, monkeypatch, name):
    monkeypatch.delenv("DEFLINT_TRACEBACK")
    files = {"own.py": TALKATIVE, "deflint.toml": 'plugins = ["own.py"]', "more.yml": "door: swordfish\n"}
    run = cli("check", "--format", name, "--plugins", files={**files, "a.bot": "badge: correct horse battery\n"})
    assert f"saw {MASK}" in run.err
    assert f"KeyError: '{MASK}'" in run.err
    assert run.out.replace("\\", "").count(f"bad {MASK}") >= 2
    assert re.findall("horse|fish", run.out + run.err) == []


def test_settings_errors_and_internal_errors_are_masked(cli, monkeypatch):
    run = cli("check", files={"deflint.toml": f'"api_key={SECRET}" = 1\n'})
    assert (run.status, 'unknown key "api_key=*' in run.err) == (2, True)
    files = {"deflint.toml": '[[schemas]]\nname = "a"\npaths = ["*.yaml"]\nschema = "s.yml"\n'}
    run = cli("check", files={**files, "s.yml": f"password: *{SECRET}\n"})
    assert (run.status, f'no anchor "{MASK}"' in run.err) == (2, True)
    monkeypatch.delenv("DEFLINT_TRACEBACK")
    monkeypatch.setattr("deflint.cli.commands.check.read_inputs", lambda *_: {}[SECRET])
    assert cli("check").err.startswith(f"deflint: internal error: KeyError: '{MASK}'\n")


def test_a_fix_that_would_repeat_a_credential_is_applied_but_not_published(cli, folder):
    text = TOML.replace('system_prompt = "Be brief."\n', "").replace("LINES", f'system_prompt = "Use token={SECRET}"')
    findings = json.loads(cli("check", "--format=json", files={"a.toml": text}).out)["findings"]
    assert [bool(finding["fix"]) for finding in findings] == [True, False]
    assert SECRET not in served("a.toml")
    cli("check", "--fix", "--unsafe-fixes")
    assert f'{SECRET}"\n[llm]' in (folder / "a.toml").read_text()


def test_masked_value_gives_plain_data(folder):
    write_files(folder, {"agent.yaml": AGENT + "x: {env: {A: 1, B: 'b${B}'}, token: {abc}, n: [2, 'ftp://a:b@c']}\n"})
    file = open_file("agent.yaml", Options())
    assert masked_value(file.project.load(file)[0].node["x"]) == {
        "env": {"A": MASK, "B": MASK + "${B}"},
        "token": {MASK: None},
        "n": [2, f"ftp://a:{MASK}@c"],
    }


@pytest.mark.parametrize(("is_terminal", "shown"), [(True, "\\x1b[2J\\u202e\t\n"), (False, "\x1b[2J\u202e\t\r\n")])
def test_diff_escapes_control_characters_on_a_terminal(cli, monkeypatch, is_terminal, shown):
    files = planted('python k = os.getenv("K", "VALUE")', SECRET)
    files["crew.py"] = files["crew.py"].replace(f'{SECRET}")\n', f'{SECRET}")  # \x1b[2J\u202e\t\r\n')
    monkeypatch.setattr(sys.stdout, "isatty", lambda: is_terminal)
    assert f"# {shown}" in cli("check", "--diff", "--unsafe-fixes", files=files).out


UUID = "3f2b8c1e-9a4d-4e7b-b6c2-1d5e8f0a7c93"


@pytest.mark.parametrize(
    "entry",
    [
        "params: 'appid:%s'",
        "params: 'appid: %s'",
        "url: 'http://a.invalid/v6/%s/rates'",
        "url: 'http://a.invalid?id=%s'",
    ],
)
def test_a_key_in_the_form_of_a_uuid_is_masked_in_a_request(entry, capsys):
    _, output = every_output(app(f"{{type: http-request, method: fetch, {entry % UUID}}}"), capsys)
    assert ("****" in output, UUID[:8] in output) == (True, False)


def test_a_uuid_that_is_a_whole_value_stays_readable():
    assert mask(f"id: {UUID}") == f"id: {UUID}"
