"""Brackets and variables, in each way that a framework fills them."""

import pytest

from common.marks import adk, block, crew, prompt_file, template, unmarked
from deflint_rules.common.markdown import without_code

B, C = "«template-balance»", "«caxton/template-balance»"
V, P = "«template-variable»", "«placeholder-balance»"


@pytest.mark.parametrize(
    "text",
    [
        f"Greet {B}name>>, then {B}<<a>>> and {B}<<<b>> and\n({B}other>>)",
        f"Greet {B}name>> for <<shop>> and {B}{{{{x}}}}}} or {B}{{ {{y}}}}",
        f"A <b\n\nthen {B}name>>\r\n{B}{{{{name}} and {B}<<name>",
        "safety>> speed, a >> b, done>>run.log, done>>./log, 2>> err, a->b>>=c\n>> quote\n查看更多>>",
        "a < b and name>>. <<<name>>> <<<word <a href=<<url>>> <<<tag>> id=1> <<a>>>=1",
        '{{{x}}} {"a": {{x}}} {"a": { {x}}}',
        "Close the bracket (}}), open with {{, and leave {{}} empty.",
        "`{{name}` and ``a ` <<name`` and\n```\n{{name} name>>.\n```\n~~~\n<<<a>>",
    ],
)
def test_a_prompt_that_nothing_fills(holds, text):
    holds(prompt_file(text))


@pytest.mark.parametrize(
    "text",
    [
        f"Find {C}breed>> here, not other>> there",
        f"`{C}{{{{request}}` still counts in code, but `{{{{request}}}}}}` and `breed>>` do not",
        f"{{{{{V}user name}}}} {{{{{V}reqest}}}} <<{V}requuest>> {{{{ {V}reqeust.body }}}} {{{{{V}userId}}}}",
        f"<<{V}user id>> {{{{#if {V}Context}}}}a{{{{/if}}}} ({V}{{request}}) {{{{{V}itms}}}}",
        "{{content}} {{date}} {{dta}} {{requests}} {{item}} {{request2}} {{Day}} <<first name>> `{{reqest}}`",
        '{{upper request}} {{upper this}} {{upper a.b}} {{upper "a"}} {{log out}} {{a or b}} \\{{reqest}}',
        '/users/{user_id} ${data} {"a": {request}} {other} {{' + "x" * 70 + "}}",
        f"{C}{{request}}}} and {C}{{{{reqest}}}}}}",
    ],
)
def test_a_template(holds, text):
    holds(template(text))


@pytest.mark.parametrize(
    "text",
    [
        f"Use {P}{{flour and {{oven}}, ({P}{{draft)",
        f"Use {P}flour}} but not other}}",
        f"Use {B}{{{{flour}}\nand {B}{{oven}}}}",
        f"Use {B}{{{{flour now",
        "Use «crewai/placeholder-syntax»{{flour}}}",
        'Start with {name: or {" or { or ${HOME or \\{a or {a = 1 or `{code`',
        "{small, large} {a: {b: {flour}}}",
    ],
)
def test_single_braces(holds, text):
    holds(crew(goal=block(text, 4)))


def test_a_framework_that_takes_extra_braces(holds):
    holds(adk(block(f"{{{{day}} {{day}}}} {B}<<day> {{user?}}"), "output_key: day\n"), ignore=["adk/state-order"])
    holds(adk(block(f"On {P}day}} and {{{P}{{day"), "output_key: day\n"), ignore=["adk/state-order"])


def test_a_crews_own_templates_are_left_alone(holds):
    holds(crew("  system_template: '<<SYS> {{ .System }'\n  prompt_template: '{{ .Prompt }}'\n"))


def test_the_repair_has_the_frameworks_form(fixed):
    assert "goal: Use {flour} in {oven} or {flour} now\n" in fixed(
        crew(goal="Use {{flour} in oven} or {flour now"), "--unsafe-fixes"
    )


def test_a_repair_is_safe_only_where_the_prompt_is_filled(fixed):
    assert "<<breed>> {{request}} {{x}}} {{reqest}}" in fixed(template("breed>> { {request}} {{x}}} {{reqest}}"))
    assert fixed(adk("Help.", "description: Greets <<name> now\n")) == ""


@pytest.mark.parametrize("name", ["prompt.md", "prompt.j2", "PROMPT"])
def test_naming_a_prompt_file_checks_it(check, name):
    files, _ = unmarked(prompt_file("Help.\n", name))
    clean = check(files, name)
    assert [(file.project_path, file.kind) for file in clean.files] == [(name, "prompt")]
    assert not clean.findings
    (finding,) = check({name: "Help\n  <<name>\n"}, name).findings
    assert (finding.location.project_path, finding.location.line, finding.location.column) == (name, 2, 3)


@pytest.mark.parametrize(
    ("text", "prose"),
    [
        ("a `b` c `d", "a ``` c `d"),
        ("a `b\n\nc` d", "a `b\n\nc` d"),
        ("```a``` b\nc", "``````` b\nc"),
        ("a\n````x\n```\nb\n````\nc", "a\n`````\n```\n`\n````\nc"),
    ],
)
def test_code_is_filled_in(text, prose):
    assert without_code(text) == prose
