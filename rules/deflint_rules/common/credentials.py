"""Find where a definition holds credentials, and which of them are written out."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterator, Sequence

from deflint.api import Credential, Node, Problem, Unknown, embedded_secrets, is_secret_key

_PLACEHOLDER = (
    r"(?i)\.\.\.|\$\{?\w|<.*>|your[-_ ]|x{4}|\*{3}|^\s*$|^[.~]{0,2}/\S+\.\w{2,4}$|\.(json|pem)$"
    r"|^(ollama|none|empty|dummy|unused|not.needed|change.?me|todo|true|false)$"
)
_CONNECTION_SECRET = r"(?i)(?:^|[; ])(?:password|pwd|accountkey)=([^; ]+)"


def _may_hold_one(key: Hashable, value: object) -> bool:
    """A quick test, made of every scalar."""
    text = value.text if type(value) is Unknown else value
    if type(text) is not str:
        return False
    if key == "connection_string" or is_secret_key(key):
        return True
    is_likely = (
        "@" in text or "?" in text if "://" in text else len(text) >= 19 and " " not in text and not text.islower()
    )
    return is_likely and len(text) < 400 and bool(embedded_secrets(text))


def credentials_in(*holders: Node, instead: str = "", is_pasted: bool = False) -> Iterator[Credential]:
    """The values below the holders that have a secret's name, or a secret's form."""
    for node in (node for holder in holders for node in holder.find(_may_hold_one)):
        yield Credential(node, name=str(node.key), instead=instead, is_pasted=is_pasted)


def credentials_among(arguments: Sequence[Node], instead: str = "") -> Iterator[Credential]:
    """The values of the flags that have a secret's name: `--token VALUE` and `--token=VALUE`."""
    for argument, following in zip(arguments, [*arguments[1:], None], strict=False):
        flag, equals, _ = (argument.text or "").partition("=")
        value = argument if equals else following if following and not (following.text or "").startswith("-") else None
        if value and flag.startswith("--") and is_secret_key(flag):
            yield Credential(value, name=flag, instead=instead)


def plain_credential(part: Credential) -> Iterator[Problem]:
    """The problem for a credential that is neither a placeholder nor taken from the environment."""
    text, is_variable = part.text, part.node.is_unknown and part.text.startswith("${") and part.text.endswith("}")
    if is_variable or part.node.file.project_path.startswith("../"):  # A user's own config is in no repository.
        return
    secrets = [text.removeprefix(f"{part.name}=")]
    if not is_secret_key(part.name):
        secrets = re.findall(_CONNECTION_SECRET, text) if part.name == "connection_string" else []
        secrets += [text[start:end] for start, end in embedded_secrets(text)]
    if not all(re.search(_PLACEHOLDER, secret) for secret in secrets):
        help = f'write "{part.instead}" and set that environment variable; replace the credential if it was committed'
        yield Problem(part.node, f"{part.node.label} holds a credential in plain text", help)
