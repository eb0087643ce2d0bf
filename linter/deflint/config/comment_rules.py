"""The rules about suppression comments. The engine finds their problems itself."""

from deflint.model.dialect import Definition
from deflint.model.findings import Level
from deflint.model.rules import Rule


def _example(comment: str, line: str = "owner: 7") -> dict[str, str]:
    return {
        "bot.yaml": f"{line}{comment}\n",
        "deflint.toml": '[[schemas]]\nname = "owner"\nschema = "owner.json"\npaths = ["bot.yaml"]\n',
        "owner.json": '{"properties": {"owner": {"type": "string"}}}\n',
    }


UNUSED = Rule(
    "deflint/unused-suppression",
    Level.WARNING,
    Definition,
    lambda _: (),
    """A suppression comment matches no finding.

    The mistake it excused is gone, or the comment is on the wrong line. Left in place, it would hide a
    future mistake.
    """,
    bad=_example("  # deflint: ignore[team/owner]", "owner: billing"),
    good=_example("", "owner: billing"),
    fixable=True,
)
INVALID = Rule(
    "deflint/invalid-suppression",
    Level.WARNING,
    Definition,
    lambda _: (),
    """A suppression comment is malformed or names no known rule.

    Such a comment suppresses nothing. Write `deflint: ignore[rule, rule]` or `deflint: ignore-file[rule]`,
    followed by a reason if you like.
    """,
    bad=_example("  # deflint: ignore[team/onwer]"),
    good=_example("  # deflint: ignore[team/owner] numbered until the teams have names"),
)
RULES = (UNUSED, INVALID)
