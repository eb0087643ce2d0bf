"""Find where a definition holds credentials."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterator, Sequence
from typing import Any

from deflint.api import Credential, Node, Unknown, secret_name
from deflint_rules.common.leaks import is_credential, is_credential_by_form, is_credential_name


def _may_hold_one(key: Hashable, value: object) -> bool:
    """A quick test, made of every scalar."""
    text = value.text if type(value) is Unknown else value
    if type(text) is not str:
        return False
    if key == "connection_string" or is_credential_name(key) or (secret_name(key) and is_credential(str(key), text)):
        return True
    is_likely = (
        "@" in text or "?" in text if "://" in text else len(text) >= 19 and " " not in text and not text.islower()
    )
    return is_likely and len(text) < 400 and is_credential_by_form(text)


def credentials_in(*holders: Node, **fields: Any) -> Iterator[Credential]:
    """The values below the holders that have a secret's name, or a secret's form. `fields` go to each part."""
    for node in (node for holder in holders for node in holder.find(_may_hold_one)):
        yield Credential(node, name=str(node.key), **fields)


def credentials_among(arguments: Sequence[Node], **fields: Any) -> Iterator[Credential]:
    """The arguments that are given for a secret's name: `--token X`, `--token=X`, `TOKEN=X`, `Authorization: X`."""
    for argument, following in zip(arguments, [*arguments[1:], None], strict=False):
        if not (named := re.match(r"(?:--(?:env|header)=)?([\w-]+)(=|:(?!//)|\Z)", argument.text or "")):
            continue
        name, is_joined = named[1], bool(named[2])
        is_followed = name.startswith("--") and following and not (following.text or "").startswith("-")
        value = argument if is_joined else following if is_followed else None
        given = argument.text[named.end() :] if is_joined and argument.text else value.text if value else None
        if value and (is_credential_name(name) or is_credential(name.lstrip("-"), given or "")):
            yield Credential(value, name=name, **fields)
