"""The three version keys."""

from __future__ import annotations

import re
from collections.abc import Iterator

from deflint.api import WARNING, Node, Problem, describe, quote, quote_all, replace_value
from deflint_rules.langgraph.data import JS_NODE_VERSIONS, vendor


def version_problems(root: Node, *, is_js: bool) -> Iterator[Problem]:
    for key, check in (("python_version", _python), ("node_version", _node), ("api_version", _api)):
        node = root[key]
        if node.is_set or (node.exists and key == ("node_version" if is_js else "python_version")):
            # A number is judged as it is spelt: 3.10 is not 3.1.
            written = node.place.text if node.number is not None else node.text or ""
            problem = check(node, written, is_js)
            if not problem and node.text is None:
                problem = _problem(node, "must be a string", written, safe=True)
            yield from [problem] if problem else ()


def _problem(node: Node, expectation: str, meant: str, *, safe: bool = False) -> Problem:
    found = node.shown if node.text is not None else describe(node.value)
    fix = replace_value(node, meant, safe=safe)
    return Problem(node, f"{node.label} {expectation}, not {found}", f"write {quote(meant)}", fix, tag="version")


def _numbers(text: str) -> tuple[int, ...]:
    found = re.search(r"[0-9]{1,9}(\.[0-9]{1,9})*", text)
    return tuple(map(int, found[0].split("."))) if found else ()


def _python(node: Node, written: str, _: bool) -> Problem | None:
    numbers, least = _numbers(written), _numbers(vendor.MIN_PYTHON)
    if not re.fullmatch(r"[0-9]+\.[0-9]+(-[^.]*)?", written):
        suffix = "-bookworm" if written.endswith("-bookworm") else ""
        meant = ".".join(map(str, max(numbers[:2], least) if len(numbers) > 1 else least)) + suffix
        return _problem(node, "must be a major and a minor version", meant)
    if numbers < least:
        return _problem(node, f"must be {vendor.MIN_PYTHON} or later", vendor.MIN_PYTHON)
    if "bullseye" in written:
        return _problem(node, "must name an image that is still offered", written.replace("bullseye", "bookworm"))
    return None


def _node(node: Node, written: str, is_js: bool) -> Problem | None:
    major = max(_numbers(written)[:1], _numbers(vendor.MIN_NODE))[0]
    if not re.fullmatch(r"\s*\+?[0-9]+\s*", written):
        return _problem(node, "must be a major version alone", str(major))
    if _numbers(written)[0] < major:
        return _problem(node, f"must be {vendor.MIN_NODE} or later", vendor.MIN_NODE)
    if is_js and node.text and written not in JS_NODE_VERSIONS:
        nearest = min(JS_NODE_VERSIONS, key=lambda known: (abs(int(known) - major), -int(known)))
        expectation = f"must be {quote_all(JS_NODE_VERSIONS)} for the JavaScript CLI"
        return _problem(node, expectation, nearest)._replace(level=WARNING)
    return None


def _api(node: Node, written: str, is_js: bool) -> Problem | None:
    ranged = re.fullmatch(vendor.API_RANGE, written)
    exact = ranged["version"].strip() if ranged else written
    if not re.fullmatch(vendor.API_VERSION, exact.partition("-")[0]):
        meant = ".".join(map(str, _numbers(written)[:3]))
        problem = _problem(node, 'must be one to three numbers, perhaps after "~="', meant)
        return problem if meant else problem._replace(help="remove it to get the newest server", fix=None)
    if ranged and is_js:
        return _problem(node, "must be no range for the JavaScript CLI", exact)._replace(level=WARNING)
    return None
