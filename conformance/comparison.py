"""Put deflint's verdict on a variant beside the loader's."""

import shutil
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

import deflint
from conformance.framework import Excuse, Framework, SetupError
from conformance.oracle import Oracle
from conformance.variants import Variant


class Outcome(StrEnum):
    PASSED = "passed"
    """It loads, and deflint gives no error."""
    CAUGHT = "caught"
    """It does not load, and deflint gives an error."""
    STRICTER = "stricter"
    """It loads, and an exception covers each of deflint's errors."""
    WARNED = "warned"
    """It does not load, and an exception allows the warning that deflint gives."""
    MISSED = "missed"
    FALSE_ERROR = "false error"
    CRASHED = "crashed"


class Comparison(NamedTuple):
    variant: str
    refusal: str | None
    result: deflint.Result
    outcome: Outcome
    excuse: Excuse | None = None

    @property
    def errors(self) -> list[deflint.Finding]:
        return [finding for finding in self.result.findings if finding.level == "error"]


def compare(variant: str, folder: Path, refusal: str | None, excuses: Sequence[Excuse]) -> Comparison:
    result = deflint.check(folder)

    def excuses_of(level: str, kinds: Sequence[str]) -> list[Excuse | None]:
        rules = [finding.rule for finding in result.findings if finding.level == level]
        return [next((e for e in excuses if e.kind in kinds and e.covers(variant, rule)), None) for rule in rules]

    errors = excuses_of("error", ("specification", "start-up"))
    excuse = None
    if result.crashes:
        outcome = Outcome.CRASHED
    elif refusal is None and errors and all(errors):
        outcome, excuse = Outcome.STRICTER, errors[0]
    elif refusal is None:
        outcome = Outcome.FALSE_ERROR if errors else Outcome.PASSED
    elif errors:
        outcome = Outcome.CAUGHT
    else:
        excuse = next(filter(None, excuses_of("warning", ("warning",))), None)
        outcome = Outcome.WARNED if excuse else Outcome.MISSED
    return Comparison(variant, refusal, result, outcome, excuse)


def compare_all(
    framework: Framework, variants: Iterable[Variant], environment: Path | None, fresh: bool
) -> Iterator[Comparison]:
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary).resolve()
        (scratch / "home").mkdir()
        with Oracle(framework, environment, scratch / "home", fresh) as oracle:

            def judge(variant: Variant, place: str) -> Comparison:
                # A new path each time, because loaders cache by path.
                folder = variant.write(scratch / place)
                comparison = compare(variant.name, folder, oracle.refusal(variant, folder), framework.exceptions)
                shutil.rmtree(scratch / place)
                return comparison

            for seed in framework.seeds:
                _verify_seed(judge(Variant(seed.name, seed), f"seed-{seed.name}"))
            for number, variant in enumerate(variants):
                yield judge(variant, str(number))


def _verify_seed(seed: Comparison) -> None:
    if seed.refusal is not None:
        raise SetupError(f"the loader refuses the seed {seed.variant}: {seed.refusal}")
    if seed.errors:
        raise SetupError(f"deflint finds an error in the seed {seed.variant}: {seed.errors[0].message}")
    if not seed.result.files:
        raise SetupError(f"deflint recognises nothing in the seed {seed.variant}")
