import json
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deflint.api import TYPESCRIPT, UNDEFINED, Evaluator, Imported, Unknown, remove, rename_key, replace_value
from support import parse

IMPORT = 'import { define } from "lib";\n'


def module_of(text):
    return parse(text, TYPESCRIPT).data


def documents(text):
    """The first argument or the value of each use of an import."""
    module = module_of(text)
    evaluator = Evaluator(module, lambda name: name.names == ("define",))
    return [evaluator.document(evaluator.value(use.expressions[0]).origin) for use in module.uses if use.expressions]


def read(expression, before="", after=""):
    return documents(f"{IMPORT}{before}\ndefine({expression});\n{after}")[-1]


def plain(data):
    """With "?" for what is unknown."""
    if isinstance(data, dict):
        return {plain(key): plain(item) for key, item in data.items()}
    return [plain(item) for item in data] if isinstance(data, list) else "?" if isinstance(data, Unknown) else data


def fault(document):
    (problem,) = document.problems
    return problem.tag, *document.lines.position(problem.at.start)


@pytest.mark.parametrize(
    ("source", "value"),
    [
        (
            "[4_000, .5, 0x10, 0b11, 0o7, 1e3, 100.0, -1, +2, 1 + 2, 1e999]",
            [4000, 0.5, 16, 3, 7, 1000, 100, -1, 2, 3, math.inf],
        ),
        (r"'a\n\t\'\x41\u005f\u{1F600}\ud83d\ude00\q\\'", "a\n\t'A_😀😀q\\"),
        ("'one \\\ntwo'", "one two"),
        ("`a \\`b\\` \\${c}\r\nd`", "a `b` ${c}\nd"),
        ("`\n  a\n`.trim() + ' b '.trimEnd() + 1", "a b1"),
        ("1 + 2 + 'a' + 1 + 2", "3a12"),
        (
            "(<any>({ a: 1 as const, /* c */ 'b': null, ['c' + 'd']: true, 5: [], })! satisfies T)",
            {"a": 1, "b": None, "cd": True, "5": []},
        ),
        ("Object.freeze([1, ...[2, 3]])", [1, 2, 3]),
        ("[f(), a ? 1 : 2, `${x}`, 10n, 2 * 3, 'a'.repeat(2), tag`a`, true + 1, () => 1, ...rest]", ["?"] * 10),
        ("{ a: 1, ...other, b: 2 }", {"a": "?", "?": "?", "b": 2}),
        ("{ a: 1, [key]: 3, b: 2 }", {"a": "?", "?": 3, "b": 2}),
        ("{ run() {}, get size() { return 1 }, short }", {"run": "?", "size": "?", "short": "?"}),
    ],
)
def test_literals(source, value):
    document = read(source)
    assert (plain(document.data), document.problems) == (value, [])


def test_undefined_is_a_value_of_its_own():
    assert read("{ a: undefined }").data["a"] is UNDEFINED


@pytest.mark.parametrize(
    ("before", "source", "value"),
    [
        ("const a = 'x'; export const b = a;", "{ b, c: `${a}-${1}` }", {"b": "x", "c": "x-1"}),
        ("const base = { a: 1, b: 2 };", "{ b: 0, ...base, a: 3 }", {"a": 3, "b": 2}),
        ("const base = { a: 1, ...other };", "{ b: 0, ...base, c: 3 }", {"b": "?", "a": "?", "?": "?", "c": 3}),
        ("const one = define({ name: 'x', list: [7] });", "[one.name, one['list'][0], one.other]", ["x", 7, "?"]),
        ("let a = 1; var b = 2;", "[a, b]", [1, 2]),
        ("let a = 1; a = 2; let b = 1; b++; let c = 1; [c] = f();", "[a, b, c]", ["?"] * 3),
        ("const a = {}; a.x = 1; const b = []; b.push(1); const c = {}; delete (c as any).x;", "[a, b, c]", ["?"] * 3),
        ("const a = {}; fill(a); const b = {}; const c = Object.assign(b, d);", "[a, b]", ["?", "?"]),
        ("const a = 'x'; console.log(a); const b = {}; define(b);", "[a, b]", ["x", {}]),
        ("const { a } = { a: 1 }; function f() { const b = 1; }", "[a, b]", ["?", "?"]),
    ],
)
def test_constants(before, source, value):
    assert plain(read(source, before).data) == value


@pytest.mark.parametrize(
    ("code", "value"),
    [
        ("function f(a) { define([a]) }", "?"),
        ("const f = ({ b: [a = 1] }) => define([a])", "?"),
        ("items.map(a => define([a]))", "?"),
        ("for (const a of items) define([a])", "?"),
        ("try {} catch (a) { define([a]) }", "?"),
        ("{ const a = 'inner'; define([a]) }", "inner"),
        ("{ const a = 'inner' } function f(b) { define([a]) }", "outer"),
    ],
)
def test_the_innermost_declaration_counts(code, value):
    assert plain(documents(f"{IMPORT}const a = 'outer';\n{code}")[0].data) == [value]


def test_uses_of_imports():
    module = module_of(
        'import d, { a as b, type T } from "x"; import type * as N from "y"; import q = require("z");\n'
        "b(1); d.e(); q.f(); local(); const c: N.M.T = 1, l: readonly T[] = [], r: Record<string, T> = {};\n"
        "const p: Partial<T> = {}; 1 satisfies Readonly<T>; export default {} as T; function f(b) { b(); d(); }"
    )
    assert [(use.name, use.form, use.in_function) for use in module.uses] == [
        (Imported("x", ("a",)), "call", False),
        (Imported("x", ("default", "e")), "call", False),
        (Imported("z", ("f",)), "call", False),
        (Imported("y", ("M", "T")), "typed", False),
        (Imported("x", ("T",)), "collection", False),
        (Imported("x", ("T",)), "collection", False),
        (Imported("x", ("T",)), "typed", False),
        (Imported("x", ("T",)), "cast", False),
        (Imported("x", ("default",)), "call", True),
    ]


@pytest.mark.parametrize(
    ("source", "column"),
    [
        ("{ a: 1 b: 2 }", 15),
        ("{ a: 1,, b: 2 }", 15),
        ("{ a: , b: 2 }", 11),
        ("{ a: { b: 1 }", 20),
        ("{ a: [1, 2 }", 17),
        ("{ a: 'it's' }", 17),
        ("{ a: 1; b: 2 }", 8),
        ("{ a: 'x' b: `y` }", 17),
        ("{ a: x', b: 1 }", 14),
        ("{ a: {} b: [1] }", 16),
    ],
)
def test_a_syntax_error_in_a_literal_is_its_fault(source, column):
    assert fault(read(source)) == ("syntax", 3, column)


GARBAGE = ["@@ ??? ;", "function g( { if (", "class {{{", "const x = ;", "}}})", "let a = [1, {", "type = <<>", "é € ☃"]


@pytest.mark.parametrize("garbage", GARBAGE)
@pytest.mark.parametrize(
    "template",
    [
        "{}\nexport const a = define({});\n",
        "export const a = define({1});\n{0}\n",
        "{}\nexport const a: define = {};\n",
        "define({1})\n{0}\n",
    ],
)
def test_a_syntax_error_elsewhere_is_no_fault(garbage, template):
    found = documents(IMPORT + template.format(garbage, "{ a: 1, b: ['c'] }"))
    assert [(document.data, document.problems) for document in found] == [({"a": 1, "b": ["c"]}, [])]


def test_a_syntax_error_in_a_function_leaves_the_literal_alone():
    document = read("{ a: () => { let ? }, b: 1 }")
    assert (plain(document.data), document.problems) == ({"a": "?", "b": 1, "?": "?"}, [])


@pytest.mark.parametrize(
    "code", ["sql<Row>`a`", "f<typeof import('a')>()", "class { accessor a = 1 }", "x as import('a').B[]"]
)
def test_valid_code_is_no_fault_even_where_the_grammar_lacks_it(code):
    assert read(f"{{\n a: {code},\n b: 1,\n}}").problems == []


def chain(first, step, length):
    return f"const c0 = {first};" + "".join(f"const c{n + 1} = {step.replace('@', f'c{n}')};" for n in range(length))


@pytest.mark.parametrize(
    ("before", "source", "limit"),
    [
        ("", "[" * 101 + "]" * 101, "100 levels"),
        ("", "[" * 5000 + "]" * 5000, "100 levels"),
        ("", "(" * 5000 + "1" + ")" * 5000, "100 levels"),
        (chain("1", "[@]", 101), "c101", "100 levels"),
        (chain("1", "@", 3000), "c3000", "100 levels"),
        (chain("{}", "{ ...@ }", 3000), "c3000", "100 levels"),
        ("const a = { b, c: b }; const b = { a, c: a };", "a", "100 levels"),
        (chain("[1]", "[@, @]", 60), "c60", "1,000,000 values"),
        (chain("[1]", "[...@, ...@]", 60), "c60", "1,000,000 values"),
        (chain("'ab'", "@ + @", 60), "c60", "10 MiB"),
        (chain("'ab'", "`${@}${@}`", 60), "c60", "10 MiB"),
        (chain("'ab'", "@ + @", 20), "[" + "c20," * 100 + "]", "1,000,000 values"),
    ],
    ids=lambda text: text[-24:],
)
def test_limits(before, source, limit):
    (problem,) = read(source, before).problems
    assert problem.tag == "limit"
    assert limit in problem.message


def test_just_within_the_limits():
    assert read("[" * 100 + "]" * 100).problems == []
    assert read("c100", chain("1", "{ a: @ }", 100)).problems == []
    assert read(" + ".join(["'a'"] * 3000)).data == "a" * 3000


def test_the_documents_of_a_file_share_the_limit():
    found = documents(IMPORT + chain("[1]", "[@, @]", 17) + "define([c17]);" * 3)
    assert [document.failed for document in found] == [False, False, True]


def test_too_many_tokens_are_refused_before_parsing():
    assert fault(parse("x = [" + "1," * 500_001 + "]", TYPESCRIPT)) == ("limit", 1, 1)


def test_a_repeated_key_is_reported_but_an_overridden_spread_is_not():
    assert fault(read("{ m: { a: 1, 'a': 2 } }")) == ("duplicate-key", 3, 21)
    assert read("{ ...{ a: 1 }, a: 2 }").problems == []


def test_comments_are_found_outside_strings_even_in_a_faulty_document():
    document = read("{ a: '// no' b: `/* no */` } /* é */", "// one")
    assert document.failed
    assert [document.text[start:end] for start, end in document.comments()] == ["// one", "/* é */"]


@pytest.mark.parametrize(
    ("source", "make", "fixed"),
    [
        ("{ a: 'x' }", lambda node: replace_value(node, "it's", safe=True), r"{ a: 'it\'s' }"),
        ("{ a: `x` as const }", lambda node: replace_value(node, "${y}", safe=True), r"{ a: `\${y}` as const }"),
        ('{ a: "1" }', lambda node: replace_value(node, 1, safe=True), "{ a: 1 }"),
        ("{ a: 1 }", lambda node: rename_key(node, "b", safe=True), "{ b: 1 }"),
        ("{ 'a': 1 }", lambda node: rename_key(node, "b", safe=True), "{ 'b': 1 }"),
        ("{ z: 1, a: 'x' as const }", lambda node: remove(node, safe=True), "{ z: 1 }"),
        ("{ a: known, z: 1 }", lambda node: remove(node, safe=True), "{ z: 1 }"),
        ("{ a: known }", lambda node: replace_value(node, "y", safe=True), None),
        ("{ a }", lambda node: rename_key(node, "b", safe=True), None),
    ],
)
def test_edits_keep_the_style(source, make, fixed):
    document = read(source, "const known = 'x';")
    fix = make(document.root["a"])
    edited = (
        fix and document.text[: fix.edits[0].place.start] + fix.edits[0].text + document.text[fix.edits[0].place.end :]
    )
    assert edited == (fixed and document.text.replace(source, fixed))


scalars = (
    st.none()
    | st.booleans()
    | st.integers(-(2**53), 2**53)
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.text()
)
trees = st.recursive(scalars, lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(), inner, max_size=4))


@given(
    trees, st.sampled_from([None, 2, "\t"]), st.booleans(), st.sampled_from(["", "/* é😀 */", "const 名 = '😀';\r\n"])
)
def test_every_span_lies_on_the_text_it_names(tree, indent, ensure_ascii, before):
    document = read(json.dumps(tree, indent=indent, ensure_ascii=ensure_ascii), before)
    assert document.data == tree
    for node in document.root.walk():
        assert json.loads(document.text[node.spot.start : node.spot.end]) == node.value
        if node.spot.key:
            assert json.loads(node.key_place.text) == node.key


@given(st.text(), st.sampled_from(["'a'", '"a"', "`a`", "a"]))
def test_a_spelt_string_reads_back(text, like):
    assert read(TYPESCRIPT.spell(text, like)).data == text


PIECES = [
    *"{}[]()<>,:;.=+-!?'\"`\\\n @#",
    *("...", "${", "=>", "//", "/*", "*/", "é", "😀", "\u00a0", "\r\n", "a", "b", "1", "0x", "1e999", "'s'", "\\u{"),
    *("define", "define({", "})", "const a =", "const b: define =", " as const", " satisfies define", ".trim()"),
    *("export ", "default ", "import ", "function ", "delete ", "undefined", "Object.freeze(", "a: ", "{ a: 1 }"),
]


def assert_sound(text):
    for document in documents(IMPORT + text):
        for node in document.root.walk():
            assert 0 <= node.place.start <= node.place.end <= len(document.text)
            if node.spot and node.spot.style == "flow":
                assert document.text[node.spot.start] == "[{"[node.is_mapping]


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=12).map("".join), min_size=3, max_size=3))
def test_no_input_crashes_the_reader(pieces):
    assert_sound("{}\ndefine({{ a: {}, b: [{}] }})".format(*pieces))
    assert_sound("".join(pieces))
