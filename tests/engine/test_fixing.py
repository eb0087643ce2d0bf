import io
import os
import sys
from unittest import mock

import pytest

from deflint.api import Json, Yaml, remove
from deflint.base import writing
from deflint.cli import fixes
from deflint.engine import fix_checker, fixing
from support import AGENT, needs_posix, parse

TYPO = AGENT.replace("provider: openai", "provder: 'OpenAI'  # café")
MENDED = AGENT.replace("provider: openai", "provider: 'openai'  # café")
SERVER = "tools:\n  - {name: my-files, type: mcp, description: Files., command: npx}\n"


def saved_on_windows(text):
    return b"\xef\xbb\xbf" + text.rstrip("\n").replace("\n", "\r\n").encode()


def test_only_the_edited_bytes_change_and_one_fix_uncovers_the_next(cli, folder):
    run = cli("check", "--fix", files={"agent.yaml": saved_on_windows(TYPO)})
    assert (folder / "agent.yaml").read_bytes() == saved_on_windows(MENDED)
    assert (run.status, run.err) == (0, "deflint: fixed 2 findings in 1 file\n")


def test_unsafe_fixes_wait_to_be_asked_for(cli, folder):
    run = cli("check", "--fix", files={"agent.yaml": AGENT + SERVER})
    assert (run.status, (folder / "agent.yaml").read_text()) == (1, AGENT + SERVER)
    assert "--unsafe-fixes" in run.out
    assert cli("check", "--fix", "--unsafe-fixes").status == 0
    assert (folder / "agent.yaml").read_text() == AGENT + SERVER.replace("my-files", "my_files")


def test_suppressed_finding_is_not_fixed(cli, folder):
    text = AGENT.replace("openai", "OpenAI  # deflint: ignore[holodeck/provider]")
    cli("check", "--fix", files={"agent.yaml": text})
    assert (folder / "agent.yaml").read_text() == text


def test_diff_changes_nothing_and_masks_credentials(cli, folder):
    text = TYPO.replace("  name", "  api_key: 4f9Qx7Lm2Zp8\n  name")
    run = cli("check", "--diff", files={"agent.yaml": text})
    assert (run.status, (folder / "agent.yaml").read_text(encoding="utf-8")) == (1, text)
    assert "-  provder: 'OpenAI'  # café\n+  provider: 'openai'  # café\n   api_key: ************\n" in run.out
    assert cli("check", "--diff", files={"agent.yaml": MENDED}).status == 0


def test_standard_input_is_fixed_to_standard_output(cli, folder, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(TYPO.encode())))
    run = cli("check", "--fix", "--stdin-filename", "agent.yaml", "-")
    assert (run.status, run.out, list(folder.iterdir())) == (0, MENDED, [])


@needs_posix
def test_mode_and_symlink_survive(cli, folder):
    (folder / "real.txt").write_text(TYPO, encoding="utf-8")
    (folder / "real.txt").chmod(0o751)
    (folder / "agent.yaml").symlink_to("real.txt")
    cli("check", "--fix")
    assert (folder / "agent.yaml").is_symlink()
    assert (folder / "real.txt").read_text(encoding="utf-8") == MENDED
    assert (folder / "real.txt").stat().st_mode & 0o777 == 0o751


def test_file_changed_meanwhile_is_left_alone(cli, folder, monkeypatch):
    def fix_then_edit(*arguments, **options):
        planned = fixing.fix(*arguments, **options)
        (folder / "agent.yaml").write_text(TYPO + "# newer\n", encoding="utf-8")
        return planned

    monkeypatch.setattr(fixes, "fix", fix_then_edit)
    run = cli("check", "--fix", files={"agent.yaml": TYPO})
    assert (folder / "agent.yaml").read_text(encoding="utf-8") == TYPO + "# newer\n"
    assert (run.status, "changed while" in run.err) == (1, True)


def test_failed_write_keeps_the_file_and_leaves_no_litter(cli, folder, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(writing.os, "fsync", full_disk)
    run = cli("check", "--fix", files={"agent.yaml": TYPO})
    assert "No space left on device" in run.err
    assert (os.listdir(folder), (folder / "agent.yaml").read_text(encoding="utf-8")) == (["agent.yaml"], TYPO)


def test_result_that_does_not_parse_is_never_written(cli, folder):
    plugin = """
from deflint.api import ERROR, Definition, Edit, Fix, Problem, rule

@rule("own/wrecker", ERROR, on=Definition, bad={}, good={})
def wrecker(definition):
    name = definition.node["name"]
    if name.text == "doomed":
        yield Problem(name, "doomed", fix=Fix("Wreck", [Edit(name.place, "a: b: c")], safe=True))
"""
    doomed = AGENT.replace("helper", "doomed")
    run = cli(
        "check",
        "--fix",
        "--plugins",
        files={"a.yaml": doomed, "b.yaml": TYPO, "own.py": plugin, "deflint.toml": 'plugins = ["own"]'},
    )
    assert [(folder / name).read_text(encoding="utf-8") for name in ("a.yaml", "b.yaml")] == [doomed, MENDED]
    assert "would not parse" in run.err


HIDDEN_ERROR = "test_cses:\n  - {ground_truth: Yes.}\n"
"""A misspelt key with a safe fix, under which a required key is missing."""


def test_only_the_fix_that_brings_a_new_error_is_withdrawn(cli, folder):
    run = cli("check", "--fix", files={"agent.yaml": TYPO + HIDDEN_ERROR + "autor: Desk\n"})
    assert (folder / "agent.yaml").read_text(encoding="utf-8") == MENDED + HIDDEN_ERROR + "author: Desk\n"
    assert run.err.startswith("deflint: agent.yaml:7: a fix was left out, because it brings a new finding: ")
    assert run.err.endswith("; --unsafe-fixes applies it\ndeflint: fixed 3 findings in 1 file\n")
    assert run.out.startswith("agent.yaml:7:1: error[holodeck/unknown-key]")
    assert run.out.endswith("1 finding can be fixed with --fix --unsafe-fixes.\n")
    cli("check", "--fix", "--unsafe-fixes")
    assert "test_cases:" in (folder / "agent.yaml").read_text(encoding="utf-8")


def test_diff_and_standard_input_withdraw_it_too(cli, monkeypatch):
    diff = cli("check", "--diff", files={"agent.yaml": TYPO + HIDDEN_ERROR}).out
    assert [line[:11] for line in diff.splitlines()[2:] if line[0] in "+-"] == ["-  provder:", "+  provider"]
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO((TYPO + HIDDEN_ERROR).encode())))
    assert cli("check", "--fix", "--stdin-filename", "agent.yaml", "-").out == MENDED + HIDDEN_ERROR


def test_new_error_counts_though_its_rule_is_not_selected(cli, folder):
    cli("check", "--fix", "--select", "holodeck/unknown-key", files={"agent.yaml": AGENT + HIDDEN_ERROR})
    assert (folder / "agent.yaml").read_text() == AGENT + HIDDEN_ERROR


def test_old_error_stops_no_fix_even_under_a_key_that_is_renamed(cli, folder):
    tools = "tools:\n  - {Name: files, type: mcp, description: 7.5e, command: [npx]}\n"
    assert cli("check", "--fix", files={"agent.yaml": AGENT + tools}).status == 1
    assert (folder / "agent.yaml").read_text() == AGENT + tools.replace("Name", "name")


FLAGS = """
from deflint.api import ERROR, WARNING, Definition, Problem, replace_value, rule

@rule("own/old", WARNING, on=Definition, bad={}, good={})
def old(definition):
    for node in definition.node.find(lambda key, value: str(value).startswith("old")):
        yield Problem(node, f"{node.text} is old", fix=replace_value(node, "new" + node.text[3:], safe=True))

@rule("own/banned", ERROR, on=Definition, bad={}, good={})
def banned(definition):
    for path in definition.node["description"].text.split() if "description" in definition.node else ():
        if "new-bad" in (other := definition.file.parent.join(path)).text:
            yield Problem(definition.node["description"], f"{path} is banned", because=[other])
"""


def with_flags(files):
    return {**files, "own.py": FLAGS, "deflint.toml": 'plugins = ["own"]'}


def flagged(values, watches):
    return f"{AGENT}description: {watches}\ntest_cases:\n" + "".join(f"  - input: {value}\n" for value in values)


def test_fix_is_found_out_by_an_error_in_another_file_next_to_harmless_fixes(cli, folder):
    harmless = [f"old-{number}" for number in range(12)]
    files = {"a.yaml": flagged(harmless, "b/c.yaml"), "b/c.yaml": flagged([*harmless, "old-bad", "old-z"], "none")}
    assert cli("check", "--fix", "--plugins", files=with_flags(files)).err.count("left out") == 1
    for name, text in files.items():
        assert (folder / name).read_text() == text.replace("old-", "new-").replace("new-bad", "old-bad")


@pytest.mark.untraced
def test_many_harmful_fixes_take_no_more_runs_than_a_few(cli, folder, monkeypatch):
    def runs_for(count):
        names = [f"of{count}/a{number}.yaml" for number in range(count)]
        files = {name: flagged(["old-bad", "old-fine"], name.partition("/")[2]) for name in names}
        with mock.patch.object(fix_checker, "run", wraps=fix_checker.run) as run:
            cli("check", "--fix", f"of{count}", "--plugins", files=with_flags(files))
        assert all((folder / name).read_text() == files[name].replace("old-fine", "new-fine") for name in names)
        return run.call_count

    assert runs_for(40) == runs_for(8)


def test_fix_to_a_shared_file_must_not_break_an_agent_that_was_not_named(cli, folder):
    config = "providers:\n  openai: {provider: openai, name: old-bad}\n"
    files = {"a.yaml": AGENT, "b.yaml": AGENT + "description: config.yaml\n", "config.yaml": config}
    assert "config.yaml is banned" in cli("check", "--fix", "a.yaml", "--plugins", files=with_flags(files)).err
    assert (folder / "config.yaml").read_text() == config


@pytest.mark.parametrize(
    ("before", "path", "after"),
    [
        ("a: 1\nb:\n  c: 2  # x\nd: 3\n", ["b"], "a: 1\nd: 3\n"),
        ("a: 1\nb: |\n  text\n\n# next\nd: 3", ["b"], "a: 1\n\n# next\nd: 3"),
        ("- a\n- b\n", [0], "- b\n"),
        ("- a: 1\n  b: 2\n", [0, "a"], "- b: 2\n"),
        ("a:\n  b: 1\n", ["a", "b"], None),
        ("x: &x {a: 1}\ny:\n  <<: *x\n  b: 1\n", ["y", "a"], None),
        ("{a: 1, b: 2}", ["a"], "{b: 2}"),
        ("{a: 1, b: 2}", ["b"], "{a: 1}"),
        ('{\n  "a": 1,\n  "b": 2\n}', ["a"], '{\n  "b": 2\n}'),
        ('{\n  "a": 1,\n  "b": 2\n}', ["b"], '{\n  "a": 1\n}'),
    ],
)
def test_removal_takes_the_line_or_the_comma(before, path, after):
    fix = remove(parse(before, Json() if '"' in before else Yaml("1.1")).root.get(*path), safe=False)
    assert (fix and before[: fix.edits[0].place.start] + before[fix.edits[0].place.end :]) == after
