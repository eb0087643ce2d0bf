"""The template scanner, which any dialect may use."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deflint.api import Node, Prompt
from deflint_rules.common.templates import problems
from deflint_rules.common.templates.problems import MAX_FAULTS, uses_angle_variables


def template_faults(text):
    return problems.template_faults(Prompt(Node(None, (), text), placeholders="{{x}}"))


def marked(text):
    """Each fault as its offset and the text that it covers."""
    return [(fault.start, text[fault.start : fault.end]) for fault in template_faults(text)]


@pytest.mark.parametrize(
    "text",
    [
        "{{x}} {{ x }} {{a.b}} {{{x}}} {{this}} {{@index}} {{$input}} {{NAME:default}} {{été}} {{~x~}}",
        "{{! note }} {{! a {brace} }} {{!-- {{#if and }} --}} {{> partial}}",
        "{{#if a}}{{#each b}}{{this}}{{/each}}{{else if c}}{{else}}{{/if}}",
        "{{^items}}none{{/items}} {{~#if a~}}{{^}}{{~/if~}} {{#> layout}}{{/layout}} {{#context#}}",
        "{{{{raw}}}} text {{{{/raw}}}} \\{{ literal",
        '{"a": {"b": 1}} {"a": {"b": {"c": {}}}} {"a": {{x}}} {"a": {"b": "{{x}}"}} {{{key}}: 1}',
        '{{"a": {{"b": 1}}}} {{"a": {"b": 1}}}',
        'int m[2][2] = {{1, 2}, {3, 4}}; {{a}, {b}} {{ {"a": 1} | tojson }} {{default x "{"}}',
        "a lone { and later } and } again, ${HOME} and {name}",
        "<<name>> << name >> <<user.name>> <<first name>> <<a|b>> Dear<<name>> <<SYS>> <</SYS>>",
        "cat <<EOF >> out\ncat <<EOT\ncat <<END\ncat <<-X\ncat <<'X'\ncat <<\"X\"\ncat <<~X\ncat <<<word",
        "psql <<SQL\r\nselect 1\r\n  SQL\r\n",
        "a << b, 1<<n, (a+b)<<n, x <<= 1, a >> b, >> file, >>> prompt, <<<<<<< HEAD, <<: *base",
        "std::cout <<value <<std::endl;",
        "vector<vector<int>> Map<String, List<Foo>> Box<dyn Fn() -> Vec<u8>> List <List <int>>",
        "Result<\n  Vec<T>>",
        "<td>>5</td> <a href=<url>> <code>>> x</code>",
    ],
)
def test_fine(text):
    assert marked(text) == []


@pytest.mark.parametrize(
    ("text", "start", "covered", "repair"),
    [
        ("a {{x", 2, "{{x", "{{x}}"),
        ("a {{ x and {{y}}", 2, "{{ x", "{{ x }}"),
        ("a {{", 2, "{{", None),
        ("{{x} {{y}}", 0, "{{x}", "{{x}}"),
        ("{{ a.b }\n", 0, "{{ a.b }", "{{ a.b }}"),
        ("{{x} }", 0, "{{x} }", "{{x}}"),
        ('{{x} as {"a": {"b": 1}}', 0, "{{x}", "{{x}}"),
        ('{"a": {"b": "{{x}", "c": {"d": 1}}}', 13, "{{x}", "{{x}}"),
        ("{{outer {{inner}} }}", 0, "{{outer", "{{outer}}"),
        ("{{{x}} y", 0, "{{{x}}", None),
        ("a {x}}", 2, "{x}}", "{{x}}"),
        ("a x}}", 2, "x}}", "{{x}}"),
        ('{"a": 1} }}', 9, "}}", None),
        ("{{x}}}}", 5, "}}", None),
        ("a {{}}", 2, "{{}}", None),
        ("a {{ }}", 2, "{{ }}", None),
        ("a {{#if x}} b", 2, "{{#if x}}", None),
        ("a {{#if x", 2, "{{#if", None),
        ("a {{/if}", 2, "{{/if}", "{{/if}}"),
        ("a {{/if}}", 2, "{{/if}}", None),
        ("{{#if x}}{{#each y}}{{/if}}", 9, "{{#each y}}", None),
        ("{{#if x}}{{#each y}}{{/if}}{{/each}}", 9, "{{#each y}}", None),
        ("{{#if x}}{{/each}}{{/if}}", 9, "{{/each}}", None),
        ("{{#each x}}{{/if}}", 11, "{{/if}}", "{{/each}}"),
        ("{{#if x} y {{/if}}", 0, "{{#if x}", "{{#if x}}"),
        ("{{#if x}} y {{/if}", 12, "{{/if}", "{{/if}}"),
        ("{#if x}} y {{/if}}", 0, "{#if x}}", "{{#if x}}"),
        ("a <<name", 2, "<<name", "<<name>>"),
        ("a <<USER_NAME warmly.", 2, "<<USER_NAME", "<<USER_NAME>>"),
        ("SQL\npsql <<SQL", 9, "<<SQL", "<<SQL>>"),
        ("<<a <<b>>", 0, "<<a", "<<a>>"),
        ("<<a then x >> y", 0, "<<a", "<<a>>"),
        ("a <<name> b", 2, "<<name>", "<<name>>"),
        ("a <name>> b", 2, "<name>>", "<<name>>"),
        ("List<int> <b>x</b> <name>>", 19, "<name>>", "<<name>>"),
    ],
)
def test_one_mistake_is_one_fault(text, start, covered, repair):
    assert marked(text) == [(start, covered)]
    (fault,) = template_faults(text)
    assert fault.repair == repair


def test_faults_of_both_forms_come_in_order():
    assert marked("{{#if a}} <<b> {{c}") == [(0, "{{#if a}}"), (10, "<<b>"), (15, "{{c}")]


@pytest.mark.parametrize(
    ("text", "expected"), [("<<a>>", True), ("<< a >>", True), ("cat <<EOF >> log", False), ("1 << 2 >> 3", False)]
)
def test_angle_variables_are_told_from_code(text, expected):
    assert uses_angle_variables(text) is expected


@pytest.mark.parametrize(
    ("unit", "count"),
    [
        *((unit, MAX_FAULTS) for unit in ("{{a ", "{{a} ", "}} ", "{{!-- ", "{{#a}}", "{{/a}}", '{{"', " <<a", "{{1,")),
        *((unit, 0) for unit in ("<", "<< ", "{ ", "{{a}}", "a<", "1<<a ", " <<EOF", "\n ", "{a", "cout ")),
        ("{", 1),
    ],
)
@pytest.mark.untraced
def test_a_long_prompt_is_scanned_to_its_end(unit, count):
    """At this length, quadratic time would be minutes."""
    assert len(template_faults(unit * 40_000 + "{{z}} <<z>>")) == count


PIECES = [
    "{{",
    "}}",
    "{",
    "}",
    "<<",
    ">>",
    "<",
    ">",
    "#if x",
    "/if",
    "!--",
    "--",
    "x",
    " ",
    "\n",
    '"',
    "\\",
    "é",
    "EOF",
]


@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_any_text_gives_distinct_faults_on_its_brackets(text):
    faults = marked(text)
    assert len(set(faults)) == len(faults)
    assert all(set(covered) & set("{}<>") for _, covered in faults)


WELL_FORMED = st.recursive(
    st.sampled_from(["{{a}}", "{{{b}}}", "<<c>>", "text", "1 << 2", "Map<K, List<V>>", "{{! c }}", "\n", "{}"]),
    lambda inner: st.one_of(
        st.lists(inner, max_size=4).map(" ".join),
        inner.map(lambda text: "{{#if x}}" + text + "{{/if}}"),
        inner.map(lambda text: '{"k": ' + text + "}"),
    ),
)


@given(WELL_FORMED, WELL_FORMED, st.sampled_from(["{{v}", "{{v", "<<v>", "<<v", "<v>>", "{v}}", "v}}"]))
def test_one_slip_in_a_sound_template_is_found_and_repaired(before, after, slip):
    text = f"{before} {slip} {after}"
    assert marked(text) == [(len(before) + 1, slip)]
    assert marked(text.replace(f" {slip} ", f" {template_faults(text)[0].repair} ")) == []
