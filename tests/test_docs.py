"""The README's output is real, the settings page's examples work, and no link is dead."""

import re
import shlex

import pytest

from support import REPOSITORY, run_process

PAGES = [REPOSITORY / name for name in ("README.md", "CONTRIBUTING.md", "conformance/README.md")]
PAGES += sorted(REPOSITORY.glob("docs/**/*.md"))


def block(page, language):
    return re.search(rf"(?ms)^```{language}\n(.*?)^```$", (REPOSITORY / page).read_text(encoding="utf-8"))[1]


def test_readme_shows_real_output():
    command, _, shown = block("README.md", "console").partition("\n")
    assert run_process(*shlex.split(command)[2:], cwd=REPOSITORY).stdout == shown


def test_readme_links_to_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in REPOSITORY.glob("docs/*.md") if f"(docs/{page.name})" not in readme] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(REPOSITORY).as_posix())
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([\w./-]+)(?:#[\w-]+)?\)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_each_comment_on_the_settings_page_hides_a_finding(lint):
    agent = block("docs/settings.md", "yaml")
    assert lint({"deflint.toml": block("docs/settings.md", "toml"), "agent.yaml": agent}) == []
    assert lint({"agent.yaml": agent.replace("deflint:", "")}) == [
        "agent.yaml:6:12 warning common/credential",
        "agent.yaml:7:16 error holodeck/invalid-value",
        "agent.yaml:12:16 warning holodeck/suspicious-value",
    ]
