"""Models' names and providers."""

import pytest

from common.marks import adk, caxton, crew, holodeck, server, unmarked

I, P, Q = "«model-id»", "«model-provider»", "«curly-quotes»"  # noqa: E741


def llm(value, **fields):
    return crew(f"  llm: {value}\n", **fields)


@pytest.mark.parametrize(
    ("files", "meant"),
    [
        (llm(f"{I}opnai/gpt-4o"), "openai/gpt-4o"),
        (llm(f"{I}antrhopic/claude-3"), "anthropic/claude-3"),
        (llm(f"{I}grok/llama-3"), "groq/llama-3"),
        (llm(f"{I}grok/grok-4"), "xai/grok-4"),
        (llm(f"{I}openai/GPT-4O"), "openai/gpt-4o"),
        (llm(f"{I}openai /gpt-4o"), "openai/gpt-4o"),
        (llm(f"{I}gtp-4o"), "gpt-4o"),
        (llm(f"{I}gpt-40-mini"), "gpt-4o-mini"),
        (llm(f"{I}gpt-4o,"), "gpt-4o"),
        (llm(f"{I}gpt\u20114o mini"), "gpt-4o-mini"),
        (llm(f'{I}"gpt-4o\\n"'), "gpt-4o"),
        (llm(f"{I}cluade-3"), "claude-3"),
        (llm(f"{I}gemini_2.5-pro"), "gemini-2.5-pro"),
        (adk(model=f"{I}google/gemini-2.5-pro"), "gemini-2.5-pro"),
        (adk(model=f"{I}claude/claude-3"), "anthropic/claude-3"),
        (adk(model=f"{I}OpenAI/gpt-4o"), "openai/gpt-4o"),
        (adk(model="«adk/model-name»Gemini-2.5-pro"), "gemini-2.5-pro"),
        (caxton(f'[llm]\nprovider = "anthropic"\nmodel = {I}"claude3-opus"'), "claude-3-opus"),
        (adk(model=f"{I}opnai:gpt-4o"), "openai:gpt-4o"),
    ],
)
def test_a_misspelt_model_is_told_what_to_write(holds, check, files, meant):
    holds(files)
    assert check({}).findings[0].help == f'did you mean "{meant}"?'


@pytest.mark.parametrize(
    "files",
    [
        *map(llm, ("gpt4all-j", "gemma-3", "claude", "o3", "llama:7b", "azure/GPT4o", "aws/x", "openai/claude-3")),
        llm("{model: GPT4o, base_url: 'https://gateway.invalid'}"),
        llm("gpt4o", members="  @llm\n  def gpt4o(self): ...\n"),
        llm("opnai/gpt-4o", keywords=", llm='gpt-4o'"),
        {name: text for name, text in llm("gpt4o").items() if name != "crew.py"},
        {name: text for name, text in llm(f"{I}opnai/gpt-4o").items() if name != "crew.py"},
        adk(model="openai:gpt-4o"),
        holodeck(model="provider: ollama, name: GPT4o"),
        holodeck(model="provider: anthropic, name: gpt-4o, auth_provider: bedrock"),
        holodeck(model="provider: '${WHO}', name: gpt4o"),
        holodeck(model="provider: openai, name: gemma-3"),
        holodeck(model="provider: anthropic, name: gpt-oss-20b"),
        holodeck(model=f"provider: anthropic, name: {P}o3"),
        llm(f"{P}gemini/claude-3"),
        llm(f"{{provider: openai, model: {P}gemini-2.5-pro}}"),
        llm(f"{Q}“gpt-4o”"),
        server(f"command: node, args: [{Q}“a.js”], env: {{TOKEN: {Q}'“${{TOKEN}}”'}}"),
        adk("“Be kind.”"),
    ],
)
def test_only_what_is_marked_is_reported(holds, files):
    holds(files)


@pytest.mark.parametrize(("written", "mended"), [("“gpt-4o”", '"gpt-4o"'), ("'“gpt-4o”'", "'gpt-4o'")])
def test_straightening_quotes_is_safe(fixed, written, mended):
    assert fixed(llm(written)).endswith(f"llm: {mended}\n")


def test_escaped_quotes_have_no_fix(check):
    (finding,) = check(unmarked(llm(r'"\u201cgpt-4o\u201d"'))[0]).findings
    assert (finding.rule, finding.repair) == ("common/curly-quotes", None)
