"""Runtime 0.7: values that are each fine alone but wrong together."""

from __future__ import annotations

from collections.abc import Iterator

from deflint.api import ERROR, Node, Problem, quote, rule
from deflint_rules.common.lax import as_float, as_int
from deflint_rules.common.naming import repeats
from deflint_rules.holodeck.data.editions import CONTRACT, RUNTIME
from deflint_rules.holodeck.definitions.agents import RuntimeAgent
from deflint_rules.holodeck.definitions.files import Layer
from deflint_rules.holodeck.rules.examples import DOCS, DOCS_TOOL, agent, mcp_tool
from deflint_rules.holodeck.shapes.operations import CLOUDS

_SINGLE_TURN_KEYS = ("input", "ground_truth", "expected_tools", "files", "retrieval_context")
_DEFAULT_WEIGHTS = {"semantic_weight": 0.5, "keyword_weight": 0.3, "exact_weight": 0.2}
_SEARCH_TOOL = DOCS_TOOL.replace("vectorstore", "hierarchical_document") + "    semantic_weight: 0.7\n"


def _clash(mapping: Node, first: str, second: str, help: str = "keep one of the two") -> Problem:
    one, two = sorted((mapping[first], mapping[second]), key=lambda node: node.key_place.start)
    message = f"{quote(one.key)} and {quote(two.key)} cannot both be set"
    return Problem(one.key_place, message, help, related=[(two.key_place, "also set here")])


def _exactly_one(agent: RuntimeAgent, mapping: Node, first: str, second: str) -> Iterator[Problem]:
    if first in mapping and second in mapping and mapping[first].is_set and mapping[second].is_set:
        if not agent.validation.is_faulty(mapping[first]) and not agent.validation.is_faulty(mapping[second]):
            yield _clash(mapping, first, second)
    elif not mapping[first].is_set and agent.lacks(mapping, first) and agent.lacks(mapping, second):
        yield Problem(mapping, f"{mapping.label} needs {quote(first)} or {quote(second)}", "add one of the two")


@rule(
    "holodeck/exclusive-keys",
    ERROR,
    on=RuntimeAgent,
    bad=agent("test_cases:\n  - input: Hello\n    turns:\n      - input: And then?\n"),
    good=agent("test_cases:\n  - turns:\n      - input: Hello\n      - input: And then?\n"),
)
def exclusive_keys(agent: RuntimeAgent) -> Iterator[Problem]:
    """Of two keys that exclude each other, both are set, or neither is where one is needed.

    The pairs are `file` and `inline` in instructions, `template` and `file` in a prompt tool, `prompt` and
    `prompt_file` in a subagent, `path` and `url` in a test file, `fuzzy` and `regex` in a matcher, and
    `test_cases` and `test_cases_file`. A test case with `turns` has no input or expectations of its own,
    and the setting source `all` stands alone.
    """
    node = agent.node
    yield from _exactly_one(agent, node["instructions"], "file", "inline")
    for tool in agent.tools("prompt"):
        yield from _exactly_one(agent, tool, "template", "file")
    for subagent in node.get("claude", "agents").entries():
        yield from _exactly_one(agent, subagent, "prompt", "prompt_file")
    if node["test_cases"].is_set and node["test_cases_file"].is_set:
        yield _clash(node, "test_cases", "test_cases_file")
    sources = node.get("claude", "setting_sources").items()
    if len(sources) > 1 and (every := next((item for item in sources if item.text == "all"), None)):
        yield Problem(every, '"all" must be the only setting source', 'write "[all]", or list the sources without it')
    for case in agent.merged["test_cases"].items():
        yield from _turns(agent, case)
    for exchange in agent.exchanges:
        yield from _files(agent, exchange) if "files" in exchange else ()
    for matcher in agent.matchers:
        if "fuzzy" in matcher and "regex" in matcher:
            yield _clash(matcher, "fuzzy", "regex")


def _turns(agent: RuntimeAgent, case: Node) -> Iterator[Problem]:
    if "turns" in case and case["turns"].is_set:
        if own := next((key for key in _SINGLE_TURN_KEYS if case[key].is_set), None):
            yield _clash(case, own, "turns", "move the input and its expectations into a turn")
    else:
        yield from _exactly_one(agent, case, "input", "turns")


def _files(agent: RuntimeAgent, exchange: Node) -> Iterator[Problem]:
    for file in exchange["files"].items():
        # Here an empty string counts as absent.
        nulls = {key: Node(file.document, file[key].path, None) for key in ("path", "url") if file[key].text == ""}
        yield from _exactly_one(agent, file.overlay(dict(nulls.items())) if nulls else file, "path", "url")


_TARGET = (
    "deployment:\n  registry: {url: ghcr.io, repository: acme/helper}\n"
    "  target:\n    provider: aws\n    aws: {region: eu-west-1}\n"
)


@rule(
    "holodeck/deployment-target",
    ERROR,
    on=Layer,
    bad=agent(_TARGET + "    gcp: {project_id: acme-prod}\n"),
    good=agent(_TARGET),
)
def deployment_target(layer: Layer) -> Iterator[Problem]:
    """A deployment target has the block of a cloud other than its provider.

    An agent's `deployment` is merged into the config's, so an agent that changes the provider must also
    set the config's block to null.
    """
    target = layer.merged.get("deployment", "target")
    provider = target["provider"]
    if layer.edition != RUNTIME or provider.text not in CLOUDS:
        return
    for cloud in CLOUDS:
        block = target[cloud]
        if cloud == provider.text or not block.is_mapping:
            continue
        message = f"the target's provider is {provider.shown}, so it cannot have the {quote(cloud)} block"
        if block.file is provider.file:
            yield Problem(block, message, "remove the block")
        elif provider.file is layer.file:
            related = [(block, "inherited from here")]
            yield Problem(provider, message, f'add "{cloud}: null" beside it', related=related, because=[block.file])
        else:
            yield Problem(block, message, "remove the block, or set the provider here too", because=[provider.file])


@rule(
    "holodeck/search-weights",
    ERROR,
    on=RuntimeAgent,
    bad=agent(_SEARCH_TOOL + "    keyword_weight: 0.3\n", files=DOCS),
    good=agent(_SEARCH_TOOL + "    keyword_weight: 0.1\n", files=DOCS),
)
def search_weights(agent: RuntimeAgent) -> Iterator[Problem]:
    """The weights of a hybrid search do not add up to 1.

    The defaults count: `semantic_weight` 0.5, `keyword_weight` 0.3 and `exact_weight` 0.2. The first two
    may not both be 0.
    """
    for tool in agent.tools("hierarchical_document"):
        keys = (*_DEFAULT_WEIGHTS, "search_mode")
        is_unclear = any(
            agent.validation.is_faulty(tool[key]) or agent.validation.is_misspelt(tool, key) for key in keys
        )
        if is_unclear or not tool.is_complete or ("search_mode" in tool and tool["search_mode"].text != "hybrid"):
            continue
        given = {key: as_float(tool[key].value) for key in _DEFAULT_WEIGHTS if key in tool}
        weights = _DEFAULT_WEIGHTS | {key: weight for key, weight in given.items() if weight is not None}
        if not given or None in given.values():
            continue
        first = min((tool[key].key_place for key in given), key=lambda place: place.start)
        if not abs(sum(weights.values()) - 1) <= 1e-6:
            terms = " + ".join(
                f"{key} {weight:g}{'' if key in given else ' (default)'}" for key, weight in weights.items()
            )
            yield Problem(first, f"the weights must add up to 1, not {sum(weights.values()):g}", f"adjust {terms}")
        elif weights["semantic_weight"] + weights["keyword_weight"] <= 0:
            yield Problem(first, '"semantic_weight" and "keyword_weight" cannot both be 0', "give one of them a weight")


def _ordered(layer: Layer, block: Node, low: tuple[str, int], high: tuple[str, int]) -> Iterator[Problem]:
    """The problem if two bounds are in the wrong order. Each is a key and its default."""
    if not block.is_complete or not block.is_mapping or layer.validation.is_faulty(block):
        return
    least, most = (as_int(block[key].value) if key in block else default for key, default in (low, high))
    if least is not None and most is not None and least > most:
        written = [block[key] for key, _ in (low, high) if key in block]
        at = next((node for node in written if node.file is layer.file), written[0])
        message = f"{quote(low[0])} ({least}) must not be above {quote(high[0])} ({most})"
        help = "lower the first or raise the second" + ("; one of them is a default" if len(written) == 1 else "")
        yield Problem(at, message, help, because=[node.file for node in written])


@rule(
    "holodeck/range-order",
    ERROR,
    on=Layer,
    bad=agent("observability:\n  traces:\n    max_queue_size: 100\n"),
    good=agent("observability:\n  traces:\n    max_queue_size: 100\n    max_export_batch_size: 50\n"),
)
def range_order(layer: Layer) -> Iterator[Problem]:
    """A lower bound is above its upper bound.

    This applies to the trace batch and queue sizes, AWS auto-scaling, and the optimizer's numeric ranges.
    A bound that is not written counts with its default.
    """
    if layer.edition != RUNTIME:
        return
    merged = layer.merged
    yield from _ordered(
        layer, merged.get("observability", "traces"), ("max_export_batch_size", 512), ("max_queue_size", 2048)
    )
    yield from _ordered(
        layer, merged.get("deployment", "target", "aws"), ("auto_scaling_min", 1), ("auto_scaling_max", 5)
    )
    for axis in merged.get("evaluations", "optimizer", "axes", "numeric").items():
        ends = axis["range"].items()
        if axis["type"].text not in ("float", "int") or len(ends) != 2 or any(end.is_unknown for end in ends):
            continue
        try:
            is_ordered = not ends[0].value >= ends[1].value  # type: ignore[operator]
        except TypeError:
            is_ordered = False
        if not is_ordered:
            yield Problem(axis["range"], "the range must be two numbers, the lower one first", "write [low, high]")


@rule(
    "holodeck/duplicate-tool",
    ERROR,
    on=Layer,
    bad=agent(mcp_tool() + mcp_tool().partition("\n")[2]),
    good=agent(mcp_tool()),
)
def duplicate_tool(layer: Layer) -> Iterator[Problem]:
    """Two tools have one name.

    Names are unique across all types, and among the config's `mcp_servers` that are merged in. Under the
    contract, that holds for MCP servers alone, which are merged by name.
    """
    servers = layer.tools("mcp") if layer.edition == CONTRACT else []
    tools = layer.all_tools if isinstance(layer, RuntimeAgent) else servers
    for name, first in repeats(tool["name"] for tool in tools if tool["name"].text):
        message = f"there is already a tool named {name.shown}"
        at = name if name.place != first.place else name.parent  # The second is an alias of the first.
        yield Problem(at, message, "give each tool a name of its own", related=[(first, "first used here")])
