"""Values that the schema lets through, or that a schema cannot judge."""

from __future__ import annotations

import re
from collections.abc import Iterator

from deflint.api import ERROR, NOTE, WARNING, Problem, quote, remove, replace_value, rule
from deflint_rules.common.naming import repeats
from deflint_rules.objectstack.data.eras import Era
from deflint_rules.objectstack.definitions import Agent, Metadata, Record, Stack
from deflint_rules.objectstack.rules.examples import agent, depending_on, stack

_UNENFORCED = {
    "guardrails": 'it limits nothing; rely on quotas, "access" and "permissions"',
    "memory": "the agent remembers nothing because of it",
    "structuredOutput": 'ask for the format in "instructions", and check the answer yourself',
    "lifecycle": 'describe the steps in "instructions"; 17.7 removes the key',
    "outputSchema": "a tool's result is not checked against it",
}
_LOCKED = "protection: {{ lock: 'full', reason: 'Shipped with the package.'{} }},"
_REMEMBERING = "memory: {{ longTerm: {{ enabled: true, maxEntries: 100 }}{} }},"


@rule(
    "objectstack/empty-text",
    WARNING,
    on=Metadata,
    bad=agent("model: { model: '' },"),
    good=agent("model: { model: 'gpt-6-luna' },"),
)
def empty_text(definition: Metadata) -> Iterator[Problem]:
    """A label, role, prompt or model name is empty.

    The schema asks only for a string, so the definition loads with nothing to show or to send to the model.
    """
    keys = {
        "agent": ("label", "role", "instructions"),
        "skill": ("label", "instructions"),
        "tool": ("label", "description"),
    }
    for node in (
        *(definition.node[key] for key in keys.get(definition.shape, ())),
        definition.block("model", "model")["model"],
    ):
        if node.text is not None and not node.text.strip() and definition.is_sound(node):
            yield Problem(node, f"{node.label} is empty", "fill it in")


@rule(
    "objectstack/model-range",
    WARNING,
    on=Metadata,
    bad=agent("model: { model: 'gpt-6-luna', topP: 90 },"),
    good=agent("model: { model: 'gpt-6-luna', topP: 0.9 },"),
)
def model_range(definition: Metadata) -> Iterator[Problem]:
    """`topP` or `maxTokens` has a value that no provider accepts.

    The schema sets no bounds on either. `topP` is a probability, and `maxTokens` a count.
    """
    model = definition.block("model", "model")
    top_p, tokens = model["topP"], model["maxTokens"]
    if top_p.number is not None and not 0 <= top_p.number <= 1:
        help = (
            f"if that is a percentage, write {top_p.number / 100:g}"
            if 2 < top_p.number <= 100
            else "write a fraction such as 0.9"
        )
        yield Problem(top_p, f'"topP" should be from 0 to 1, not {top_p.shown}', help)
    if tokens.number is not None and (tokens.number < 1 or tokens.number % 1):
        message = f'"maxTokens" should be a whole number of at least 1, not {tokens.shown}'
        yield Problem(tokens, message, "write a number of tokens, or remove it to set no limit")


@rule(
    "objectstack/token-budget",
    NOTE,
    on=Agent,
    bad=agent("model: { model: 'gpt-6-luna', maxTokens: 8000 },\nguardrails: { maxTokensPerInvocation: 4000 },"),
    good=agent("model: { model: 'gpt-6-luna', maxTokens: 2000 },\nguardrails: { maxTokensPerInvocation: 4000 },"),
)
def token_budget(agent: Agent) -> Iterator[Problem]:
    """One answer may be longer than the budget for the whole invocation.

    `model.maxTokens` is above `guardrails.maxTokensPerInvocation`, so one of the two is not what was meant.
    """
    answer, budget = agent.node.get("model", "maxTokens"), agent.node.get("guardrails", "maxTokensPerInvocation")
    if answer.number and budget.number and answer.number > budget.number and agent.is_sound(budget):
        message = f'"maxTokens" is {answer.shown}, above the budget of {budget.shown} for a whole invocation'
        yield Problem(answer, message, 'lower it, or raise "maxTokensPerInvocation"', related=[(budget, "the budget")])


@rule(
    "objectstack/repeated-entry",
    WARNING,
    on=Record,
    bad=agent("skills: ['order_lookup', 'order_lookup'],"),
    good=agent("skills: ['order_lookup'],"),
    fixable=True,
)
def repeated_entry(record: Record) -> Iterator[Problem]:
    """An agent lists a skill twice, or a skill lists a tool twice.

    The repeat has no effect, and often stands where another name was meant.
    """
    listed = record.node[{"agent": "skills", "skill": "tools"}.get(record.kind)]
    for item, first in repeats(filter(record.is_sound, listed.items())):
        message = f"{item.shown} is listed twice in {listed.label}"
        yield Problem(item, message, "remove the repeat", remove(item, safe=True), [(first, "first listed here")])


@rule(
    "objectstack/docs-url",
    ERROR,
    on=Record,
    bad=agent(_LOCKED.format(", docsUrl: 'example.com/locks'")),
    good=agent(_LOCKED.format(", docsUrl: 'https://example.com/locks'")),
    fixable=True,
)
def docs_url(record: Record) -> Iterator[Problem]:
    """`protection.docsUrl` is not an absolute URL.

    Any scheme will do, `mailto:` too, but there has to be one.
    """
    url = record.node.get("protection", "docsUrl")
    if url.text is None or _is_url(url.text):
        return
    problem = Problem(
        url, f'"docsUrl" must be an absolute URL, not {url.shown}', 'write the whole address, from "https://" on'
    )
    if re.match(r"[\w-]+(\.[\w-]+)+/|www\.", url.text) and _is_url(whole := f"https://{url.text}"):
        problem = problem._replace(help=f"write {quote(whole)}", fix=replace_value(url, whole, safe=False))
    yield record.judged(problem)


def _is_url(text: str) -> bool:
    """Whether a text may be a URL. False only for what the URL standard certainly refuses."""
    url = re.match(r"(?is)[\0- ]*([a-z][a-z0-9+.-]*):(.*)", re.sub(r"[\t\r\n]", "", text).strip())
    if url is None or url[1].lower() not in ("http", "https", "ftp", "ws", "wss"):
        return url is not None
    authority = re.split(r"[/\\?#]", url[2].lstrip("/\\"), maxsplit=1)[0].rpartition("@")[2]
    host = re.fullmatch(r"(?:\[[0-9a-fA-F:.]+\]|(?:[^ <>\[\]^|:%]|%[0-9a-fA-F]{2})+)(?::0*([0-9]{0,5}))?", authority)
    return host is not None and int(host[1] or 0) < 2**16


@rule(
    "objectstack/lock-conflict",
    WARNING,
    on=Record,
    bad=agent(_LOCKED.format("") + "\n_lock: 'none',"),
    good=agent(_LOCKED.format("")),
    fixable=True,
)
def lock_conflict(record: Record) -> Iterator[Problem]:
    """`_lock` disagrees with `protection.lock`.

    The loader copies `protection` over the keys that start with an underscore, so `_lock` is lost.
    """
    own, written = record.node["_lock"], record.node.get("protection", "lock")
    if record.is_sound(own) and record.is_sound(written) and own.value != written.value:
        message = f'"_lock" is {own.shown}, but the loader replaces it with {written.shown} from "protection"'
        yield Problem(
            own,
            message,
            'remove "_lock", and set the lock in "protection"',
            remove(own, safe=False),
            [(written, "this one wins")],
        )


@rule(
    "objectstack/experimental",
    NOTE,
    on=Record,
    bad=agent("guardrails: { blockedTopics: ['refunds'] },"),
    good=agent(),
    opt_in=True,
)
def experimental(record: Record) -> Iterator[Problem]:
    """A block is validated, but nothing acts on it.

    Before `@objectstack/spec` 17.7 this is true of an agent's `guardrails`, `memory`, `structuredOutput` and
    `lifecycle`, and of a tool's `outputSchema`. In particular, `guardrails` limits nothing.
    """
    if record.version.era < Era.NARROWED:
        for key, help in _UNENFORCED.items():
            block = record.node[key]
            if (
                (key == "outputSchema") == (record.kind == "tool")
                and record.kind != "skill"
                and key in record.node
                and (block.is_mapping or block.is_unknown)
            ):
                yield Problem(block.key_place, f"{quote(key)} is experimental, and nothing enforces it", help)


@rule(
    "objectstack/memory-settings",
    WARNING,
    on=Agent,
    bad={**agent(_REMEMBERING.format("")), **depending_on("^17.7.0")},
    good={**agent(_REMEMBERING.format(", reflectionInterval: 5")), **depending_on("^17.7.0")},
)
def memory_settings(agent: Agent) -> Iterator[Problem]:
    """Long-term memory lacks a setting that recent versions require, or has one that they refuse.

    With `longTerm.enabled`, both `longTerm.maxEntries` and `reflectionInterval` are required. Without it,
    `reflectionInterval` is refused. This is a warning from 17.7 on, since the exact release is not known.
    """
    memory = agent.node["memory"]
    long_term, interval = memory["longTerm"], memory["reflectionInterval"]
    if agent.version.era < Era.NARROWED or not agent.is_sound(memory):
        return
    enabled = long_term["enabled"]
    if enabled.value is True:
        for holder, key in ((long_term, "maxEntries"), (memory, "reflectionInterval")):
            if agent.lacks(holder, key):
                yield Problem(
                    enabled,
                    f"long-term memory needs {quote(key)} in recent versions",
                    f"add {quote(key)} to {holder.label}",
                    because=agent.version.files,
                    subject=key,
                )
    elif interval.is_set and (
        enabled.value is False or agent.lacks(memory, "longTerm") or agent.lacks(long_term, "enabled")
    ):
        message = 'recent versions refuse "reflectionInterval" while long-term memory is off'
        help = 'remove it, or set "enabled" under "longTerm"'
        yield Problem(interval.key_place, message, help, because=agent.version.files)


@rule(
    "objectstack/app-agent",
    NOTE,
    on=Stack,
    bad=stack(
        "agents: [\n  { name: 'help_desk', label: 'Help Desk', role: 'Clerk', instructions: 'Answer briefly.' },\n],"
    ),
    good=stack("skills: [{ name: 'order_lookup', label: 'Order Lookup', tools: ['query_records'] }],"),
)
def app_agent(stack: Stack) -> Iterator[Problem]:
    """A stack declares agents, which the platform no longer runs.

    Since June 2026 ObjectStack runs only its own agents, `ask` and `build`. An app's agents still validate
    and build, but are neither listed nor loaded. Apps add skills instead.
    """
    agents = stack.node["agents"]
    if "agents" in stack.node and agents.value and not stack.validation.is_faulty(agents) and stack.version.major >= 16:
        help = 'move their instructions and tools into skills, which "ask" and "build" take up'
        yield Problem(agents.key_place, "the platform does not load the agents that an app declares", help)
