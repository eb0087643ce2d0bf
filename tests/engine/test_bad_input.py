"""Whatever a repository holds, the answer is a message and an exit code."""

import _pyio
import errno
import os
import re
import signal
import subprocess
import sys
from types import SimpleNamespace

import pytest

from deflint.base.source import Disk
from deflint.cli import streams
from deflint_rules.crewai.rules.examples import flow
from deflint_rules.dify.rules.examples import app
from support import AGENT, DEFLINT, HOT_AGENT, needs_posix, run_process, write_files

TOML = 'name = "helper"\nversion = "1.0.0"\ncapabilities = ["a"]\ntools = []\nsystem_prompt = "Be brief."\n'
JSON = '{"name": "helper", "label": "Helper", "role": "Clerk", "instructions": "Be brief.",\n'
TYPESCRIPT = "import { defineAgent } from '@objectstack/spec';\nexport default defineAgent({ name: 'helper', x: "


def alias_bomb(leaf, levels):
    lists = (f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 10)}]\n" for n in range(1, levels))
    return f"{AGENT}a0: &a0 {leaf}\n{''.join(lists)}"


PAST_A_LIMIT = {
    "size": ("agent.yaml", lambda: AGENT + "#" * 11 * 2**20, "1:1", "10 MiB"),
    "flow nesting": ("agent.yaml", lambda: AGENT + "x: " + "[" * 500, "7:103", "100 levels"),
    "endless flow nesting": ("agent.yaml", lambda: AGENT + "x: " + "[" * 2_000_000, "7:", "100 levels"),
    "block nesting": ("agent.yaml", lambda: AGENT + "x:\n" + "- " * 1_000_000, "8:199", "100 levels"),
    "nesting through aliases": (
        "agent.yaml",
        lambda: AGENT + "a0: &a0 x\n" + "".join(f"a{n}: &a{n} [*a{n - 1}]\n" for n in range(1, 200)),
        "107:14",
        "100 levels",
    ),
    "alias expansion": ("agent.yaml", lambda: alias_bomb("x", 30), "13:45", "1,000,000 values"),
    "aliased long string": ("agent.yaml", lambda: alias_bomb("é" * 1_000_000, 6), "9:35", "1,000,000 values"),
    "self-referring alias": ("agent.yaml", lambda: AGENT + "x: &x [*x]\n", "7:8", "nesting limit"),
    "TOML nesting": ("a.toml", lambda: TOML + "x = " + "[" * 5000 + "]" * 5000, "1:1", "100 levels"),
    "TOML dotted nesting": ("a.toml", lambda: TOML + "x." * 200_000 + "x = 1", "", "100 levels"),
    "JSON nesting": ("a.agent.json", lambda: JSON + '"x": ' + "[" * 500_000, "1:1", "100 levels"),
    "TypeScript nesting": ("a.ts", lambda: TYPESCRIPT + "[" * 50_000 + "]" * 50_000 + "});", "", "100 levels"),
}


def cap_memory():
    import resource

    resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))


def run_capped(*arguments):
    return run_process("check", *arguments, preexec_fn=cap_memory if sys.platform == "linux" else None, timeout=120)


@pytest.mark.parametrize(("name", "make", "position", "limit"), PAST_A_LIMIT.values(), ids=PAST_A_LIMIT)
def test_past_a_limit_is_one_error_that_names_it_within_one_gibibyte(folder, name, make, position, limit):
    write_files(folder, {name: make()})
    done = run_capped()
    first_line = done.stdout.partition("\n")[0]
    assert (done.returncode, done.stderr) == (1, "")
    assert first_line.startswith(f"{name}:{position}")
    assert "/limit]" in first_line
    assert limit in first_line
    assert "1 error." in done.stdout


@pytest.mark.parametrize("is_first", [True, False])
def test_refused_file_is_recognised_by_either_end(lint, is_first):
    bulk = f'"x": {"[" * 101}{"]" * 101},\n' + f'"y": "{"word " * 99}",\n' * 2000
    text = JSON + bulk if is_first else "{" + bulk + JSON[1:]
    assert lint({"a.agent.json": text + '"active": true}'}) == ["a.agent.json:1:1 error objectstack/limit"]


@pytest.mark.parametrize("is_first", [True, False])
@pytest.mark.parametrize(
    ("name", "own", "dialect"), [("a.yaml", AGENT, "holodeck"), ("root_agent.yaml", "instruction: Help.\n", "adk")]
)
def test_refused_yaml_of_many_keys_is_recognised_by_either_end(check, is_first, name, own, dialect):
    bulk = "".join(f"k{number}: {'x' * 90}\n" for number in range(2000))
    bulk += f"x: {'[' * 101}\n" + bulk
    assert [f.rule for f in check({name: own + bulk if is_first else bulk + own}).findings] == [f"{dialect}/limit"]


@pytest.mark.parametrize("newline", ["\n", "\r\n"], ids=["LF", "CRLF"])
def test_limit_far_down_a_file_is_shown_on_its_own_line(check, newline):
    filler = f"# {'word ' * 20}\n" * 1000
    (finding,) = check({"agent.yaml": f"{AGENT}{filler}x: {'[' * 101}\n{filler}".replace("\n", newline)}).findings
    assert (finding.rule, *finding.location[2:4], finding.excerpt.text[:5]) == ("holodeck/limit", 1007, 103, "x: [[")


@pytest.mark.parametrize(("levels", "rule"), [(98, "unknown-key"), (99, "limit")])
def test_huge_typescript_literal_has_the_same_limit_on_nesting(check, monkeypatch, levels, rule):
    files = {"a.ts": WHOLE_TYPESCRIPT.replace("label", f"x: {{ y: {'[' * levels}{']' * levels} }}, label")}
    for nodes in (10**5, 10):
        monkeypatch.setattr("deflint.syntax.typescript.evaluator._HUGE", nodes)
        assert [finding.rule for finding in check(files).findings] == [f"objectstack/{rule}"]


def test_other_products_files_past_a_limit_are_skipped(check):
    result = check({"dump.json": "[" * 11 * 2**20, "other/config.yml": "a: " + "[" * 500, "agent.yaml": AGENT})
    assert (result.findings, [file.project_path for file in result.files]) == ([], ["agent.yaml"])


def test_half_a_million_mistakes_fit_in_one_gibibyte(folder):
    cases = "test_cases:\n- &c {turns: [&t {inptu: a, zz: 1}" + ", *t" * 300 + "]}\n" + "- *c\n" * 900
    write_files(folder, {"agent.yaml": AGENT + cases})
    done = run_capped()
    assert done.returncode == 1
    assert done.stdout.startswith("agent.yaml:8:19: error[holodeck/missing-key]")


@pytest.mark.untraced
def test_python_past_its_limit_is_not_parsed(folder):
    code = "".join(f"x{number} = [1, 2, 3]\n" for number in range(400_000))
    write_files(folder, {"crew.py": f"from crewai.project import CrewBase\n@CrewBase\nclass Desk: ...\n{code}"})
    first_line = run_capped().stdout.partition("\n")[0]
    assert first_line.startswith("crew.py:1:1: error[common/invalid-python]")
    assert "limit of 1 MiB" in first_line


@pytest.mark.untraced
def test_findings_of_one_rule_in_one_file_are_capped_aloud(check):
    result = check({"agent.yaml": AGENT + "".join(f"key{number}: 1\n" for number in range(1500))})
    assert (len(result.findings), result.findings[-1].location.line) == (1000, 1006)
    assert result.notices == ["agent.yaml: only the first 1,000 findings of holodeck/unknown-key are listed"]


@pytest.mark.parametrize(
    ("content", "position", "words"),
    [
        (AGENT.replace("briefly", "brièvement").encode("latin-1"), "6:21", "not UTF-8"),
        (AGENT.encode("utf-16"), "1:1", "not UTF-8"),
        (AGENT.encode("utf-16-le"), "1:2", "not UTF-8"),
        (AGENT.encode("utf-32"), "1:1", "not UTF-8"),
        (AGENT.encode() + b"author: a\0b\n", "7:10", "not UTF-8"),
    ],
)
def test_wrong_encoding_is_one_error_that_names_it(cli, content, position, words):
    run = cli("check", files={"agent.yaml": content})
    assert run.status == 1
    assert run.out.startswith(f"agent.yaml:{position}: error[holodeck/syntax]")
    assert words in run.out


@pytest.mark.parametrize(
    ("name", "text", "position", "words"),
    [
        ("agent.yaml", f"```yaml\n{AGENT}```\n", "1:1", "code fence"),
        ("a.toml", f"```toml\n{TOML}```\n", "1:1", "code fence"),
        ("a.agent.json", f'```json\n{JSON}"active": true}}\n```', "1:1", "code fence"),
        ("agent.yaml", AGENT.replace("name: ", "name:\xa0", 1), "1:6", "no-break space"),
        ("a.toml", TOML.replace("version = ", "version =\u202f"), "2:10", "narrow no-break space"),
        ("agent.yaml", AGENT + "<<<<<<< HEAD\nauthor: a\n=======\nauthor: b\n>>>>>>> topic\n", "7:1", "merge conflict"),
        ("a.toml", TOML + "<<<<<<< HEAD\na = 1\n=======\na = 2\n>>>>>>> topic\n", "6:1", "merge conflict"),
        ("agent.yaml", AGENT + "author: Attention\xa0: ici\n", "7:19", "colon"),
        ("a.toml", TOML.replace("\n", "\r"), "1:16", "TOML"),
    ],
)
def test_syntax_error_names_what_pasting_or_merging_left(cli, name, text, position, words):
    first_line = cli("check", files={name: text}).out.partition("\n")[0]
    assert first_line.startswith(f"{name}:{position}: error[")
    assert "/syntax]" in first_line
    assert words in first_line


WHOLE_TYPESCRIPT = TYPESCRIPT.replace("x: ", "label: 'Helper', role: 'Clerk', instructions: 'Be brief.' });\n")
CLEAN = {"agent.yaml": AGENT, "a.toml": TOML, "a.agent.json": JSON + '"active": true}\n', "a.ts": WHOLE_TYPESCRIPT}


@pytest.mark.parametrize(
    ("name", "before", "after", "newline"),
    [
        *((name, f"```{name.rpartition('.')[2]}\n", "```\n", "\n") for name in CLEAN),
        ("a.ts", "````ts title=desk\n", "````", "\r\n"),
        ("agent.yaml", "~~~ yaml\n", "~~~\n", "\r\n"),
        ("a.toml", "```\n", "", "\n"),
    ],
)
def test_code_fence_has_a_safe_fix(cli, folder, name, before, after, newline):
    run = cli("check", files={name: (before + CLEAN[name] + after).replace("\n", newline)})
    assert re.match(rf"{name}:1:1: error\[\w+/syntax] the file is wrapped in a Markdown code fence", run.out)
    assert cli("check", "--fix").status == 0
    assert (folder / name).read_bytes() == CLEAN[name].replace("\n", newline).encode()


def test_only_the_outer_fence_goes_and_no_text_with_it(cli, folder):
    agent = AGENT.replace("Answer briefly.", "|\n    ```\n    code\n    ```")
    with_prose = f"```yaml\n{agent}```\nHope this helps!\n"
    run = cli("check", "--fix", "--unsafe-fixes", files={"a.yaml": f"```yaml\n{agent}", "b.yaml": with_prose})
    assert [(folder / name).read_text() for name in ("a.yaml", "b.yaml")] == [agent, with_prose]
    assert "and the text that follows them" in run.out


def test_typescript_may_hold_bytes_that_are_not_utf8_and_a_fix_keeps_them(lint, cli, folder):
    text = "// café\n" + WHOLE_TYPESCRIPT.replace("label:", "/* “déjà” */ lable:").replace("Clerk", "Employé")
    assert lint({"a.ts": text.encode("cp1252")}) == ["a.ts:3:59 error objectstack/unknown-key"]
    assert cli("check", "--fix", "--unsafe-fixes").status == 0
    assert (folder / "a.ts").read_bytes() == text.replace("lable", "label").encode("cp1252")


@pytest.mark.parametrize(("content", "words"), [(b"", "empty"), (bytes(range(256)), "not UTF-8"), (b"a: b: c", "")])
def test_file_that_shows_no_dialect_says_why_and_fails_once_it_is_claimed(cli, content, words):
    run = cli("check", "agent.yaml", files={"agent.yaml": content})
    assert (run.status, "nothing was checked" in run.out) == (0, True)
    assert words in run.err
    assert "--dialect" in run.err
    claimed = cli("check", "--dialect", "holodeck", "agent.yaml")
    assert (claimed.status, claimed.out.startswith("agent.yaml:1:"), "1 error." in claimed.out) == (1, True, True)


@needs_posix
def test_link_loops_and_pipes_neither_hang_nor_count(cli, folder):
    write_files(folder, {"a/agent.yaml": HOT_AGENT})
    (folder / "a" / "up").symlink_to("..")
    (folder / "loop.yaml").symlink_to("loop.yaml")
    (folder / "dangling.yaml").symlink_to("nowhere")
    for name in ("pipe.yaml", "a/config.yml", ".gitignore"):
        os.mkfifo(folder / name)
    assert "Checked 1 file (1 holodeck): 1 error." in cli("check").out
    for name, words in (
        ("loop.yaml", "symlink loop"),
        ("pipe.yaml", "not a regular file"),
        ("dangling.yaml", "no such"),
    ):
        run = cli("check", name)
        assert (run.status, words in run.err) == (2, True)


@needs_posix
def test_reference_to_a_pipe_or_a_loop_is_a_missing_file(lint, folder):
    os.mkfifo(folder / "pipe.json")
    (folder / "loop.yaml").symlink_to("loop.yaml")
    assert lint({"agent.yaml": AGENT + "response_format: pipe.json\ntest_cases_file: loop.yaml\n"}) == [
        "agent.yaml:7:18 error holodeck/missing-file",
        "agent.yaml:8:18 error holodeck/missing-file",
    ]


@needs_posix
def test_nothing_outside_the_project_is_read_or_quoted(cli, folder):
    write_files(folder.parent, {"private.json": "private words", "private.yaml": HOT_AGENT + "# private words"})
    (folder / "linked.json").symlink_to("../private.json")
    (folder / "linked.yaml").symlink_to("../private.yaml")
    (folder / "config.yml").symlink_to("../private.json")
    references = ("../private.json", "linked.json", folder.parent / "private.json")
    run = cli(
        "check",
        ".",
        "linked.yaml",
        files={f"{n}.yaml": f"{AGENT}response_format: {r}\n" for n, r in enumerate(references)},
    )
    assert (run.status, run.out) == (0, "Checked 3 files (3 holodeck): no findings.\n")
    assert run.err == "deflint: linked.yaml: skipped, because it links out of the project\n"


def test_unreadable_files_and_folders_are_named(cli, monkeypatch):
    # Permissions do not bind root, as which CI often runs.
    for method in ("read", "entries"):

        def refuse(self, path, *rest, call=getattr(Disk, method)):  # noqa: B008
            if "locked" in os.path.basename(path):
                raise PermissionError(errno.EACCES, "Permission denied")
            return call(self, path, *rest)

        monkeypatch.setattr(Disk, method, refuse)
    files = {
        "locked.yaml": AGENT,
        "locked/a.yaml": AGENT,
        "locked.json": "{}",
        "a.yaml": AGENT + "response_format: locked.json",
    }
    run = cli("check", files=files)
    assert run.out.startswith("locked.json:1:1: error[holodeck/syntax] the file cannot be read: Permission denied")
    assert "locked.yaml: skipped, because the file cannot be read: Permission denied" in run.err
    assert "locked: skipped, because the folder cannot be read: Permission denied" in run.err
    named = cli("check", "locked.yaml")
    assert (named.status, "Permission denied" in named.err) == (2, True)


@needs_posix
def test_file_name_that_is_not_utf8_is_reported(folder):
    try:
        write_files(folder, {os.fsdecode(b"caf\xe9.yaml"): HOT_AGENT})
    except OSError:
        pytest.skip("this file system takes only UTF-8 names")
    for name in ("text", "json", "sarif", "github"):
        done = run_process("check", "--format", name)
        assert (done.returncode, done.stderr, "caf" in done.stdout) == (1, "", True)


@needs_posix
def test_closed_pipe_is_quiet_and_keeps_the_exit_code(folder):
    write_files(folder, {"agent.yaml": HOT_AGENT})
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([DEFLINT, "check"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (1, b"")


@needs_posix
def test_ctrl_c_exits_130_without_a_traceback(folder):
    plugin = "import os, time\nos.write(1, b'ready\\n')\ntime.sleep(60)\n"
    write_files(folder, {"slow.py": plugin, "deflint.toml": 'plugins = ["slow"]'})
    with subprocess.Popen(
        [DEFLINT, "check", "--plugins"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert (process.wait(), process.stderr.read().strip()) == (130, b"deflint: interrupted")


LONG = " " * 2**20


@pytest.mark.untraced
@pytest.mark.parametrize(
    ("files", "rule"),
    [
        (app(f"{{type: code, code_language: javascript, code: 'function main() {{}}{LONG}'}}"), "dify/code-main"),
        (app(f"{{type: template-transform, template: '{{{{ 1 }}}}{LONG}', variables: []}}"), "dify/jinja"),
        (flow(f"  last: {{listen: count, do: {{call: expression, expr: '1{LONG}'}}}}\n"), "crewai/expression"),
    ],
    ids=["JavaScript", "Jinja", "CEL"],
)
def test_code_in_a_string_has_the_limit_of_python(check, files, rule):
    assert [f.rule for f in check(files).findings if "limit of 1 MiB" in f.message] == [rule]


def test_a_patch_keeps_its_line_ends_where_the_system_would_change_them(monkeypatch):
    made = []
    monkeypatch.setattr(sys, "stdout", sys.__stdout__)
    monkeypatch.setattr(sys, "stderr", sys.__stderr__)
    monkeypatch.setattr(os, "linesep", "\r\n")  # Python's own text layer reads it, as the one in C does on Windows.
    buffers = SimpleNamespace(BufferedWriter=lambda _: made.append(_pyio.BytesIO()) or made[-1])
    monkeypatch.setattr(streams, "io", SimpleNamespace(TextIOWrapper=_pyio.TextIOWrapper, **vars(buffers)))
    streams.prepare_streams()
    sys.stdout.write("+a\n+b\r\n")
    assert made[0].getvalue() == b"+a\n+b\r\n"
