"""The common rules point at the very characters inside a Python string, and their fixes keep its form."""

import pytest

from deflint.config.catalog import Catalog
from deflint_rules.common.python.parts import prompt_parts

RULES = [Catalog().find(f"common/{name}") for name in ("template-balance", "placeholder-balance", "hidden-characters")]
HEAD = "from textwrap import dedent\nfrom inspect import cleandoc\nimport os\nWHO = 'Ann'\nday = os.getenv('DAY')\n"
FORMS = {
    "plain": '"Hi\\n\\té @ now"',
    "raw": "r'Hi \\d @ now'",
    "triple": '"""\\\nHi "you"\n  é @ now\n"""',
    "joined": '("Hi "  # <<name> {name\n  \'é \' r"@"\n " now")',
    "added": '"Hi " + WHO + ", @ now"',
    "dedent": 'dedent("""\n    Hi\n      é @ now\n""").strip()',
    "cleandoc": 'cleandoc("""Hi\n    @ now""")',
    "listed": '"\\n".join(["Hi", "é @ now"])',
    "beside an f-string": '(f"Hi {day} " "é @ now")',
    "f-string": 'f"Hi {WHO}, {day!r:>9} é & now"',
    "f-string of several lines": 'dedent(f"""\n    Hi {day}\n    é & now""")',
    "raw f-string": 'rf"Hi \\d {day} & now"',
    "format": '"Hi {who} é & now".format(who=WHO)',
    "format, partly unknown": '"Hi {} é & now".format(day)',
    "argument of format": '"Hi {}".format("é @ now")',
    "escapes": 'f"\\N{BULLET} \\x41\\101 \\"{day}\\" a\\\nb & now"',
    "newer f-string": 'f"Hi {os.environ["A"]} { {1: "}"}[1]} & now"',
    "beside a whole one": '"{0} {{name}} <<name>>".format("é @ now")',
    "percent": '"Hi %s é @ now" % WHO',
}
"""`@` stands for a text, and `&` for the same with its braces doubled."""


def spelt(form, text):
    return form.replace("@", text).replace("&", text.replace("{", "{{").replace("}", "}}"))


def problems_in(made, expression):
    node = made(f"{HEAD}Agent(x={expression})").node["x"]
    return [found for part in prompt_parts(node, placeholders="{x}") for rule in RULES for found in rule.check(part)]


@pytest.mark.parametrize(("fault", "mended"), [("<<name>", "<<name>>"), ("{name", "{name}"), ("\u202e", "")])
@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_place_and_fix(made, form, fault, mended):
    [problem] = problems_in(made, spelt(form, fault))
    text = problem.at.document.text
    assert text[: problem.at.start].endswith("Agent(x=" + form.replace("&", "@").partition("@")[0])
    assert problem.at.text == spelt("&" if "&" in form else "@", fault)
    [edit] = problem.fix.edits
    assert f"{text[: edit.place.start]}{edit.text}{text[edit.place.end :]}".endswith(f"x={spelt(form, mended)})\n")


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_a_sound_text_is_clean(made, form):
    assert problems_in(made, spelt(form, "{name} {a: {b}}")) == []


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_fix_of_an_agent_on_disk(cli, folder, form, newline):
    def agent(text):
        call = f"root_agent = LlmAgent(name='desk', model='gemini-3.5-flash', instruction={spelt(form, text)})"
        return f"\ufefffrom google.adk.agents import LlmAgent\n{HEAD}{call}\n".replace("\n", newline)

    select = ",".join(rule.id for rule in RULES)
    cli("check", "--fix", "--unsafe-fixes", "--select", select, files={"desk/agent.py": agent("<<who>\u202e {topic")})
    assert (folder / "desk/agent.py").read_bytes().decode() == agent("<<who>> {topic}")


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_a_prompt_from_another_module_is_reported_there(lint, form):
    key = "sk-" + "q7Wm2Xk9Tb4Zr8Lc5Vn3Hd6F"
    prompts = f"{HEAD}TEXT = {spelt(form, f'<<who> {key}')}\n"
    agent = "from google.adk.agents import LlmAgent\nfrom .prompts import TEXT\n"
    agent += "root_agent = LlmAgent(name='desk', model='gemini-3.5-flash', instruction=TEXT)\n"
    found = lint({"desk/agent.py": agent, "desk/prompts.py": prompts}, select=["common/"])
    lines = prompts.partition("<<who>")[0].split("\n")
    assert found == [
        f"desk/prompts.py:{len(lines)}:{len(lines[-1]) + 1} warning common/template-balance",
        f"desk/prompts.py:{len(lines)}:{len(lines[-1]) + 8} error common/credential",
    ]


def test_the_last_fault_in_a_module_of_constants_is_fixed_too(cli, folder):
    agent = "from google.adk.agents import LlmAgent\nfrom .prompts import TEXT\n"
    agent += "root_agent = LlmAgent(name='desk', model='gemini-3.5-flash', instruction=TEXT)\n"
    cli("check", "--fix", "--unsafe-fixes", files={"desk/agent.py": agent, "desk/prompts.py": "TEXT = 'Hi <<who>'\n"})
    assert (folder / "desk/prompts.py").read_text() == "TEXT = 'Hi <<who>>'\n"
