"""The rules for a graph's nodes and edges, in Python and TypeScript alike."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from deflint.api import ERROR, WARNING, Problem, quote, quote_all, rule, suggest
from deflint_rules.common.doubt import as_warning
from deflint_rules.common.graphs import cycles
from deflint_rules.common.guesses import did_you_mean
from deflint_rules.langgraph.analysis.graphs.framework import LANGGRAPH
from deflint_rules.langgraph.analysis.graphs.model import END, START, Cause, Graph, Name, Route
from deflint_rules.langgraph.analysis.graphs.state import state_of
from deflint_rules.langgraph.data import KEYS_AS_NODES_SINCE
from deflint_rules.langgraph.definitions import Wired
from deflint_rules.langgraph.definitions.python import PythonGraph
from deflint_rules.langgraph.rules.examples import DESK, desk

_MAX_LISTED = 8
_ANSWERS = '"answer" if state["kind"] == "question" else "file"'


def _missing(graph: Graph) -> dict[str, list[tuple[Name, Cause, bool]]]:
    """By each name that is no node, its uses, and whether compiling checks each."""
    found = defaultdict(list)
    uses = [(name, cause, True) for name, cause in graph.interrupts]
    for link in graph.links:
        uses += [(link.source, link.cause, True), (link.target, link.cause, link.kind != "returned")]
    uses += ((route.source, route.cause, True) for route in graph.routes)
    for use in uses if graph.has_all_names else ():
        name = use[0]
        if name.text not in (None, START, END) and name.text not in graph.by_name and name.is_certain:
            found[str(name.text)].append(use)
    return found


def _no_node(graph: Graph, name: Name, unused: list[str]) -> Problem:
    text, names = str(name.text), [each for each in graph.by_name if each]
    problem = Problem(name.at, f"the graph has no node {name.shown}", subject=text)
    if text.strip("_").upper() in ("END", "START"):
        return problem._replace(help=f"write the constant {text.strip('_').upper()}, without quotes")
    guess = suggest(text, names) or (unused[0] if len(unused) == 1 else None)
    if name.at.text is None:
        return problem._replace(help=f"add a node called {name.shown}, or give a map from each answer to its node")
    listed = f", or name {quote_all(names)}" if 0 < len(names) <= _MAX_LISTED else ""
    meant = guess if guess is None or isinstance(guess, str) else guess.word
    related = [(step.name.at, "it is added here") for step in graph.by_name.get(meant, ())]
    return did_you_mean(problem._replace(help=f"add it{listed}", related=related), guess)


@rule("langgraph/unknown-node", ERROR, on=Wired, bad=desk('"reply", END', '"replay", END'), good=DESK, fixable=True)
def unknown_node(wired: Wired) -> Iterator[Problem]:
    """An edge, a router or a jump names a node that the graph does not have.

    `compile()` fails for a name in an edge, a map, a list of destinations, an interrupt or a return annotation. A name
    that a router without a map, a `Command` or a `Send` gives only ends the run there, so that is a warning. A list of
    sources must come after its nodes. A builder that other code may add to is left alone.
    """
    graph = wired.graph
    targets = {link.target.text for link in graph.links}
    unused = [name for name in graph.by_name if name and name not in targets]
    for uses in _missing(graph).values():
        problems: list[Problem] = []
        for name, cause, is_checked in sorted(uses, key=lambda use: not use[2])[:_MAX_LISTED]:
            problem = _no_node(graph, name, unused)._replace(level=ERROR if is_checked else WARNING)
            if not is_checked:
                problem = problem._replace(message=f"{problem.message}, so a run that is sent there stops")
            problems += filter(None, [graph.once_compiled(problem, cause)])
        yield from sorted(problems, key=lambda problem: problem.level != ERROR)[:1]
    yield from filter(None, _out_of_place(graph))


def _out_of_place(graph: Graph) -> Iterator[Problem | None]:
    for link in graph.links:
        for name, refused, end in ((link.source, END, "start"), (link.target, START, "end")):
            if name.text == refused and name.is_certain and link.kind != "returned":
                problem = Problem(name.at, f"an edge cannot {end} at {name.shown}", "name a node", level=ERROR)
                yield graph.once_compiled(problem, link.cause)
            steps = graph.by_name.get(name.text, ()) if link.kind == "join" and graph.has_all_names else ()
            if steps and name.is_certain and all(graph.precedes(link.cause, step.cause) for step in steps):
                message = f"an edge from a list names {name.shown} before that node is added"
                yield graph.judged(Problem(name.at, message, "add the edge after its nodes", level=ERROR), link.cause)


@rule("langgraph/no-entry", ERROR, on=Wired, bad=desk('builder.add_edge(START, "sort")\n', ""), good=DESK)
def no_entry(wired: Wired) -> Iterator[Problem]:
    """No edge leads from `START`, so the graph cannot be compiled.

    `set_entry_point` and a router at `START` count too. A builder that other code may add to is left alone.
    """
    graph = wired.graph
    if graph.refuses_unreached and not graph.steps:
        return
    if not graph.may_have_entry and not any(name.strip("_").upper() == "START" for name in _missing(graph)):
        targets = {link.target.text for link in graph.links}
        first = next((step.name.shown for step in graph.steps if step.name.text not in {None, *targets}), "")
        help = f"add an edge from START to {first or 'its first node'}"
        problem = Problem(graph.at, "the graph has no edge from START", help, level=ERROR)
        if graph.refuses_unreached and not _refused(graph):
            problem = problem._replace(level=WARNING)
        yield from filter(None, [graph.once_compiled(problem, graph.cause)])


@rule(
    "langgraph/node-name",
    ERROR,
    on=Wired,
    bad=desk("builder.add_node(reply)\n", "builder.add_node(reply)\nbuilder.add_node(reply)\n"),
    good=DESK,
)
def node_name(wired: Wired) -> Iterator[Problem]:
    """A node is added twice, or under a name that LangGraph keeps for itself.

    A name cannot be that of `START` or `END`, or hold `:` or `|`. Before langgraph 0.5, it cannot be a key of the
    state. A router cannot be added twice to one node either.
    """
    graph, found = wired.graph, list[tuple[Problem, Cause]]()
    for text, steps in graph.by_name.items():
        certain = [step for step in steps if text and step.name.is_certain]
        if certain and (text in (START, END) or {":", "|"}.intersection(str(text))):
            name, help = certain[0].name, 'choose another, without ":" or "|"'
            found.append((Problem(name.at, f"a node cannot be called {name.shown}", help), certain[0].cause))
        for index, step in enumerate(certain[:_MAX_LISTED]):
            if first := next((each for each in certain[:index] if graph.precedes(each.cause, step.cause)), None):
                at = getattr(step.name.at, "written", step.name.at)
                problem = Problem(at, f"the node {step.name.shown} is added twice", "give each node a name of its own")
                found.append((problem._replace(related=[(first.name.at, "it is first added here")]), step.cause))
    found += _named_as_keys(wired) if isinstance(wired, PythonGraph) else ()
    earlier: dict[tuple[str | None, str], Route] = {}
    for route in (each for each in graph.routes if each.name and each.source.text and each.source.is_certain):
        before = earlier.setdefault((route.source.text, route.name), route)
        if before is not route and graph.precedes(before.cause, route.cause):
            message = f"{route.source.shown} already has a router called {quote(route.name)}"
            found.append((Problem(route.router, message, "keep one, with all the targets in its map"), route.cause))
    return filter(None, (graph.judged(problem._replace(level=ERROR), cause) for problem, cause in found))


def _named_as_keys(definition: PythonGraph) -> Iterator[tuple[Problem, Cause]]:
    schema = state_of(definition.graph).schema
    for step in (each for each in definition.graph.steps if schema and each.name.text in schema.keys):
        if step.name.is_certain and (release := LANGGRAPH.release(definition.file)).is_before(KEYS_AS_NODES_SINCE):
            help = f"rename one: that is refused before {KEYS_AS_NODES_SINCE}, and {release.in_use}"
            message = f"{step.name.shown} is both a node and a key of the state"
            yield Problem(step.name.at, message, help, because=release.files), step.cause


@rule("langgraph/unmapped-answer", ERROR, on=Wired, bad=desk(_ANSWERS, '"anwser"'), good=DESK, fixable=True)
def unmapped_answer(wired: Wired) -> Iterator[Problem]:
    """A router returns something that its map, its list or its `Literal` annotation lacks.

    The run fails when that answer is given, even if it is `END`. This is an error if every run gets to the router and
    it has no other answer, and otherwise a warning. An answer for which the same router has a route elsewhere is left
    alone.
    """
    graph = wired.graph
    missing, elsewhere = _missing(graph), defaultdict[str, set[str | None]](set)
    for route in (each for each in graph.routes if each.name):
        elsewhere[route.name].update(route.keys or (None,))
    for route in graph.routes:
        keys = route.keys
        if keys is None or None in keys or any(key in missing for key in keys):
            continue
        answers = (answer for answer in reversed(route.answers) if answer.is_certain and answer.text is not None)
        lacking = {answer.text: answer for answer in answers if answer.text not in keys}
        unused = [key for key in keys if key and all(key != answer.text for answer in route.answers)]
        for answer in lacking.values():
            problem = _unmapped(route, answer, unused)
            if not all(each.text in lacking for each in route.answers):
                if not elsewhere[route.name].isdisjoint((answer.text, None)):
                    continue  # One router serves several nodes, and gives this answer after another.
                problem = problem._replace(level=WARNING)
            elif route.source.text not in graph.always_run:
                problem = as_warning(problem, "a run may not get to this router")
            yield from filter(None, [graph.once_compiled(problem, route.cause)])


def _unmapped(route: Route, answer: Name, unused: list[str]) -> Problem:
    message = f"the router returns {answer.shown}, which is not among its routes"
    related = [(route.table, "they are listed here")]
    problem = Problem(answer.at, message, f"add {answer.shown} to them", related=related, level=ERROR)
    problem = problem._replace(subject=answer.text, because=[route.table.file])
    if END in unused and str(answer.text).strip("_").upper() == "END":
        return problem._replace(help="return the constant END, without quotes")
    return did_you_mean(problem, suggest(answer.text, unused) if answer.at.text else None)


@rule("langgraph/unreachable-node", WARNING, on=Wired, bad=desk('"answer": "reply"', '"answer": END'), good=DESK)
def unreachable_node(wired: Wired) -> Iterator[Problem]:
    """Nothing leads to a node, so it never runs.

    In TypeScript this is an error, since `compile()` throws. In Python a node counts as reached if a `Command` or a
    `Send` anywhere behind the graph names it. A graph with a router or a node that cannot be read is left alone.
    """
    graph = wired.graph
    if not graph.has_all_names or not graph.may_have_entry or _missing(graph):
        return
    refused = _refused(graph) if graph.refuses_unreached else set()
    reached = graph.reached([START, *(link.target.text for link in graph.leaving.get(None, ()))])
    if None not in reached and not reached.issuperset(graph.by_name):
        reached |= graph.reached(graph.hidden_targets())
    lost = [name for name in graph.by_name if name in refused or not (name in reached or None in reached)]
    following = {link.target.text for name in lost for link in graph.leaving.get(name, ()) if link.target.text != name}
    # Only the first of a chain or a cycle is reported.
    told: set[str | None] = set()
    for name in sorted(lost, key=following.__contains__):
        step = graph.by_name[name][0]
        if (name not in told or name in refused) and step.name.is_certain:
            graph.reached([name], told)
            message = f"nothing leads from START to the node {step.name.shown}"
            help = (
                'add an edge to it, or list it under "ends"' if name in refused else "add an edge to it, or remove it"
            )
            problem = Problem(step.name.at, message, help, level=ERROR if name in refused else WARNING, subject=name)
            yield from filter(None, [graph.once_compiled(problem, step.cause)])


def _refused(graph: Graph) -> set[str | None]:
    """The nodes that nothing declares as a target. A router without a map may lead to any but its own."""
    targets = {link.target.text for link in graph.links if link.kind != "returned"}
    unmapped = {route.source.text for route in graph.routes if route.keys is None}
    return set() if None in targets else {name for name in graph.by_name if name not in targets and unmapped <= {name}}


@rule("langgraph/endless-loop", WARNING, on=Wired, bad=desk('"reply", END', '"reply", "reply"'), good=DESK)
def endless_loop(wired: Wired) -> Iterator[Problem]:
    """Plain edges lead round in a circle, so a run that gets there goes on until the recursion limit.

    A router or a `Command` adds to a node's edges, and does not end the circle. A Python graph that interrupts, asks
    for input or raises is left alone, and so is TypeScript.
    """
    graph = wired.graph
    for links in islice(cycles(graph.by_name, graph.edges_from, lambda link: link.target.text), _MAX_LISTED):
        if not graph.interrupts and all(graph.is_sure(link.cause) for link in links) and not graph.may_pause():
            last, help = links[-1], "make it a conditional edge that can lead to END"
            message = (
                f"the edge from {last.source.shown} back to {last.target.shown} is always taken, so a run never ends"
            )
            yield from filter(
                None, [graph.once_compiled(Problem(last.target.at, message, help, level=WARNING), last.cause)]
            )
