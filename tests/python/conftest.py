import pytest

from deflint.api import Options, open_file
from deflint_rules.common.python.calls import calls_in
from support import write_files


@pytest.fixture
def made(folder):
    """The first call of `kit.Agent` in main.py, which gets the import as its first line."""

    def read(code, **others):
        files = {f"{name}.py": text for name, text in others.items()}
        write_files(folder, {"main.py": f"from kit import Agent\n{code}\n", **files})
        return next(call for call in calls_in(open_file("main.py", Options())) if call.name == "kit.Agent")

    return read
