"""The scanner's second user: HoloDeck's prompt tools."""

import pytest

from support import AGENT

RULE = ["common/template-balance"]
CONTRACT = "name: helper\ninherit_global: true\n"
TOOL = "tools:\n  - name: sum\n    type: prompt\n    description: Sums up.\n    parameters: {text: {type: string}}\n"


@pytest.mark.parametrize(("start", "line"), [(AGENT, 14), (CONTRACT, 10)], ids=["0.7", "contract"])
def test_inline_template(lint, start, line):
    text = f"{start}{TOOL}    template: |\n      {{{{text}}}}\n      for <<reader\n"
    assert lint({"agent.yaml": text}, select=RULE) == [f"agent.yaml:{line}:11 warning common/template-balance"]


def test_template_with_an_environment_variable(lint):
    text = AGENT + TOOL + "    template: For ${TEAM}, sum up {{text}\n"
    assert lint({"agent.yaml": text}, select=RULE) == ["agent.yaml:12:35 warning common/template-balance"]


def test_template_file(check):
    files = {"agent.yaml": f"{AGENT}{TOOL}    file: sum.txt\n", "sum.txt": "\ufeffRésumé\r\nof é {{text}\r\n"}
    (finding,) = check(files, "agent.yaml", select=RULE).findings
    assert (finding.location.project_path, finding.location.line, finding.location.column) == ("sum.txt", 2, 6)
    assert finding.repair is None


@pytest.mark.parametrize("files", [{}, {"sum.txt": b"\xff\0{{"}, {"sum.txt": ""}], ids=["absent", "binary", "empty"])
def test_a_file_that_is_no_template_is_passed_over(lint, files):
    assert lint({"agent.yaml": f"{AGENT}{TOOL}    file: sum.txt\n", **files}, select=RULE) == []


def test_a_variable_that_stays_text_is_not_closed_by_a_safe_fix(check):
    finding = check({"agent.yaml": AGENT + TOOL + "    template: Sum {{text now\n"}).findings[-1]
    assert (finding.level, finding.repair.title, finding.repair.safe) == ("warning", 'Write "{{text}}"', False)
