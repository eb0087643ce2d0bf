"""Read a log as the GitHub Actions runner does."""

import re
from typing import NamedTuple

KNOWN = {
    *("error", "warning", "notice", "debug", "group", "endgroup", "echo", "add-mask", "add-matcher"),
    *("remove-matcher", "set-output", "save-state", "set-env", "add-path", "stop-commands"),
}


class Command(NamedTuple):
    name: str
    properties: dict
    message: str


def _decode(text, escapes):
    return re.sub(f"%({escapes})", lambda match: chr(int(match[1], 16)), text)


def _parse(line, names):
    if (match := re.match(r"\s*::(.*?)::(.*)", line)) and match[1].split(" ")[0].lower() in names:
        name, _, listed = match[1].partition(" ")
        pairs = (pair.split("=", 1) for pair in listed.split(",") if "=" in pair)
        properties = {key: _decode(value, "25|0D|0A|3A|2C") for key, value in pairs}
        return Command(name, properties, _decode(match[2], "25|0D|0A"))
    if (match := re.search(r"##\[([^ \]]*)[^\]]*\](.*)", line)) and match[1].lower() in names:
        return Command(match[1], {}, match[2])
    return None


def commands(log):
    """The commands that the runner would obey."""
    obeyed, token = [], None
    for line in re.split(r"\r\n|\r|\n", log):
        if token:
            token = None if _parse(line, {token}) else token
        elif command := _parse(line, KNOWN):
            if command.name == "stop-commands":
                token = command.message
            else:
                obeyed.append(command)
    assert token is None, "commands were never resumed"
    return obeyed
