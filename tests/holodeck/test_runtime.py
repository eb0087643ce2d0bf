"""What HoloDeck 0.7 refuses in one agent file, and what it takes."""

import pytest

from holodeck.marked import CLAUDE, model, tool
from support import AGENT


def each(*texts):
    return pytest.mark.parametrize("text", texts, ids=range(len(texts)))


@each(
    model("temperature: ${T}, max_tokens: ${N}", "${PROVIDER}"),
    model('temperature: " 0.7 ", top_p: 1e-1, max_tokens: "1_000"'),
    model("max_tokens: 100.0, api_version: 2024-10-21-preview"),
    model("max_tokens: 1:30"),
    model("max_tokens: «wrong-type»1e3"),
    model("max_tokens: «wrong-type»100.5"),
    model('temperature: «wrong-type»"0,7"'),
    model('temperature: «invalid-value»"2.5"'),
    model("api_version: «wrong-type»2024-10-21"),
    model("api_version: «syntax»2024-13-45"),
    AGENT + "execution: {verbose: y, quiet: 0, cache_enabled: 'OFF'}\n",
    AGENT + "execution: {verbose: «wrong-type»2}\n",
    AGENT + "openai: {disable_default_hooks: yes, disable_subprocess_env_scrub: «wrong-type»'true'}\n",
    AGENT + "author: «wrong-type»no\n",
    "%YAML 1.2\n---\n" + AGENT + "author: «wrong-type»off\n...\n",
    AGENT + "«syntax»---\n",
    AGENT + "author: «syntax»!env WHO\n",
    AGENT + "author: &a x\ndescription: «syntax»&a y\n",
    AGENT + "«unknown-key»x-defaults: &shared {}\n",
    AGENT + "«warning duplicate-key»name: again\n",
)
def test_parsing_and_coercion(expect, text):
    expect(text)


@each(
    AGENT.replace("helper", '«invalid-value»" "'),
    AGENT.replace("model", "«unknown-key»modle"),
    AGENT.replace("name: helper\nmodel", "«missing-key»model"),
    AGENT.replace("\n  inline: ", " «wrong-type»"),
    AGENT.replace("  inline", "  «exclusive-keys»file: docs.md\n  inline"),
    AGENT.replace("instructions:\n  inline: Answer briefly.", "«exclusive-keys»instructions: {file: null}"),
    AGENT + "description:\ntools:\nresponse_format:\nclaude:\n",
    AGENT + "«unknown-key»inherit_global: true\n",
    AGENT + "«unknown-key»temperature: 1\n",
    model("top_p: «invalid-value»1.1, max_tokens: «invalid-value»0"),
    model("", "«provider»custom"),
    model("", "«provider»OpenAI"),
    model("", "azure_openai").replace("model", "«missing-key»model"),
    model('endpoint: «invalid-value»""', "azure_openai"),
    model("«unknown-key»base_url: u", "azure_openai"),
)
def test_agent_and_model(expect, text):
    expect(text)


@each(
    tool("«invalid-value»plugin", ""),
    tool("«invalid-value»skill", "path: skills"),
    tool("mcp", "command: npx").replace("name: t", "name: «tool-name»a-b"),
    tool("mcp", "command: npx").replace("type", "«missing-key»tpye"),
    tool("mcp", "command: npx") + "  - {name: «duplicate-tool»t, description: d, type: vectorstore, source: .}\n",
    tool("mcp", "command: «invalid-value»python"),
    tool("mcp", "command: npx, args: [«wrong-type»8080], env: {DEBUG: «wrong-type»true}"),
    tool("mcp", "«unknown-key»server: files"),
    tool("mcp", "url: 'https://a.invalid'").replace("- {", "- «missing-key»{"),
    tool("mcp", "transport: sse").replace("- {", "- «missing-key»{"),
    tool("mcp", "transport: http, url: «invalid-value»'http://a.invalid'"),
    tool("mcp", "transport: http, url: 'http://[::1]:80', command: npx"),
    tool("vectorstore", "source: 'S3://bucket/docs', database: {provider: faiss, dimensions: 3}"),
    tool("vectorstore", "source: «invalid-value»'gs://bucket'"),
    tool("vectorstore", "source: docs.md, top_k: «invalid-value»101"),
    tool("vectorstore", "source: docs.md, database: {provider: «provider»redis}"),
    tool("vectorstore", "source: docs.md, database: «invalid-value»''"),
    tool("vectorstore", "source: docs.md, vector_field: title").replace("- {", "- «missing-key»{"),
    tool("hierarchical_document", "source: docs.md, «search-weights»semantic_weight: 0.7, keyword_weight: 0.3"),
    tool("hierarchical_document", "source: ., «search-weights»semantic_weight: 0, keyword_weight: 0, exact_weight: 1"),
    tool("hierarchical_document", "source: docs.md, semantic_weight: 0.9, search_mode: semantic"),
    tool("hierarchical_document", "source: docs.md, semantic_weight: «invalid-value»7"),
    tool("hierarchical_document", "source: docs.md, enable_reranking: 'yes'").replace("- {", "- «missing-key»{"),
    tool("hierarchical_document", "source: docs.md, «missing-key»keyword_index: {provider: opensearch, endpoint: e}"),
    tool("«warning skipped-tool»prompt", "«exclusive-keys»template: a, file: b, parameters: {a: {}}"),
    tool("«warning skipped-tool»prompt", "template: a, «invalid-value»parameters: {}"),
)
def test_tools(expect, text):
    expect(text)


def test_at_most_fifty_tools(expect):
    tools = [f"  - {{name: t{number}, description: d, type: mcp, command: npx}}\n" for number in range(51)]
    expect(AGENT + "tools:\n" + "".join(tools[:50]))
    expect(AGENT + "«invalid-value»tools:\n" + "".join(tools))


def metric(text, rest=""):
    return f"{AGENT}evaluations:\n  metrics:\n    - {text}\n{rest}"


def axis(text):
    return metric("{type: standard, metric: bleu}", f"  optimizer: {{loss: {{a: 1}}, axes: {{numeric: [{text}]}}}}\n")


@each(
    AGENT + "evaluations: {«invalid-value»metrics: []}\n",
    metric("«wrong-type»bleu"),
    metric("«missing-key»{metric: bleu}"),
    metric("{type: standard, metric: «invalid-value»faithfulness}"),
    metric("{type: standard, metric: bleu, threshold: 7, response_path: «invalid-value»a..b}"),
    metric("{type: geval, name: n, criteria: c, threshold: «invalid-value»7}"),
    metric("{type: rag, «unknown-key»metric: faithfulness}"),
    metric("{type: code, grader: «invalid-value»shop.price}"),
    axis("{path: p, type: float, «range-order»range: [1, 0]}"),
    axis("{path: p, type: int, «invalid-value»range: [1]}"),
    axis("{path: p, type: categorical, range: [b]}"),
)
def test_evaluations(expect, text):
    expect(text)


def case(keys):
    return tool("mcp", "command: npx") + f"test_cases:\n  - {keys}\n"


def expecting(keys):
    return case(f"{{input: i, expected_tools: [{{name: t, {keys}}}]}}")


@each(
    case("«exclusive-keys»{name: n}"),
    case("{«exclusive-keys»ground_truth: g, turns: [{input: i}]}"),
    case("{input: null, turns: [{input: i}], evaluations: [{metric: bleu}]}"),
    case("{input: i, ground_truth: «wrong-type»42}"),
    case("{input: i, «unknown-key»expected_output: g}"),
    case("{input: i, evaluations: [{«unknown-key»metrci_type: faithfulness}]}"),
    case("{input: i, evaluations: [«missing-key»{threshold: 1}]}"),
    case("{input: i, files: [{type: text, «exclusive-keys»path: docs.md, url: u}]}"),
    case("{input: i, files: [{type: text, path: '', url: u}]}"),
    case("{input: i, files: [{type: «invalid-value»markdown, url: u, pages: [«invalid-value»0]}]}"),
    case("{input: i}").replace("test_cases", "«exclusive-keys»test_cases")
    + "test_cases_file: «missing-file»none.yaml\n",
    expecting("count: «wrong-type»'2'"),
    expecting("count: «wrong-type»2.0"),
    expecting("count: «wrong-type»2.5"),
    expecting("args: {a: {«exclusive-keys»fuzzy: x, regex: y}}"),
    expecting("args: {a: {fuzzy: x, «unknown-key»other: y}, b: {other: y}}"),
    expecting("args: {a: {regex: «invalid-regex»'('}}"),
)
def test_test_cases(expect, text):
    expect(text)


@pytest.mark.parametrize(
    "listed",
    [
        "",
        "- input: i\n",
        "note: ignored\ntest_cases: [{input: i}]\n",
        "- {input: «wrong-type»1}\n",
        "«missing-key»test_caes: [{input: i}]\n",
        "«missing-key»input: i\n",
        "test_cases: «invalid-value»null\n",
        "«wrong-type»just text\n",
        "- input: a«syntax»: b\n",
    ],
)
def test_a_test_case_file_is_reported_once_for_all_its_agents(expect, listed):
    agent = AGENT + "test_cases_file: cases.yaml\n"
    expect({"agent.yaml": agent, "other.yaml": agent, "cases.yaml": listed})


def deployment(target, registry=""):
    return f"{AGENT}deployment:\n  registry: {{url: u, repository: r, {registry}}}\n  target: {{{target}}}\n"


AWS = "provider: aws, aws: {region: r}"
AZURE = "provider: azure, azure: {resource_group: g, subscription_id: 0A1B2C3D-0000-4000-8000-00000000abcd, cpu: %s}"


@each(
    AGENT + "execution: {parallel_test_cases: «invalid-value»0, «unknown-key»cache_directory: d}\n",
    AGENT + "openai: {max_turns: «wrong-type»null}\n",
    CLAUDE + "claude: {max_turns: null, max_budget_usd: «invalid-value»0, «unknown-key»subagents: {}}\n",
    CLAUDE + "claude: {setting_sources: [user, «exclusive-keys»all]}\n",
    CLAUDE + "claude: {agents: {«exclusive-keys»a: {description: d}}}\n",
    CLAUDE + "claude: {permission_mode: «permissions»acceptAll}\n",
    CLAUDE + "claude: {permission_mode: acceptAll, i_understand_this_is_unsafe: 'yes'}\n",
    AGENT + "openai: {disallowed_tools: [a], permissions: {allowed_tools: [b, «permissions»a]}}\n",
    tool("vectorstore", "source: docs.md", CLAUDE.replace("anthropic", "«embedding-provider»anthropic")),
    tool("vectorstore", "source: .") + "embedding_provider: {provider: «embedding-provider»anthropic, name: n}\n",
    AGENT + "observability: {traces: «wrong-type»null, logs: {level: «invalid-value»info}}\n",
    AGENT + "observability: {traces: {max_queue_size: «range-order»511}}\n",
    AGENT + "observability: {traces: {redaction_patterns: [«invalid-regex»'[']}}\n",
    AGENT + "observability: {exporters: {«missing-key»azure_monitor: {enabled: true}}}\n",
    AGENT + "deployment: {«unknown-key»type: docker}\n",
    deployment(AWS, "tag_strategy: custom").replace("registry", "«missing-key»registry"),
    deployment(AWS).replace("repository: r", "repository: «invalid-value»Acme"),
    deployment("provider: gcp").replace("target", "«missing-key»target"),
    deployment(AWS + ", azure: null, «deployment-target»gcp: {project_id: acme-test}"),
    deployment("provider: aws, aws: {region: r, auto_scaling_min: «range-order»6}"),
    deployment(AZURE % "0.75"),
    deployment(AZURE % "«invalid-value»0.3"),
)
def test_backends_observability_and_deployment(expect, text):
    expect(text)


@pytest.mark.parametrize(
    ("text", "help"),
    [
        (model("max_tokens: «wrong-type»'${N:-5}'"), "only ${NAME} is substituted"),
        (model("", "«provider»custom"), "only in HoloDeck contract-1.0"),
        (metric("{type: standard, metric: «invalid-value»faithfulness}"), "metric_type: faithfulness"),
        (AGENT + "response_format: «missing-file»json_object\n", "a string here is a path"),
    ],
)
def test_help_names_the_real_mistake(expect, text, help):
    assert help in expect(text)[0].help
