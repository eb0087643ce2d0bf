"""The keys of agents and tasks, and how Python keywords bear on them."""

import pytest

BUILD = 'Agent(config=self.agents_config["baker"])'


@pytest.mark.parametrize(
    "line",
    [
        *("verbose: 1", "verbose: 'Y'", "max_iter: '5'", "max_iter: 2.0", "max_iter: -1", "max_rpm: null"),
        *("date_format: ''", "llm: any/model", "llm: {model_name: gpt-4o}", "tools:", "tools: []", "memory: true"),
        *("memory: {read_only: true}", "apps: [gmail/send]", "mcps: ['crewai-amp:notion#find', 'https://a.invalid']"),
        *("skills: ['@acme/baking']", "embedder: {provider: ollama}", "crew: null", "callbacks: []"),
    ],
)
def test_agent_line_loads(crew, line):
    assert crew.lint(baker=line) == []


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("verbose: 2", "12 error wrong-type"),
        ("verbose:", "3 error wrong-type"),
        ("max_iter: 2.5", "13 error wrong-type"),
        ("max_rpm: None", "12 error wrong-type"),
        ("llm: {temperature: 1}", "3 error missing-key"),
        ("tool_failure_policy: stop", "24 error invalid-value"),
        ("planning_config: {max_steps: 0}", "32 error invalid-value"),
        ("planning_config: {steps: 3}", "21 warning unknown-key"),
        ("embedder: {provider: google, config: {}}", "24 error invalid-value"),
        ("security_config: null", "20 error wrong-type"),
        ("knowledge_sources: [menu.pdf]", "23 error wrong-type"),
        ("memory: {recency_weight: 2}", "28 error invalid-value"),
        ("embedder: {provider: openai, config: {model_name: 3}}", "53 error wrong-type"),
        ("knowledge: Rye needs more water.", "14 error wrong-type"),
        ("skills: []", "3 error invalid-value"),
        ("skills: [shaping loaves]", "12 error skill-folder"),
        ("apps: [a/b/c]", "10 error invalid-value"),
        ("mcps: ['http://a.invalid']", "10 error invalid-value"),
        ("callbacks: [log]", "15 error invalid-value"),
        ("callbacks: [hooks.log]", "15 warning ineffective-value"),
        ("executor_class: CrewAgentExecutor", "19 error invalid-value"),
        ("id: baker", "7 error invalid-value"),
        ("tools: oven", "10 error wrong-type"),
        ("tools: [{name: oven}]", "11 error wrong-type"),
        ("step_callback: true", "18 error wrong-type"),
        ("model: gpt-4o", "3 warning unknown-key"),
        ("reasoning: true", "3 warning deprecated-key"),
        ("reasoning: often", "14 error wrong-type"),
    ],
)
def test_agent_line_is_reported(crew, line, expected):
    assert crew.lint(baker=line) == [f"agents.yaml:5:{expected}"]


@pytest.mark.parametrize(
    "line",
    [
        *("context:", "context: []", "output_json: false", "markdown: null", "output_file: '/out/{day}.md'"),
        *("guardrails: Keep it short.", "artifact: true", "name: Any words", "start_time: 2025-01-02"),
    ],
)
def test_task_line_loads(crew, line):
    assert crew.lint(bake=line) == []


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("output_json: true", "16 error wrong-type"),
        ("context: [{plan: all}]", "13 error wrong-type"),
        ("context: ''", "12 error wrong-type"),
        ("output: recipes.md", "11 error wrong-type"),
        ("callback: notify", "13 error invalid-value"),
        ("output_file: /../b", "17 error output-path"),
        ("output_file: ~/a.md", "16 error output-path"),
        ("output_file: a&b.md", "17 error output-path"),
        ("output_file: a/{the-day}.md", "18 error output-path"),
        ("output_file: /a.md", "16 warning output-path"),
        ("artifact: {identifier: a, title: A, kind: image}", "3 error missing-key"),
        ("depends_on: [plan]", "3 warning unknown-key"),
        ("response_model: Recipe", "3 warning ineffective-value"),
    ],
)
def test_task_line_is_reported(crew, line, expected):
    assert crew.lint(bake=line) == [f"tasks.yaml:9:{expected}"]


def test_misspelt_required_key_is_one_error(crew):
    assert crew.lint("backstory", "backstroy") == ["agents.yaml:4:3 error missing-key"]


def test_internal_keys_are_never_suggested(crew):
    finding = crew.only(bake="output_variables: [a]")
    assert (finding.help, finding.repair) == ("remove it", None)


def test_hosted_agent_needs_no_keys(crew):
    assert crew.lint("  role: Baker\n", "  from_repository: baker\n") == []


def test_keyword_wins_unless_it_is_none(crew):
    assert crew.lint(BUILD, BUILD[:-1] + ", max_iter=3)", baker="max_iter: many") == []
    assert crew.lint(BUILD, BUILD[:-1] + ", max_iter=None)", baker="max_iter: many") == [
        "agents.yaml:5:13 error wrong-type"
    ]


def test_keyword_does_not_excuse_a_name(crew):
    assert crew.lint(BUILD, BUILD[:-1] + ", tools=[])", baker="tools: [oven]") == [
        "agents.yaml:5:11 error unknown-name"
    ]


@pytest.mark.parametrize(
    "body",
    [
        'return Agent(**self.agents_config["baker"])',
        'def log(step):\n            return step\n        return Agent(config=self.agents_config["baker"])',
        'entry = self.agents_config["baker"]; return Agent(config=entry)',
        'from typing import cast; entries = cast(dict, self.agents_config); return Agent(config=entries["baker"])',
        'return Agent(config=self.agents_config.get("baker"))',
    ],
)
def test_entry_goes_straight_in(crew, body):
    assert crew.lint(f"return {BUILD}", body, "  goal: Bake good bread\n", "") == ["agents.yaml:1:1 error missing-key"]


@pytest.mark.parametrize(
    "body",
    [
        'entry = self.agents_config["baker"]; entry["goal"] = "x"; return Agent(config=entry)',
        'self.agents_config["baker"].update(extra); return Agent(config=self.agents_config["baker"])',
        'return Agent(config={**self.agents_config["baker"], **extra})',
        'return Agent(config=self.agents_config["baker"], **extra)',
        'return OurAgent(config=self.agents_config["baker"])',
        "return Agent(config=self.agents_config[NAME])",
    ],
)
def test_entry_that_code_handles_gives_no_error(crew, body):
    found = crew.lint(f"return {BUILD}", body, "  goal: Bake good bread\n", "", baker="max_iter: many")
    assert found == ["agents.yaml:4:13 warning wrong-type"]


def test_key_that_python_reads_is_known(crew):
    assert crew.lint(BUILD, BUILD[:-1] + ', llm=self.agents_config["baker"]["model"])', baker="model: x") == []


def test_unused_entry_escapes_type_checks(crew):
    assert crew.lint(baker="cache: true\nspare:\n  max_iter: many") == ["agents.yaml:6:1 warning unused-entry"]


def test_fault_in_an_anchor_is_reported_once(crew):
    merged = "  <<: *shared\n  agent: baker\n"
    changes = ("plan:\n", "shared: &shared\n  markdown: 3\nplan:\n", "list.\n  agent: baker\n", f"list.\n{merged}")
    assert crew.lint(*changes, bake="<<: *shared") == ["tasks.yaml:2:13 error wrong-type"]


@pytest.mark.parametrize("line", ["version: 1", "spare:", "spare: [a]"])
def test_every_top_level_value_is_an_entry(crew, line):
    assert crew.lint("baker:\n", f"{line}\nbaker:\n") == ["agents.yaml:1:1 error wrong-type"]


def test_second_document_is_refused(crew):
    assert crew.lint("four.\n", "four.\n---\n") == ["agents.yaml:5:1 error syntax"]
