"""Did-you-mean among many names."""

import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deflint.api import near_miss, suggest
from deflint.base import suggest as guessing
from deflint.base.source import Disk
from support import AGENT

WORDS = st.lists(st.sampled_from(["a", "b", "ab", "B", "_", "é", "tool", "\ud800"]), max_size=7).map("".join)


@given(WORDS, st.lists(WORDS | st.none(), max_size=20))
def test_rapidfuzz_guesses_just_as_the_plain_search_does(word, known):
    plain = near_miss(word, known), suggest(word, known)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(guessing, "_MANY_CANDIDATES", 0)
        patch.setattr(guessing, "_long_searches", itertools.count(10**6))
        assert (near_miss(word, known), suggest(word, known)) == plain


def test_slips_are_found_among_two_thousand_names_and_no_more():
    names = [f"find_order_{number}" for number in range(2001)]
    for name in names[10:15]:
        assert near_miss(name.replace("order", "odrer"), names[:2000]) == (name, True)
    assert near_miss("find_order_x", names[:2000]) == ("find_order_0", False)
    assert near_miss("find_odrer_10", names) is None


def test_folder_is_not_listed_again_for_each_missing_file(check, monkeypatch):
    listed, entries = [], Disk.entries
    monkeypatch.setattr(Disk, "entries", lambda self, path: listed.append(path) or entries(self, path))
    agents = {f"a{n}.yaml": AGENT.replace("inline: Answer briefly.", f"file: prompts/p{n}.txt") for n in range(9)}
    findings = check(agents | {f"prompts/p{n}.md": "Answer briefly." for n in range(9)}).findings
    assert [finding.help for finding in findings] == [f'did you mean "prompts/p{n}.md"?' for n in range(9)]
    assert sum(path.endswith("prompts") for path in listed) <= 2
