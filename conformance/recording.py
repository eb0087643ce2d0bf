"""A sample of the loader's verdicts, which the tests replay without the framework."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from conformance.comparison import Comparison, Outcome, compare
from conformance.framework import Framework, SetupError, digest
from conformance.variants import variants

SAMPLE_SIZE = 300


def record(framework: Framework, comparisons: Sequence[Comparison]) -> None:
    # Drawing by a hash of the name is repeatable, and a new seed displaces only a few of the sample.
    sample = sorted(comparisons, key=lambda comparison: digest(comparison.variant))[:SAMPLE_SIZE]
    groups: dict[str, list[str]] = {"accepted": [], "rejected": [], "missed": []}
    for comparison in sorted(sample, key=lambda comparison: comparison.variant):
        rejected = "missed" if comparison.outcome == Outcome.MISSED else "rejected"
        groups["accepted" if comparison.refusal is None else rejected].append(comparison.variant)
    content = {"packages": framework.packages, "seeds": _seeds_digest(framework), **groups}
    (framework.folder / "verdicts.json").write_bytes(json.dumps(content, indent=0).encode() + b"\n")


def replay(framework: Framework, scratch: Path) -> Iterator[Comparison]:
    """Compare deflint with each recorded verdict, apart from the known misses."""
    recorded = json.loads((framework.folder / "verdicts.json").read_bytes())
    refusals = dict.fromkeys(recorded["accepted"]) | dict.fromkeys(recorded["rejected"], "recorded as rejected")
    sample = [variant for variant in variants(framework) if variant.name in refusals]
    basis = (framework.packages, _seeds_digest(framework), len(sample))
    if basis != (recorded["packages"], recorded["seeds"], len(refusals)):
        raise SetupError(f"the verdicts are stale: run `python -m conformance --record {framework.name}`")
    for number, variant in enumerate(sample):
        yield compare(variant.name, variant.write(scratch / str(number)), refusals[variant.name], framework.exceptions)


def _seeds_digest(framework: Framework) -> str:
    return digest(*(seed.digest for seed in framework.seeds))
