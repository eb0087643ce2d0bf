"""How many findings each rule has, the most first."""

from __future__ import annotations

from collections import Counter

from deflint.model.findings import Result
from deflint.report.common import as_json, printable


def render(result: Result, *, is_json: bool) -> str:
    counts = Counter(finding.rule for finding in result.findings)
    fixable = Counter(finding.rule for finding in result.findings if finding.repair)
    rules = sorted(counts, key=lambda rule: (-counts[rule], rule))
    if is_json:
        return as_json({"version": 1, "rules": [{"count": counts[r], "rule": r, "fixable": fixable[r]} for r in rules]})
    digits, width = len(str(max(counts.values(), default=0))), max(map(len, rules), default=0)
    return "".join(f"{counts[r]:{digits}}\t{r:{width}}\t{printable(result.rules[r].summary)}\n" for r in rules)
