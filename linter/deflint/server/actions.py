"""Code actions: a finding's fix, all safe fixes, and a comment that suppresses."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache

from lsprotocol import types

from deflint.engine.fixing import Fixed, fix
from deflint.model.findings import Finding, Repair, Result
from deflint.report.common import publishable_repair
from deflint.server.snapshot import Snapshot
from deflint.server.suppressing import suppression
from deflint.server.text_edits import differences

QUICK_FIX = types.CodeActionKind.QuickFix.value
FIX_ALL = "source.fixAll.deflint"
_MAX_SUPPRESSIONS = 10


class Actions:
    """The actions of one snapshot. Those that take a check of their own are worked out once."""

    def __init__(self, snapshot: Snapshot, *, versioned: bool) -> None:
        """`versioned` says whether the client takes edits that name a document's version."""
        self._snapshot = snapshot
        self._versioned = versioned
        self._suppress = cache(self._suppression)
        self._fixed = cache(self._safely_fixed)

    def at(self, params: types.CodeActionParams) -> list[types.CodeAction]:
        uri, only = params.text_document.uri, params.context.only
        path = next((path for path, buffer in self._snapshot.buffers.items() if buffer.uri == uri), "")
        findings = self._snapshot.findings.get(path, [])
        found: list[types.CodeAction | None] = []
        if _is_wanted(QUICK_FIX, only):
            here = [finding for finding in findings if _shares_a_line(finding, params.range)]
            found += sorted(self._quick_fixes(here), key=lambda action: not action.is_preferred)
            one_per_comment = {(finding.rule, finding.anchor_line): finding for finding in here}
            found += map(self._suppress, list(one_per_comment.values())[:_MAX_SUPPRESSIONS])
        if _is_wanted(FIX_ALL, only) and any(finding.repair and finding.repair.safe for finding in findings):
            found.append(self._fix_all(path))
        return [action for action in found if action]

    def _quick_fixes(self, findings: Sequence[Finding]) -> Iterator[types.CodeAction]:
        by_repair: dict[Repair, list[Finding]] = {}
        for finding in findings:
            if repair := publishable_repair(finding):
                by_repair.setdefault(repair, []).append(finding)
        for repair, mended in by_repair.items():
            path = repair.replacements[0].location.path
            edits = [self._snapshot.text(path).edit(edit.start, edit.end, edit.text) for edit in repair.replacements]
            is_safe = repair.safe and mended[0] not in self._fixed(mended[0].location.path).withdrawn
            yield types.CodeAction(
                title=repair.title if is_safe else f"{repair.title} (unsafe)",
                kind=QUICK_FIX,
                diagnostics=[self._snapshot.diagnostic(finding) for finding in mended],
                is_preferred=is_safe,
                edit=self._edit(path, edits),
            )

    def _suppression(self, finding: Finding) -> types.CodeAction | None:
        if (insertion := suppression(self._snapshot, finding)) is None:
            return None
        path, (offset, added) = finding.location.path, insertion
        return types.CodeAction(
            title=f"Suppress {finding.rule} here",
            kind=QUICK_FIX,
            diagnostics=[self._snapshot.diagnostic(finding)],
            edit=self._edit(path, [self._snapshot.text(path).edit(offset, offset, added)]),
        )

    def _safely_fixed(self, path: str) -> Fixed:
        """The safe fixes of one file. Only its edits will be made, so they must be safe without the others'."""

        def own(result: Result) -> Result:
            here = (finding for finding in result.findings if finding.location.path == path)
            return result._replace(findings=[finding for finding in here if publishable_repair(finding)])

        snapshot = self._snapshot
        return fix(snapshot.named_for(path), snapshot.options, snapshot.source, unsafe=False, keep=own)[0]

    def _fix_all(self, path: str) -> types.CodeAction | None:
        snapshot = self._snapshot
        after = next((change.after.decode() for change in self._fixed(path).changes if change.path == path), None)
        if after is None:
            return None
        edits = [snapshot.text(path).edit(*edit) for edit in differences(snapshot.text(path).body, after)]
        return types.CodeAction("Apply all of deflint's safe fixes", kind=FIX_ALL, edit=self._edit(path, edits))

    def _edit(self, path: str, edits: list[types.TextEdit]) -> types.WorkspaceEdit:
        uri, buffer = self._snapshot.uri(path), self._snapshot.buffers.get(path)
        if not self._versioned:
            return types.WorkspaceEdit(changes={uri: edits})
        document = types.OptionalVersionedTextDocumentIdentifier(uri=uri, version=buffer.version if buffer else None)
        return types.WorkspaceEdit(document_changes=[types.TextDocumentEdit(document, edits)])


def _is_wanted(kind: str, only: Sequence[str] | None) -> bool:
    return not only or any(not wanted or f"{kind}.".startswith(wanted + ".") for wanted in only)


def _shares_a_line(finding: Finding, selection: types.Range) -> bool:
    """Whole lines count, since the cursor is seldom right on the finding."""
    start, end = selection.start, selection.end
    last = end.line - 1 if end.line > start.line and end.character == 0 else end.line
    return finding.location.line - 1 <= last and start.line <= finding.location.end_line - 1
