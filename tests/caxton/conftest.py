import pytest


@pytest.fixture
def found(lint):
    """The findings of one agent, each as `line:column level rule`, without the dialect."""
    return lambda text: [place.removeprefix("a.toml:").replace("caxton/", "") for place in lint({"a.toml": text})]


@pytest.fixture
def fixed(cli, folder):
    """An agent's text after `--fix` and any further flags."""

    def run(text, *flags):
        cli("check", "--fix", *flags, files={"a.toml": text})
        return (folder / "a.toml").read_bytes().decode()

    return run
