"""The rules on models, and the list of tools, hold in each dialect's own spelling."""

import pytest

from support import places

pytestmark = pytest.mark.dated

CREWAI = 'from crewai import LLM, Agent\na = Agent(role="a", goal="b", backstory="c", %s)\n'
ADK = "from google.adk.agents import Agent\nfrom google.adk.models.lite_llm import LiteLlm\na = Agent(name='a', %s)\n"
LANGCHAIN = "from langchain.agents import create_agent\nfrom langchain_openai import ChatOpenAI\na = create_agent(%s)\n"
OPENAI = "from agents import Agent, AsyncOpenAI, ModelSettings, OpenAIResponsesModel\na = Agent(name='a', %s)\n"
PYDANTIC = (
    "from pydantic_ai import Agent\nfrom pydantic_ai.models.openai import OpenAIChatModel\n"
    "from pydantic_ai.providers.openai import OpenAIProvider\na = Agent(%s)\n"
)
STRANDS = "from strands import Agent\nfrom strands.models.openai import OpenAIModel\na = Agent(%s)\n"
AGNO = "from agno.agent import Agent\nfrom agno.models.openai import OpenAIChat\na = Agent(%s)\n"
URL, LIMIT = "base_url='https://a.example.com'", "max_tokens=99999"


def found(result, code):
    """Each finding's rule, with the source text that it is on."""
    lines, spans = code.splitlines(), ((finding.rule, finding.location) for finding in result.findings)
    return [(rule, lines[at.line - 1][at.column - 1 : at.end_column - 1]) for rule, at in spans]


@pytest.mark.parametrize(
    ("code", "elsewhere"),
    [
        (CREWAI % f"llm=LLM('gpt-4', {LIMIT}#)", f", {URL}"),
        (ADK % f"model=LiteLlm('gpt-4', {LIMIT}#)", ", api_base='https://a.example.com'"),
        (LANGCHAIN % f"ChatOpenAI(model='gpt-4', {LIMIT}#)", f", {URL}"),
        (OPENAI % f"model=OpenAIResponsesModel('gpt-4', AsyncOpenAI(#)), model_settings=ModelSettings({LIMIT})", URL),
        (PYDANTIC % f"OpenAIChatModel('gpt-4', provider=OpenAIProvider(#)), model_settings=dict({LIMIT})", URL),
        (STRANDS % f"OpenAIModel(client_args=dict(#), model_id='gpt-4', params=dict({LIMIT}))", URL),
        (AGNO % f"model=OpenAIChat(id='gpt-4', {LIMIT}#)", f", {URL}"),
    ],
)
def test_end_and_limit_are_reported_unless_calls_go_elsewhere(code, elsewhere, check):
    select = ["common/retired-model", "common/model-setting"]
    direct = code.replace("#", "")
    assert found(check({"agent.py": direct}, select=select), direct) == [(select[0], "'gpt-4'"), (select[1], "99999")]
    assert places(check({"agent.py": code.replace("#", elsewhere)}, select=select)) == []


@pytest.mark.parametrize(
    ("code", "old", "new"),
    [
        (CREWAI % "llm='#'", "gpt-4o", "gemini/gemini-3.5-flash"),
        (CREWAI % "llm=LLM(model='#')", "openai/gpt-4o", "gemini/gemini-3.5-flash"),
        (ADK % "model=LiteLlm('#')", "openai/gpt-4o", "gemini/gemini-3.5-flash"),
        (LANGCHAIN % "'#'", "openai:gpt-4o", "google_genai:gemini-3.5-flash"),
        (OPENAI % "model='#'", "gpt-4o", "litellm/gemini/gemini-3.5-flash"),
        (PYDANTIC % "'#'", "openai:gpt-4o", "google:gemini-3.5-flash"),
        (AGNO % "model='#'", "openai:gpt-4o", "google:gemini-3.5-flash"),
        (LANGCHAIN % "ChatOpenAI(model='#')", "gpt-4o", "gpt-4o"),
        (OPENAI % "model=OpenAIResponsesModel('#', AsyncOpenAI())", "gpt-4o", "gpt-4o"),
        (PYDANTIC % "OpenAIChatModel('#')", "gpt-4o", "gpt-4o"),
        (STRANDS % "OpenAIModel(model_id='#')", "gpt-4o", "gpt-4o"),
        (AGNO % "model=OpenAIChat(id='#')", "gpt-4o", "gpt-4o"),
    ],
)
def test_provider_is_changed_where_a_text_chooses_it_and_not_where_a_class_does(code, old, new, cli, folder):
    settings = '[policy.replace]\n"openai/gpt-4o" = "google/gemini-3.5-flash"\n'
    run = cli("check", "--fix", files={"deflint.toml": settings, "agent.py": code.replace("#", old)})
    assert (folder / "agent.py").read_text() == code.replace("#", new)
    assert ('write "gemini-3.5-flash", and make "google" the provider' in run.out) == (old == new)


@pytest.mark.parametrize("code", [CREWAI, ADK, LANGCHAIN % "'openai:m', %s", OPENAI, PYDANTIC, STRANDS, AGNO])
def test_refused_tool(code, check):
    code = "def shell(line: str): ...\ndef search(word: str): ...\n" + code % "tools=[search, shell]"
    files = {"deflint.toml": '[policy]\ntools = ["*", "!shell"]\n', "agent.py": code}
    assert found(check(files, select=["policy"]), code) == [("policy/tool", "shell")]


@pytest.mark.parametrize(
    ("code", "requirement", "default"),
    [
        (CREWAI, "crewai==0.193.2", "gpt-4o-mini"),
        (CREWAI, "crewai==1.15.30", "gpt-4.1-mini"),
        (CREWAI, "crewai==1.15.44", None),
        (ADK, "google-adk==1.22.0", "gemini-2.5-flash"),
        (OPENAI, "openai-agents==0.15.0", "gpt-4.1"),
        (OPENAI, "openai-agents", None),
        (AGNO, "agno", None),
        (STRANDS, "strands-agents", None),
    ],
)
def test_agent_without_a_model_gets_its_releases_default(code, requirement, default, check):
    result = check({"requirements.txt": requirement, "agent.py": code % ""}, select=["common/retir"])
    assert [finding.subject for finding in result.findings] == ([default] if default else [])


@pytest.mark.parametrize(("variable", "names"), [("OPENAI_BASE_URL", []), ("ANTHROPIC_BASE_URL", ["gpt-3.5-turbo"])])
def test_client_without_a_name_has_a_default_and_a_config_may_send_it_elsewhere(variable, names, check):
    config = f'{{"dependencies": ["."], "graphs": {{"a": "./a.py:a"}}, "env": {{"{variable}": "http://localhost"}}}}'
    result = check({"langgraph.json": config, "a.py": LANGCHAIN % "ChatOpenAI(temperature=0)"}, select=["common/retir"])
    assert [(one.subject, one.location.line, one.location.column) for one in result.findings] == [
        (name, 3, 18) for name in names
    ]


@pytest.mark.parametrize(
    ("value", "is_safe"), [("'gpt-4o'", False), ("os.getenv('M', 'gpt-4o')", False), ("'openai/gpt-4o'", True)]
)
def test_prefix_on_a_constant_that_had_none_is_unsafe(value, is_safe, check):
    settings = '[policy.replace]\n"openai/gpt-4o" = "google/gemini-3.5-flash"\n'
    code = f"import os\nMODEL = {value}\n{CREWAI % 'llm=MODEL'}"
    (finding,) = check({"deflint.toml": settings, "a.py": code}, select=["policy/model"]).findings
    assert (finding.location.line, finding.repair.safe) == (2, is_safe)
