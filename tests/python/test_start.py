"""What stops a module before its framework sees an argument."""

import pytest

HEAD = "from agents import Agent\n"
SHOP = "class Shop:\n    def prompt(self):\n        return 'Sell.'\n"
READ = "from pathlib import Path\ntext = (Path(__file__).parent / '%s').read_text()\n"
SCRIPT = '# /// script\n# dependencies = [\n#   "openai-agents==%s",\n# ]\n# ///\n'


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        (SHOP + "Agent('a', instructions=Shop().promt())", ["5:32 error common/undefined-name"]),
        (SHOP + "Shop.promt = str\nAgent('a', instructions=Shop().promt())", []),
        (SHOP + "from kit import Base\nclass B(Shop, Base): ...\nAgent('a', instructions=B().promt())", []),
        ("@wired\n" + SHOP + "Agent('a', instructions=Shop().prompts)", []),
        ("TEXTS = {'seller': 'Sell.'}\nAgent('a', instructions=TEXTS['seler'])", ["3:31 error common/undefined-name"]),
        ("TEXTS = {'seller': 'Sell.', **more()}\nAgent('a', instructions=TEXTS['seler'])", []),
        ('Agent("a", instructions=f"Sell {", ".join(input())}.")', []),
        ("for one in ({'name': 'a'}, {'nme': 'b'}):\n    Agent(**one)", ["2:29 error openai-agents/unknown-key"]),
        ("[Agent(**one) for one in ({'name': 'a'}, {})]", ["2:2 error openai-agents/missing-key"]),
        ("[Agent(**one) for one in ({'name': 'a'}, {}) if one]", []),
        ("for one in ({'name': 'a'}, {}):\n    one.setdefault('name', 'b')\n    Agent(**one)", []),
        ("for one in ({'name': 'a'}, {}):\n    Agent(**one)\n    break", []),
        ("for one in ({'name': 'a'}, {}):\n    if not one:\n        continue\n    Agent(**one)", []),
        (READ % "p.md" + "Agent('a', instructions=text)", ["4:25 error common/missing-text-file"]),
        (READ % "main.py" + "Agent('a', instructions=text)", []),
        (READ % "../p.md" + "Agent('a', instructions=text)", []),
        (READ % "p.md" + "Path('p.md').write_text('Sell.')\nAgent('a', instructions=text)", []),
        ("Agent('a', instructions=1 if input() else 2)", ["2:25 error openai-agents/wrong-type"]),
        ("Agent('a', instructions=1 if input() else 'Sell.')", []),
        ("import contextlib\nwith contextlib.suppress(ImportError):\n    from .local import KEY", []),
        (SCRIPT % "0.0.6" + "Agent('a', mcp_servers=[])", ["7:12 error openai-agents/unknown-key"]),
        (SCRIPT % "0.0.7" + "Agent('a', mcp_servers=[])", []),
    ],
)
def test_module(code, expected, lint):
    assert lint({"main.py": HEAD + code}) == [f"main.py:{each}" for each in expected]


@pytest.mark.parametrize(
    ("billing", "expected"),
    [
        ("from triage import triage\nbilling = Agent('b')\n", ["billing.py:2:20 error common/missing-import"]),
        ("billing = Agent('b')\nfrom triage import triage\n", []),
    ],
)
def test_modules_that_import_each_other(billing, expected, lint):
    triage = "from billing import billing\ntriage = Agent('t', handoffs=[billing])\n"
    assert lint({"billing.py": HEAD + billing, "triage.py": HEAD + triage}) == expected
