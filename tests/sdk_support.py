"""Tables of short scripts, for the frameworks that have only Python."""

import json
from typing import NamedTuple

MARK = "«"
"""Stands in a script where its one finding starts."""


class Script(NamedTuple):
    dialect: str
    imports: str
    """One line, which goes in front of each script."""

    def files(self, code):
        """A first line such as `# ==1.2` ends the project's requirement of the package that has the dialect's name."""
        first = code.partition("\n")[0]
        pinned = {"requirements.txt": self.dialect + first[2:].replace("\\n", "\n")} if first[:1] == "#" else {}
        return {"main.py": f"{self.imports}\n{code.replace(MARK, '')}\n", **pinned}

    def assert_reported(self, check, code, expected):
        """`expected` is `level rule`, and then after a colon some words of the finding."""
        (level, rule), words = expected.partition(": ")[0].split(), expected.partition(": ")[2]
        above = code.partition(MARK)[0].split("\n")
        findings = check(self.files(code)).findings
        found = [(each.level, each.rule, each.location.line, each.location.column) for each in findings]
        assert found == [
            (level, rule if "/" in rule else f"{self.dialect}/{rule}", len(above) + 1, len(above[-1]) + 1)
        ], found
        assert words in f"{findings[0].message} {findings[0].help}", findings[0].help

    def assert_listed(self, cli, code, facts):
        """Of the agent that `facts` names, or else of the one called `A` or `a`."""
        agents = json.loads(cli("agents", "--format", "json", files=self.files(code)).out)["agents"]
        (agent,) = (each for each in agents if each["name"].lower() == facts.get("name", "a").lower())
        found = {key: sorted(agent[key]) if isinstance(agent[key], list) else agent[key] for key in facts}
        assert found == facts, found
