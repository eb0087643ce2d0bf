import pytest


@pytest.fixture
def found(lint, folder):
    """The findings of one file, each as `line:column level rule`, without the dialect."""

    def run(text, path="checks/a.yaml"):
        places = lint({path: text})
        (folder / path).unlink()
        return [place.removeprefix(f"{path}:").replace("cleveragents/", "") for place in places]

    return run


@pytest.fixture
def fixed(cli, folder):
    """A file's text after `--fix --unsafe-fixes`."""

    def run(text, path="checks/a.yaml"):
        cli("check", "--fix", "--unsafe-fixes", files={path: text})
        return (folder / path).read_bytes().decode()

    return run
