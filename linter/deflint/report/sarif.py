"""SARIF 2.1.0, within what GitHub code scanning accepts."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from deflint.base import __version__
from deflint.base.paths import shown_path
from deflint.model.findings import Finding, Level, Location, Repair, Result
from deflint.report.common import as_json, fingerprints, full_message, printable, publishable_repair
from deflint.report.placing import for_host
from deflint.report.rule_docs import rule_markdown, rule_text

if TYPE_CHECKING:
    from deflint.model.rules import Rule

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
# The project has no web page to link to, so the link holds the information itself.
_INFORMATION = "data:text/plain," + quote('deflint checks AI-agent definition files. See "deflint explain RULE".')
_MAX_RESULTS = 25_000
_MAX_RELATED = 9
_LONGEST_DESCRIPTION = 1024

Json = dict[str, Any]


def render(result: Result, colour: bool) -> str:
    result = for_host(result)
    entries = list(zip(result.findings, fingerprints(result.findings), strict=True))
    notifications = [
        {
            "level": "error",
            "message": _message(f"{shown_path(crash.path)}: {crash.step} failed: {crash.error}"),
        }
        for crash in result.crashes
    ]
    if len(entries) > _MAX_RESULTS:  # GitHub would reject the whole file.
        text = f"Only the {_MAX_RESULTS} most severe of {len(entries)} findings are listed."
        notifications.append({"level": "warning", "message": _message(text)})
        entries = sorted(entries, key=lambda entry: -entry[0].level.rank)[:_MAX_RESULTS]
    rule_ids = sorted({finding.rule for finding, _ in entries})
    driver = {
        "name": "deflint",
        "informationUri": _INFORMATION,
        "semanticVersion": __version__,
        "rules": [_rule(result.rules[id]) for id in rule_ids],
    }
    run = {
        "tool": {"driver": driver},
        "invocations": [{"executionSuccessful": not result.crashes, "toolExecutionNotifications": notifications}],
        "columnKind": "unicodeCodePoints",
        "artifacts": [{"location": _artifact(path)} for path in sorted({file.project_path for file in result.files})],
        "results": [_result(finding, fingerprint, rule_ids.index(finding.rule)) for finding, fingerprint in entries],
    }
    return as_json({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]})


def _message(text: str) -> Json:
    # Braces would be placeholders, and "](" would end a link.
    return {"text": printable(text).replace("{", "{{").replace("}", "}}").replace("](", "\\](")}


def _rule(rule: Rule) -> Json:
    explanation = " ".join(rule.explanation.partition("\n\n")[0].split()) or rule.summary
    severity = rule.security_severity
    return {
        "id": rule.id,
        "name": rule.id.replace("/", "-").title().replace("-", ""),
        "shortDescription": _description(rule.summary),
        "fullDescription": _description(explanation),
        "help": {"text": rule_text(rule), "markdown": rule_markdown(rule)},
        "defaultConfiguration": {"level": rule.level},
        "properties": {
            "tags": [rule.id.partition("/")[0], *(["security"] if severity else [])],
            **({"security-severity": f"{severity:.1f}"} if severity else {}),
            "problem.severity": "recommendation" if rule.level is Level.NOTE else rule.level,
        },
    }


def _description(text: str) -> Json:
    while len((description := _message(text))["text"]) > _LONGEST_DESCRIPTION:
        text = text[:-1]  # Cutting the escaped text could part a pair of braces.
    return description


def _result(finding: Finding, fingerprint: str, rule_index: int) -> Json:
    entry: Json = {
        "ruleId": finding.rule,
        "ruleIndex": rule_index,
        "level": finding.level,
        "message": _message(full_message(finding)),
        "locations": [_location(finding.location)],
        "partialFingerprints": {"deflint/v1": fingerprint},
    }
    if finding.related:
        entry["relatedLocations"] = [
            {"id": number, **_location(excerpt.location), "message": _message(excerpt.label)}
            for number, excerpt in enumerate(finding.related[:_MAX_RELATED], 1)
        ]
    if repair := publishable_repair(finding):
        entry["fixes"] = [_fix(repair)]
    return entry


def _fix(repair: Repair) -> Json:
    replacements = [
        {"deletedRegion": _region(edit.location), "insertedContent": {"text": edit.text}}
        for edit in repair.replacements
    ]
    artifact = _artifact(repair.replacements[0].location.project_path)
    return {
        "description": _message(repair.title),
        "artifactChanges": [{"artifactLocation": artifact, "replacements": replacements}],
        "properties": {"safe": repair.safe},
    }


def _location(location: Location) -> Json:
    return {
        "physicalLocation": {
            "artifactLocation": _artifact(location.project_path),
            "region": _region(location),
        }
    }


def _artifact(project_path: str) -> Json:
    return {"uri": quote(os.fsencode(project_path)), "uriBaseId": "%SRCROOT%"}


def _region(location: Location) -> Json:
    return {
        "startLine": location.line,
        "startColumn": location.column,
        "endLine": location.end_line,
        "endColumn": location.end_column,
    }
