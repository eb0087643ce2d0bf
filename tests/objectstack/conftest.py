import json

import pytest

_CORE = {
    "agent": {"name": "desk", "label": "Desk", "role": "Clerk", "instructions": "Help."},
    "skill": {"name": "lookup", "label": "Lookup", "tools": []},
    "tool": {"name": "find", "label": "Find", "description": "Finds.", "parameters": {}},
}


@pytest.fixture
def core():
    """The required keys of each kind."""
    return _CORE


@pytest.fixture
def judge(check):
    """Check a definition with more keys, written in a file one to a line from line 2, or as TypeScript text.

    Gives each error and warning as `line:column level rule`, without the dialect's name.
    """

    def run(keys, kind="agent", *, version=None, files=None, notes=False, **options):
        if isinstance(keys, str):
            function = f"define{kind.title()}"
            base = json.dumps(_CORE[kind])[1:-1]
            start = f"import {{ {function} }} from '@objectstack/spec'; {function}({{ ...{{ {base} }},"
            own = {"a.ts": f"{start}\n{keys}\n}});\n"}
        else:
            data = {**keys, **{key: value for key, value in _CORE[kind].items() if key not in keys}}
            lines = ",\n".join(f"{json.dumps(key)}: {json.dumps(value)}" for key, value in data.items())
            own = {f"a.{kind}.json": f"{{\n{lines}\n}}\n"}
        if version:
            own["package.json"] = json.dumps({"dependencies": {"@objectstack/spec": version}})
        result = check({**own, **(files or {})}, **options)
        run.findings = [finding for finding in result.findings if notes or finding.level != "note"]
        assert result.files
        return [f"{f.location.line}:{f.location.column} {f.level} {f.rule.partition('/')[2]}" for f in run.findings]

    return run
