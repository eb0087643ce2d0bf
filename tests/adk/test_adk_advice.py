"""Advice that can be followed, and releases that deflint does not know."""

import pytest

ROOT = "shop/root_agent.yaml"
LLM = "name: clerk\ninstruction: Help.\n"
STDIO = LLM + "tools: [{name: McpToolset, args: {stdio_server_params: {command: ./serve}}}]\n"


@pytest.mark.parametrize(("word", "name"), [("sequential", "SequentialAgent"), ("parallel", "ParallelAgent")])
def test_a_type_leads_to_agent_class(check, cli, folder, word, name):
    (finding,) = check({ROOT: f"name: flow\ntype: {word}\nsub_agents: []\n"}).findings
    assert (finding.location.line, finding.help) == (2, f'write "agent_class: {name}"')
    assert cli("check", "--fix", "--unsafe-fixes").status == 0
    assert (folder / ROOT).read_text() == f"name: flow\nagent_class: {name}\nsub_agents: []\n"


def test_a_models_settings_lead_to_generate_content_config(check):
    (finding,) = check({ROOT: LLM + "model: {name: gemini-3.5-flash, temperature: 0}\n"}).findings
    assert finding.help == 'write "model: gemini-3.5-flash", and put "temperature" under "generate_content_config"'


@pytest.mark.parametrize(
    ("name", "text", "is_allowed"),
    [
        ("shop/.env.example", "{}=1\n", True),
        ("Dockerfile", "ENV {} 1\n", True),
        ("compose.yaml", 'services: {{a: {{environment: {{{}: "1"}}}}}}\n', True),
        ("Dockerfile", "ENV {}=0\n", False),
    ],
)
def test_setting_the_variable_ends_the_warning_about_a_stdio_server(lint, name, text, is_allowed):
    found = lint({ROOT: STDIO, name: text.format("ADK_ALLOW_CONFIG_STDIO_MCP_SERVERS")})
    assert found == ([] if is_allowed else [f"{ROOT}:3:35 warning adk/stdio-server"])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (ROOT, LLM + "generate_content_config: {system_instruction: Hi.}"),
        (ROOT, LLM + "model: [gemini-3.5-flash]"),
        (ROOT, "name: shop-clerk\ninstruction: Help."),
        *(
            ("shop/agent.py", f"from google.adk import Agent\nroot_agent = Agent(name='a', {keyword})")
            for keyword in ("memory=True", "model=['gemini-3.5-flash']", "include_contents='recent'", "tools=['web']")
        ),
    ],
)
def test_a_newer_release_is_never_blocked(lint, name, text):
    for version, level in (("2.17.1", "error"), ("2.30.0", "warning")):
        found = lint({name: text + "\n", "requirements.txt": f"google-adk=={version}\n"})
        assert [each.split()[1] for each in found] == [level]


@pytest.mark.parametrize(
    ("code", "help"),
    [
        ("Agent(name='a', include_contents=False)", 'write "none" or "default"'),
        ("Agent(name='a', tools=None)", "leave the keyword out"),
        ("Agent(name='a', tools=[own])", "name what is in the module, as in own.now"),
        ("Agent(name='a', sub_agents=[own])", "name what is in the module, as in own.clerk"),
        ("Agent(name='a', sub_agents=[AgentTool(own.clerk)])", 'give the agent itself, or move this to "tools"'),
        ("Agent(name='a', tools=[now()])", "remove the parentheses, so that the model calls it: now"),
        ("class Own(Agent): ...\nOwn(name='a', size=1)", 'declare it as a field of "Own", as in size: object = None'),
    ],
)
def test_help_in_python(check, code, help):
    imports = "from google.adk import Agent\nfrom google.adk.tools import AgentTool\n"
    own = f"{imports}def now(): return 'noon'\nclerk = Agent(name='clerk')\n"
    files = {"shop/agent.py": f"{imports}from . import own\nfrom .own import now\n{code}\n", "shop/own.py": own}
    assert [(each.location.project_path, each.help) for each in check(files).findings] == [("shop/agent.py", help)]


def test_a_root_file_that_is_called_agent(lint):
    assert lint({"shop/agent.yaml": LLM}) == []
    assert lint({"README.md": "adk web\n"}) == ["shop/agent.yaml:1:1 warning adk/unreferenced-file"]


def test_a_range_says_nothing_about_a_package_that_uv_takes_from_git(lint):
    project = '[project]\ndependencies = ["google-adk==1.2.1"]\n'
    files = {"shop/agent.py": "from google.adk.tools import url_context\n", "pyproject.toml": project}
    assert lint(files) == ["shop/agent.py:1:30 error common/not-in-release"]
    assert lint({"pyproject.toml": project + '[tool.uv.sources]\ngoogle-adk = {git = "https://a.invalid"}\n'}) == []


def test_target_says_what_an_upgrade_breaks(cli):
    code = "from google.adk import Agent\nroot_agent = Agent(name='a', examples=[])\n"
    assert cli("check", files={"shop/agent.py": code, "requirements.txt": "google-adk==1.2.1\n"}).status == 0
    result = cli("check", "--target", "adk=2.17")
    assert result.status == 1
    assert "shop/agent.py:2:30" in result.out
    assert "the target is google-adk" in result.out
