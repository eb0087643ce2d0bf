"""A crew is judged by the release of CrewAI that its project uses."""

import pytest
from packaging.version import Version

from deflint_rules.crewai.data import KINDS, history, vendor
from deflint_rules.crewai.rules.examples import KICKOFF
from deflint_rules.crewai.shapes import ENTRY, NAME_LIST_KEYS, STATE


def pinned(release):
    return {"requirements.txt": f"crewai=={release}\n"}


@pytest.mark.parametrize("kind", KINDS)
def test_our_tables_cover_the_vendors(kind):
    later = {key for key, first in history.FIRST_RELEASE[kind].items() if Version(first) > Version(vendor.RELEASE)}
    assert {*ENTRY[kind].definition["properties"], *STATE[kind].definition["properties"]} == {
        *vendor.KEYS[kind],
        *later,
        *NAME_LIST_KEYS[kind],
    }
    assert {*history.DEPRECATIONS[kind]} == {*vendor.DEPRECATED[kind]}
    assert {*history.FIRST_RELEASE[kind]} <= {*vendor.KEYS[kind], *later}


@pytest.mark.parametrize(
    ("entry", "line", "older", "then", "newer", "now"),
    [
        ("baker", "»llm: {model: gpt-4o}", "1.15.30", "error old-release", "1.15.44", ""),
        ("baker", "llm: »gpt-4o", "0.55.2", "error old-release", "0.60.0", ""),
        ("baker", "function_calling_llm: »gpt-4o", "0.108.0", "error old-release", "0.114.0", ""),
        ("bake", "guardrail: »Be brief.", "0.117.1", "error old-release", "0.118.0", ""),
        ("bake", "»guardrail: Be brief.", "0.86.0", "warning unknown-key", "0.118.0", ""),
        ("bake", "»max_retries: 2", "0.165.1", "", "0.175.0", "warning deprecated-key"),
        ("bake", "»guardrail_max_retries: 2", "0.165.1", "warning unknown-key", "0.175.0", ""),
        ("baker", "»reasoning: true", "1.10.1", "", "1.11.0", "warning deprecated-key"),
        ("baker", "»reasoning: true", "0.120.1", "warning unknown-key", "0.121.0", ""),
        ("baker", "»embedder_config: {}", "0.86.0", "", "0.102.0", "warning unknown-key"),
        ("baker", "embedder: {provider: »google}", "0.108.0", "", "1.0.0", "error invalid-value"),
        ("bake", "»artifact: {identifier: a, title: A, kind: pdf}", "1.15.44", "error missing-key", "1.15.52", ""),
        ("baker", "crew: »3", "1.9.3", "", "1.14.1", "error wrong-type"),
        ("bake", "output_file: »../a.md", "0.86.0", "", "0.95.0", "error output-path"),
        ("bake", "output_file: a»..b.md", "1.15.44", "error output-path", "1.15.52", ""),
        ("bake", "output_file: a»{flour}.md", "0.86.0", "warning placeholder-syntax", "0.95.0", ""),
        ("baker", "»tools_requiring_approval: [a]", "1.15.44", "warning unknown-key", "1.15.52", ""),
        ("baker", "tool_failure_policy: »retry", "1.15.53", "error invalid-value", "1.16", "warning invalid-value"),
        ("baker", "tool_failure_policy: »wran", "1.15.53", "error invalid-value", "1.16", "error invalid-value"),
    ],
)
def test_both_sides_of_a_change(crew, entry, line, older, then, newer, now):
    crew.expect(then, more=pinned(older), **{entry: line})
    crew.expect(now, more=pinned(newer), **{entry: line})


@pytest.mark.parametrize("line", ["skills: [shaping loaves]", "planning: often", "guardrail: check_it", "state: 3"])
def test_later_key_is_dropped_whatever_its_value(crew, line):
    (finding,) = crew.expect("warning unknown-key", baker=f"»{line}", more=pinned("0.108.0"))
    assert "crewai 0.108.0" in finding.message


def test_dropped_guardrail_needs_no_agent(crew):
    changes = ("Recipes.\n  agent: baker", "Recipes.", "self.tasks)", "self.tasks, process='hierarchical', **more)")
    crew.expect("warning unknown-key", *changes, bake="»guardrails: [Be brief.]", more=pinned("0.203.2"))


def test_model_is_looked_up_even_where_python_overrides_it(crew):
    change = ('["baker"])', '["baker"], llm=small)')
    crew.expect("error old-release", *change, baker="»llm: {temperature: hot}", more=pinned("0.203.2"))
    crew.expect("", '["bake"])', '["bake"], guardrail=check)', bake="guardrail: Be brief.", more=pinned("0.108.0"))


def test_advice_fits_the_release(crew):
    assert "mapping" in crew.only(baker="temperature: 1").help
    assert "@llm" in crew.only(baker="temperature: 1", more=pinned("0.203.2")).help
    assert "crewai 1.16" in crew.only(baker="novelty: 1", more=pinned("1.16")).help


def test_before_names_were_resolved(crew):
    old = pinned("0.41.1")
    spare = ("plan:\n", "spare: &spare\n  agent: nobody\n  context: all\nplan:\n")
    in_python = (*["  agent: baker\n", ""] * 2, *('"plan"]', '"plan"], agent=a', '"bake"]', '"bake"], agent=a'))
    crew.expect("", *spare, *in_python, "self.tasks)", "self.tasks, verbose=2)", more=old)
    crew.expect("error old-release", *["agent: baker", "agent: »baker"] * 2, more=old)


@pytest.mark.parametrize(
    ("text", "formatted", "filled"),
    [
        ('»{"a": {"b": 1}} and {}', "warning placeholder-syntax", ""),
        ("»{}", "warning placeholder-syntax", ""),
        ("»} alone", "warning placeholder-syntax", ""),
        ("»{ flour }", "warning placeholder-syntax", "warning placeholder-syntax"),
        ("»{{date}}", "", "error missing-input"),
        ("»{flour:.2f}", "", "warning placeholder-syntax"),
        ("»{yeast:.2f}", "error missing-input", "warning placeholder-syntax"),
        ('{{"a": {flour}}}', "", ""),
    ],
)
def test_text_goes_through_str_format(crew, text, formatted, filled):
    changes = ("Plan the loaves.", f"|\n    {text}")
    crew.expect(formatted, *changes, code=KICKOFF, more=pinned("0.108.0"))
    crew.expect(filled, *changes, code=KICKOFF, more=pinned("0.114.0"))


def test_expected_output_left_other_braces_sooner(crew):
    crew.expect("warning placeholder-syntax", "A list.", "A »{}", more=pinned("0.86.0"))
    crew.expect("", "A list.", "A {} of {yeast}", code=KICKOFF, more=pinned("0.95.0"))
    crew.expect("warning missing-input", "A list.", "A »{fluor}", code=KICKOFF, more=pinned("0.95.0"))


def test_nothing_is_formatted_without_inputs(crew):
    crew.expect("", "the loaves", "{}", code="Bakery().crew().kickoff()\n", more=pinned("0.108.0"))


@pytest.mark.parametrize(
    ("verdict", "release", "changes"),
    [
        ("error old-release", "0.203.2", ("four.\n", "four.\n  »llm: {model: a}\n")),
        ("error skill-folder", "1.12.1", ("four.\n", "four.\n  skills: [»shaping]\n")),
        ("error wrong-type", "0.121.0", ("four.\n", "four.\n  reasoning: »often\n")),
        ("error output-path", "1.0.0", ("A list.\n", "A list.\n  output_file: a»..b\n")),
        ("error crew-argument", "0.51.0", ("self.tasks)", "self.tasks, verbose=»2)")),
        ("warning unknown-key", "0.86.0", ("four.\n", "four.\n  »memory: true\n")),
        ("warning placeholder-syntax", "0.86.0", ("the loaves", "»{}")),
        ("", "0.86.0", ("four.\n", "four.\n  cache: 3\n")),
    ],
)
@pytest.mark.parametrize("name", ["uv.lock", "requirements.txt"])
def test_naming_the_lock_or_requirement_reports_what_it_breaks(crew, verdict, release, changes, name):
    text = f'[[package]]\nname = "crewai"\nversion = "{release}"\n' if name == "uv.lock" else f"crewai=={release}\n"
    crew.expect(verdict, *changes, more={name: text}, paths=[name])


@pytest.mark.parametrize(
    ("verdict", "path"),
    [("", "a..b.md"), *(("error output-path", path) for path in ("a/»../b", "C:»..", "a\\»...\\b", "a/». ./b"))],
)
def test_only_a_whole_segment_of_dots_is_refused(crew, verdict, path):
    crew.expect(verdict, bake=f"output_file: {path}")


STATE_OF = "state: {properties: {dough: {type: string}}}\n  "


@pytest.mark.parametrize(
    ("verdict", "lines"),
    [
        ("", f"{STATE_OF}agent_hidden_state: [dough]"),
        ("", "state: {allOf: [{properties: {dough: {}}}]}\n  agent_hidden_state: [dough]"),
        ("error state-field", f"{STATE_OF}agent_readonly_state: [»duogh]"),
        ("error state-field", "external_editable_state: [»dough]"),
        ("error state-field", "state: {properties: {»messages: {}}}"),
        ("error invalid-value", "state: {properties: {dough: {type: [»str]}}}"),
        ("error wrong-type", "state: »rested"),
        ("error wrong-type", "state: {properties: {dough: »string}}"),
        ("error invalid-value", "state: {properties: {dough: {type: »str}}}"),
    ],
)
def test_state(crew, verdict, lines):
    crew.expect(verdict, baker=lines)


def test_state_from_python(crew):
    crew.expect("", '["baker"])', '["baker"], state=Dough)', baker="agent_hidden_state: [dough]")


SEVERAL = [
    "[openai/gpt-6-luna, o9]",
    "[{model: openai/gpt-6-luna, when: Easy}, {model: o9, when: Hard}]",
    "{openai/gpt-6-luna: Easy, o9: {when: Hard}}",
]


@pytest.mark.parametrize("models", SEVERAL)
def test_several_models(crew, models):
    line, policy = f"llm: {models}", {"deflint.toml": '[policy]\nmodels = ["openai/gpt-*"]\n'}
    assert crew.lint(baker=line, more=pinned("1.15.55")) == []
    assert " error " in crew.lint(baker=line, more=pinned("1.15.53"))[0]
    column = len("  llm: ") + models.index("o9") + 1
    assert crew.lint(baker=line, more=policy | pinned("1.15.56")) == [f"agents.yaml:5:{column} error policy/model"]


def test_several_models_are_checked(crew):
    crew.expect("error wrong-type", baker="llm: [{model: o9, when: »3}]")
    crew.expect("error invalid-value", baker="»llm: []")
