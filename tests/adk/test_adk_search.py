"""Search tools, by the agent's own or inherited model."""

import pytest

ROOT = "shop/root_agent.yaml"
LEAF = {"shop/b.yaml": "name: b\ninstruction: Help.\n", "shop/own.py": "def price(): ...\n\n\nhelper = make()\n"}
DELEGATES = "sub_agents: [{config_path: b.yaml}]\n"


def agent(tools, rest="", model="gemini-2.5-flash", name="a"):
    listed = ", ".join(f"{{name: {tool}}}" for tool in tools.split(";"))
    return f"name: {name}\ninstruction: Help.\ntools: [{listed}]\n{rest}" + f"model: {model}\n" * bool(model)


@pytest.mark.parametrize(
    ("text", "level"),
    [
        (agent("google_search", DELEGATES), "error"),
        (agent("enterprise_web_search", DELEGATES, "models/gemini-1.5-pro"), "error"),
        (agent("VertexAiSearchTool, args: {data_store_id: a}", DELEGATES), "error"),
        (agent("VertexAiSearchTool, args: {data_store_id: a, bypass_multi_tools_limit: true}", DELEGATES), None),
        (agent("google_search", "sub_agents: [{code: shop.own.helper}]\n"), "warning"),
        (agent("url_context", DELEGATES), None),
        *((agent("google_search", DELEGATES, model), None) for model in ("gemini-3-pro", "gemini-flash-latest", "")),
        (agent("google_search;shop.own.price"), "warning"),
        (agent("google_search;exit_loop"), "warning"),
        (agent("google_search;url_context;preload_memory;shop.own.helper"), None),
        (agent("google_search", model="openai/gpt-4o"), "warning"),
        (agent("url_context", model="claude-sonnet-4"), "warning"),
        *((agent("google_search", model=model), None) for model in ("gemeni-2.5-flash", "${MODEL}")),
    ],
)
def test_own_model(lint, text, level):
    found = [finding for finding in lint({**LEAF, ROOT: text}) if "search-tool" in finding]
    assert found == [f"{ROOT}:3:16 {level} adk/search-tool"] * bool(level)


@pytest.mark.parametrize(
    ("middle", "is_inherited"),
    [
        ("agent_class: SequentialAgent\nsub_agents: [{config_path: c.yaml}]", True),
        ("instruction: Help.\nsub_agents: [{config_path: c.yaml}]", True),
        ("instruction: Help.\nmodel: gemini-3-pro\nsub_agents: [{config_path: c.yaml}]", False),
        ("instruction: Help.\nmodel_code: {name: shop.own.helper}\nsub_agents: [{config_path: c.yaml}]", False),
        ("instruction: Help.\ntools: [{name: AgentTool, args: {agent: {config_path: c.yaml}}}]", False),
    ],
)
def test_inherited_model_is_reported_for_the_file_that_sets_it_too(lint, middle, is_inherited):
    files = {
        ROOT: "name: a\ninstruction: Help.\nmodel: gemini-2.5-flash\nsub_agents: [{config_path: m.yaml}]\n",
        "shop/m.yaml": f"name: m\n{middle}\n",
        "shop/c.yaml": agent("google_search", DELEGATES, "", "c"),
    }
    found = [finding for finding in lint({**LEAF, **files}, ROOT) if "search-tool" in finding]
    assert found == ["shop/c.yaml:3:16 error adk/search-tool"] * is_inherited
