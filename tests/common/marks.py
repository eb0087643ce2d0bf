"""Small definitions in which `«rule»` marks where each finding of a common rule is to be."""

import json
import re

from support import AGENT

MARK = re.compile("«([a-z/-]+)»")
CAXTON = 'name = "desk"\nversion = "1.0.0"\ncapabilities = ["help"]\ntools = ["http_client"]\nsystem_prompt = "Help."\n'


def unmarked(files):
    """The files without their marks, and the findings that the marks stand for."""
    clean, expected = {}, []
    for name, text in sorted(files.items()):
        while mark := MARK.search(text):
            before, rule = (
                text[: mark.start()].removeprefix("\ufeff"),
                mark[1] if "/" in mark[1] else f"common/{mark[1]}",
            )
            line, column = before.count("\n") + 1, len(before) - before.rfind("\n")
            expected.append(f"{name}:{line}:{column} {rule}")
            text = text[: mark.start()] + text[mark.end() :]
        clean[name] = text
    return clean, expected


def block(text, indent=2):
    return "|\n" + "".join(f"{' ' * indent}{line}\n" for line in text.split("\n"))


def holodeck(rest="", *, model="provider: openai, name: gpt-4x"):
    return {"agent.yaml": f"name: helper\nmodel: {{{model}}}\ninstructions:\n  inline: Help.\n{rest}"}


def prompt_file(text, name="prompt.md"):
    return {"agent.yaml": AGENT.replace("inline: Answer briefly.", f"file: {name}"), name: text}


def server(keys):
    return holodeck(f"tools:\n  - {{name: diary, type: mcp, description: Diary., {keys}}}\n")


def caxton(rest):
    return {"agent.toml": CAXTON + rest + "\n"}


def template(text):
    return caxton(f"user_prompt_template = '''\n{text}'''\n[parameters]\nbreed = 'any'\nitems = 'all'\nday = 'one'")


def adk(instruction="Help.", rest="", model="gemini-2.5-flash"):
    return {"desk/root_agent.yaml": f"name: desk\nmodel: {model}\ninstruction: {instruction.rstrip()}\n{rest}"}


def crew(rest="", *, goal="Bake", task="A list.\n  agent: baker", members="", keywords=""):
    return {
        "crew.py": "from crewai import Agent, Crew, Task\nfrom crewai.project import CrewBase, agent, crew, llm, task\n"
        f"@CrewBase\nclass Bakery:\n{members}"
        f"  @agent\n  def baker(self): return Agent(config=self.agents_config['baker']{keywords})\n"
        "  @task\n  def plan(self): return Task(config=self.tasks_config['plan'])\n"
        "  @crew\n  def crew(self): return Crew(agents=self.agents, tasks=self.tasks)\n"
        "Bakery().crew().kickoff(inputs={'flour': 'rye', 'oven': 'old'})\n",
        "config/agents.yaml": f"baker:\n  role: Baker\n  backstory: You rise early.\n  goal: {goal.rstrip()}\n{rest}",
        "config/tasks.yaml": f"plan:\n  description: Plan {{flour}} {{oven}}.\n  expected_output: {task}\n",
    }


def langgraph(**keys):
    config = {"dependencies": ["."], "graphs": {"agent": "./agent.py:graph"}, **keys}
    text = re.sub(r'"(«[^»]*»)', r'\1"', json.dumps(config, ensure_ascii=False))
    return {"langgraph.json": text, "agent.py": "from somewhere import graph\n", "requirements.txt": "langgraph\n"}
