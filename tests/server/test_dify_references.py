"""A Dify app in an editor. Lines count from 0."""

import pytest

from deflint_rules.dify.rules.examples import IF_ELSE, LLM, TEMPLATE, app, edge, node

pytestmark = pytest.mark.asyncio

SECRET = "hedgerow-7-quince"
FILES = app(
    IF_ELSE,
    nodes=node("'1760'", f"{TEMPLATE}\ntitle: Heading") + node("ask", LLM.replace("start.topic", "1760.output")),
    edges=edge("start", "step") + edge("step", "'1760'", "given") + edge("'1760'", "ask") + edge("ask", "end"),
    workflow=f"environment_variables: [{{name: BANK, value_type: secret, value: {SECRET}}}]\n",
)
GLOBALS = "sys env conversation"
# The cursor, the line that it leads to, a piece of its hover, and the names that are offered.
WRITTEN = [
    ("target: '17|60'", 23, 'node "Heading" (1760)', "start end 1760 ask"),
    ("source: a|sk", 29, "type: llm", "start step 1760 ask"),
    ("sourceHandle: gi|ven", 15, "case_id: given", "given false"),
    ("value_selector: [st|art", 8, "type: start", f"start step {GLOBALS}"),
    ("value_selector: [start, to|pic", 10, "variable: topic", "topic"),
    ("{{#17|60", 23, "title: Heading", f"start step 1760 {GLOBALS}"),
    ("1760.out|put", 24, "template-transform", "output"),
    ("{{ to|pic", 26, "value_selector: [start, topic]", "topic"),
]
TYPED = [
    ("{{#|", f"start step 1760 {GLOBALS}"),
    ("{{#st|#}}", f"start step 1760 {GLOBALS}"),
    ("{{#start.|", "topic"),
    ("{{#env.B|", "BANK"),
    ("{{#gone.|", ""),
]


async def offered(editor, cursor):
    return " ".join(item.label for item in (await editor.ask("completion", "app.yml", cursor)).items)


async def test_names_are_followed_described_and_completed(start):
    editor = await start(FILES)
    editor.open("app.yml")
    for cursor, line, described, names in WRITTEN:
        assert [at.range.start.line for at in await editor.ask("definition", "app.yml", cursor)] == [line], cursor
        assert described in (await editor.ask("hover", "app.yml", cursor)).contents.value
        assert await offered(editor, cursor) == names
    for cursor, names in TYPED:
        editor.type("app.yml", FILES["app.yml"].replace("{{#1760.output#}}.", cursor.replace("|", "")))
        assert await offered(editor, cursor) == names, cursor

    editor.type("app.yml", FILES["app.yml"].replace("1760.output", "env.BANK"))
    shown = (await editor.ask("hover", "app.yml", "env.BA|NK")).contents.value
    assert ("name: BANK" in shown, SECRET in shown) == (True, False)
