"""The figures of one framework's run, and the variants behind them."""

from collections import Counter
from collections.abc import Iterator, Sequence

from conformance.comparison import Comparison, Outcome
from conformance.framework import Framework

DISAGREEMENTS = (Outcome.CRASHED, Outcome.FALSE_ERROR, Outcome.MISSED)


class Summary:
    def __init__(self, framework: Framework, comparisons: Sequence[Comparison]) -> None:
        self.framework, self.comparisons = framework, comparisons
        self.counts = Counter(comparison.outcome for comparison in comparisons)
        self.rejected = sum(comparison.refusal is not None for comparison in comparisons)

    def share(self, *outcomes: Outcome) -> float:
        """Of what the loader rejects."""
        return sum(self.counts[outcome] for outcome in outcomes) / self.rejected if self.rejected else 1.0

    @property
    def meets_target(self) -> bool:
        is_harmless = not self.counts[Outcome.FALSE_ERROR] and not self.counts[Outcome.CRASHED]
        return is_harmless and self.share(Outcome.CAUGHT, Outcome.WARNED) >= self.framework.target

    def figures(self) -> Iterator[str]:
        def row(label: str, count: int, remark: str = "") -> str:
            return f"  {label:<28}{count:>7,}  {remark}".rstrip()

        def rejected(label: str, outcome: Outcome) -> str:
            return row(label, self.counts[outcome], f"{self.share(outcome):.2%}")

        yield f"{self.framework.name} ({', '.join(self.framework.packages)})"
        yield row("variants", len(self.comparisons))
        yield row("rejected by the loader", self.rejected)
        yield rejected("  errors", Outcome.CAUGHT)
        yield rejected("  excepted warnings", Outcome.WARNED)
        yield rejected("  missed", Outcome.MISSED)
        yield row("accepted by the loader", len(self.comparisons) - self.rejected)
        yield row("  excepted errors", self.counts[Outcome.STRICTER])
        yield row("  false errors", self.counts[Outcome.FALSE_ERROR])
        yield row("with more than one error", sum(len(comparison.errors) > 1 for comparison in self.comparisons))
        yield row("crashes", self.counts[Outcome.CRASHED])
        used = Counter(comparison.excuse for comparison in self.comparisons)
        for excuse in self.framework.exceptions:
            yield row(f"exception ({excuse.kind})", used[excuse], " ".join(excuse.reason.split()))
        yield f"  target {'met' if self.meets_target else 'MISSED'}"

    def listing(self, extra: Sequence[str]) -> Iterator[str]:
        """The disagreements, and the variants that `--list` asks for."""
        for comparison in self.comparisons:
            is_multiple = "multiple" in extra and len(comparison.errors) > 1
            is_excepted = "excepted" in extra and comparison.excuse
            if comparison.outcome in DISAGREEMENTS or is_multiple or is_excepted or "all" in extra:
                yield from _described(comparison)


def _described(comparison: Comparison) -> Iterator[str]:
    yield f"{comparison.outcome}: {comparison.variant}"
    if comparison.refusal is not None:
        yield f"    loader: {comparison.refusal}"
    for finding in comparison.errors or comparison.result.findings:
        place = f"{finding.location.project_path}:{finding.location.line}"
        yield f"    {place} {finding.level} {finding.rule}: {finding.message}"
    for crash in comparison.result.crashes:
        yield f"    crash in {crash.step}: {crash.error}"
    if not comparison.result.files:
        yield "    nothing recognised"
