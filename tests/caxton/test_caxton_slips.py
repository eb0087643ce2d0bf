"""Root keys that a table header has captured, and the fix that moves them."""

import pytest

HEAD = 'name = "tide-desk"\nversion = "1.0.0"\ncapabilities = ["tide-times"]\ntools = ["http_client"]\n'
PROMPT = 'system_prompt = "Give tide times."\n'


@pytest.mark.parametrize(
    "header",
    ["[parameters]", "[memory]", "[llm]", "[parameters.default_headers]", "[[error_handling.fallback_agents]]"],
)
def test_a_required_key_is_one_error_at_the_key(check, found, header):
    assert found(f"{HEAD}{header}\nx = 1\n{PROMPT}") == ["7:1 error misplaced-key"]
    assert f"is inside {header}" in check({}).findings[0].message


def test_a_header_written_too_early(found):
    text = (HEAD + PROMPT).replace("capabilities", "[memory]\nenabled = true\ncapabilities")
    assert found(text) == [f"{line}:1 error misplaced-key" for line in (5, 6, 7)]


def test_a_prompt_put_in_a_table_on_purpose_is_not_moved(found, fixed):
    text = f'{HEAD}llm = {{ system_prompt = "x" }}\n'
    assert found(text) == ["5:9 error misplaced-key"]
    assert fixed(text, "--unsafe-fixes") == text


@pytest.mark.parametrize(
    "rest",
    [
        '[parameters]\nname = "the root has its own"\n',
        '[parameters]\ndescription = "before the table\'s own keys"\nlimit = 1\n',
        "[parameters]\ntags = 3\n",
        'user_prompt_template = "By {{author}}"\n[parameters]\nauthor = "a variable"\n',
        '[[custom_tools]]\nid = "a"\ndescription = "the tool\'s"\n',
        '[workflow.a]\ndescription = "a"\n[workflow.b]\ndescription = "b"\n',
        'parameters = { author = "x" }\nmemory.tags = []\n',
        '[parameters.documentation]\nurl = "x"\n',
    ],
)
def test_honest_members_are_not_suspected(found, rest):
    assert found(HEAD + PROMPT + rest) == []


def test_a_tools_own_name_does_not_stand_in_for_the_agents(found):
    text = HEAD.partition("\n")[2] + PROMPT + '[tool_config.http_client]\nname = "web"\ntimeout = "5s"\n'
    assert found(text) == ["1:1 error missing-key"]


def test_a_slipped_template_is_scanned_as_a_warning(found):
    text = f"{HEAD}{PROMPT}[memory]\nuser_prompt_template = '{{{{a'\n"
    assert found(text) == ["7:1 warning misplaced-key", "7:25 warning template-balance"]


def test_a_key_that_may_be_the_tables_moves_only_unsafely(fixed):
    text = f'{HEAD}{PROMPT}[parameters]\nlimit = 1\nauthor = "x"\n'
    assert fixed(text) == text
    assert fixed(text, "--unsafe-fixes") == f'{HEAD}{PROMPT}author = "x"\n[parameters]\nlimit = 1\n'


BEFORE = f"""\
{HEAD}
# About the parameters
[parameters]
motto = '''
# no comment'''
# About the prompt,
# in two lines
system_prompt = '''
[not a header] é

'''  # beside it

author = "Harbour office"
tags = [
  "sea",  # first
]

[memory]
enabled = true

license = "MIT"
"""
AFTER = f"""\
{HEAD}
# About the prompt,
# in two lines
system_prompt = '''
[not a header] é

'''  # beside it

author = "Harbour office"

tags = [
  "sea",  # first
]

license = "MIT"

# About the parameters
[parameters]
motto = '''
# no comment'''

[memory]
enabled = true
"""


@pytest.mark.parametrize("newline", ["\n", "\r\n"], ids=["LF", "CRLF"])
@pytest.mark.parametrize("before", [BEFORE, BEFORE.rstrip()], ids=["whole", "no final newline"])
def test_several_keys_move_in_order_with_their_comments(fixed, before, newline):
    assert fixed("\ufeff" + before.replace("\n", newline), "--unsafe-fixes") == "\ufeff" + AFTER.replace("\n", newline)


def test_a_file_that_starts_with_a_header(fixed):
    text = f"# Memory\n[memory]\nenabled = true\n\n{HEAD}{PROMPT}"
    assert fixed(text, "--dialect", "caxton", "a.toml") == f"{HEAD}{PROMPT}\n# Memory\n[memory]\nenabled = true\n"


def test_a_suppression_stays_with_its_key(found):
    assert found(f'{HEAD}{PROMPT}[memory]\n# deflint: ignore[caxton/misplaced-key]\nauthor = "x"\n') == []
