"""JUnit XML: a suite for each file, a failed case for each finding, and a passed case for each clean file."""

from __future__ import annotations

from collections import Counter
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from deflint.base.paths import shown_path
from deflint.model.findings import Result
from deflint.report.common import full_message, place, printable


def render(result: Result, colour: bool) -> str:
    report = Element("testsuites", name="deflint")
    names = {file.path: file.project_path for file in result.files}
    suites = {name: _Suite(report, name) for name in sorted(names.values())}

    def suite(name: str) -> _Suite:
        return suites.get(name) or suites.setdefault(name, _Suite(report, name))

    for finding in result.findings:
        location, message = finding.location, printable(full_message(finding))
        case = suite(location.project_path).add_case(f"{finding.rule} at {place(location)}")
        case.set("line", str(location.line))
        # GitLab shows only the text, so it repeats the place.
        text = f"{finding.level} at {printable(place(location))}: {message} [{finding.rule}]"
        SubElement(case, "failure", type=finding.level, message=message).text = text
    for crash in result.crashes:
        name, message = names.get(crash.path) or shown_path(crash.path), printable(crash.error)
        case = suite(name).add_case(f"{crash.step} on {name}")
        SubElement(case, "error", type="internal", message=message).text = f"internal error: {message}"
    for name, each in suites.items():
        if not len(each.element):
            each.add_case(name)
    for element in (report, *report):
        for attribute, tag in (("tests", "testcase"), ("failures", "failure"), ("errors", "error")):
            element.set(attribute, str(len(element.findall(f".//{tag}"))))
    indent(report)
    # The same XML, but no command to an Actions runner.
    text = tostring(report, encoding="unicode").replace("##[", "##&#91;")
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n'


class _Suite:
    def __init__(self, report: Element, file: str) -> None:
        self._file = printable(file)
        self._names: Counter[str] = Counter()
        self.element = SubElement(report, "testsuite", name=self._file)

    def add_case(self, name: str) -> Element:
        self._names[name] += 1
        unique = f"{name} ({self._names[name]})" if self._names[name] > 1 else name  # GitLab drops namesakes.
        return SubElement(
            self.element, "testcase", classname="deflint", name=printable(unique), file=self._file, time="0"
        )
