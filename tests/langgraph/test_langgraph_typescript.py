"""The wiring and the models of a TypeScript graph that a config names."""

import json

import pytest

from langgraph.projects import brief, typescript

HEAD = """\
import { END, START, StateGraph } from "@langchain/langgraph";
import { toolsCondition } from "@langchain/langgraph/prebuilt";
const g = new StateGraph(S).addNode("a", run).addEdge(START, "a");
"""
TAIL = "\nexport const graph = g.compile();\n"


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ('g.addEdge("a", "x");', "4:16 error unknown-node"),
        ('const X = "x" as const;\ng.addConditionalEdges("a", r, [X, END]);', "4:11 error unknown-node"),
        ('if (on) g.addEdge("a", "x");', "4:24 warning unknown-node"),
        ('g.addConditionalEdges("a", toolsCondition);', "4:28 warning unknown-node"),
        ('g.compile({ interruptBefore: ["x"] });', "4:31 error unknown-node"),
        ('g.addNode("a", run);', "4:11 error node-name"),
        ('g.addNode("b", run).setFinishPoint("b");', "4:11 error unreachable-node"),
        (
            'function r(s) { return s ? "x" : END; }\ng.addConditionalEdges("a", r, { [END]: END });',
            "4:28 warning unmapped-answer",
        ),
        ('g.addConditionalEdges("a", () => "x", { y: END });', "4:34 error unmapped-answer"),
        ('new StateGraph(S).addNode("a", run).compile();', "4:5 error no-entry"),
        (
            'function make() { return new StateGraph(S).setEntryPoint("x").compile(); }\nmake();',
            "4:58 error unknown-node",
        ),
        ('function make() { return new StateGraph(S).setEntryPoint("x").compile(); }', "4:58 warning unknown-node"),
        ('g.addNode("b", run).addConditionalEdges("a", pick);', None),
        ('g.addNode("b", run).addNode("c", run, { ends: ["b"] }).addEdge(["a"], "c");', None),
        ('const more = ["a"];\nmore.push("b");\ng.addNode("b", run).addConditionalEdges("a", r, more);', None),
        ('for (const n of names) g.addNode(n, run);\ng.addEdge("a", "x");', None),
        ('fill(g);\ng.addEdge("a", "x");', None),
        ('g.addSequence(steps).addEdge("a", "x");', None),
        ('new StateGraph(S).addEdge("x", "y");', None),
    ],
)
def test_wiring(code, expected, check):
    assert brief(check(typescript(code=HEAD + code + TAIL))) == ([expected] if expected else [])


def test_naming_an_imported_module_reports_its_graph(check):
    files = typescript(code='import { graph as g } from "./b.js";\nexport const graph = g.withConfig({});')
    assert brief(check({**files, "b.ts": f'{HEAD}g.addEdge("a", "x");{TAIL}'}, "b.ts")) == ["4:16 error unknown-node"]


def test_models_and_wiring_are_listed(cli):
    models = """\
import { ChatOpenAI } from "@langchain/openai";
import { createAgent, initChatModel } from "langchain";
new ChatOpenAI({ model: process.env.MODEL ?? "gpt-6-luna", configuration: { baseURL: "https://a.invalid" } });
await initChatModel("llama3", { modelProvider: "ollama" });
createAgent({ model: "anthropic:claude-haiku-4-5" });
createAgent({ model });
"""
    files = typescript(code=f'import "./models";\n{HEAD}{TAIL}', files={"models.ts": models})
    (agent,) = json.loads(cli("agents", "--format", "json", files=files).out)["agents"]
    assert agent["other_models"] == ["openai/gpt-6-luna", "ollama/llama3", "anthropic/claude-haiku-4-5"]
    assert agent["model_hosts"] == ["a.invalid"]
    assert "START" in cli("agents", "--format", "mermaid").out
