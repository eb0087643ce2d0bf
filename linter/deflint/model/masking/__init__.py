"""The ways into the masking step: from a document, a file or a node."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from deflint.base.masking import blank_out, replace_with_mask
from deflint.base.masking.forms import secret_forms
from deflint.base.masking.repeats import Repeats
from deflint.model.dialect import Definition
from deflint.model.document import Document, Syntax
from deflint.model.files import File
from deflint.model.masking.document import Secrets
from deflint.model.nodes import Node
from deflint.model.parts import Credential
from deflint.model.problems import KeyPath


class _Known:
    """What is kept with a file: the `Credential` parts of its definitions, and the secrets of its documents."""

    def __init__(self, file: File) -> None:
        self.definitions = file.project.load(file)
        self.parts: dict[Document, list[Credential]] = {}
        self.secrets: dict[tuple[Document, tuple[KeyPath, ...]], Secrets] = {}
        for part in (part for definition in self.definitions for part in _credentials(definition)):
            self.parts.setdefault(part.node.document, []).append(part)


def _credentials(definition: Definition) -> list[Credential]:
    try:
        return [part for part in definition.sound_parts if isinstance(part, Credential)]
    except MemoryError:
        raise
    except Exception:  # The rules that need the parts report this bug. Masking goes on without them.
        return []


def secrets_of(document: Document, reader: Definition | None = None) -> Secrets:
    """A document's credentials. `reader` is a definition in another file that may have parts in it."""
    known = document.file.derive(_Known)
    others = _credentials(reader) if reader and reader.file is not document.file else ()
    more = [part for part in others if part.node.document is document]
    key = document, tuple(part.node.path for part in more)
    if key not in known.secrets:
        known.secrets[key] = Secrets(document, [*known.parts.get(document, ()), *more])
    return known.secrets[key]


def secrets_in(file: File) -> list[Secrets]:
    """The credentials of each document of a file, or of its bare text if no dialect reads it by itself."""
    documents = dict.fromkeys(definition.node.document for definition in file.derive(_Known).definitions)
    return [secrets_of(found) for found in documents if found.file is file.real] or [Secrets(Document(file, Syntax()))]


def masked_text(file: File, other: File) -> str:
    """A whole file with asterisks for its credentials, and for those that only its `other` version shows as such."""
    text, own = file.text, secrets_in(file)
    repeats = Repeats({value for secrets in (*own, *secrets_in(other)) for value in secrets.distinctive})
    return blank_out(text, {*(span for secrets in own for span in secrets.spans(0, len(text))), *repeats.find(text)})


def scrubber(files: Iterable[File]) -> Callable[[str], str]:
    """A function that masks these files' credentials in a notice or a crash, which may quote anything."""
    repeats = Repeats({value for file in files for secrets in secrets_in(file) for value in secrets.values})
    return lambda text: replace_with_mask(text, [*repeats.find(text), *secret_forms(text)])


def masked_value(node: Node) -> object:
    """A node's value as plain data that is fit to show: `MASK` stands for each credential, in a string or as one.

    References such as `${NAME}` stay, and an unknown value is given as it is written. Call it from a rule or a
    command, not while loading or validating: it asks for the definition's parts.
    """
    if node.is_mapping:
        return {masked_key(entry): masked_value(entry) for entry in node.entries()}
    if node.is_list:
        return [masked_value(item) for item in node.items()]
    return secrets_of(node.document).masked(node, is_key=False)


def masked_key(node: Node) -> object:
    """A node's key, masked as by `masked_value`. YAML reads the credential in `api_key: {abc}` as a key."""
    return secrets_of(node.document).masked(node, is_key=True)
