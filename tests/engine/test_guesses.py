"""Did-you-mean among many names."""

from deflint.api import near_miss
from deflint.base.source import Disk
from support import AGENT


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
