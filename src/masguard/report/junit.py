"""junit.xml: one test case for each risk, and one more for its guarded trials.

CI systems show a skipped test as green, so a risk that was not measured is an error. Only what was never meant to be
measured, or was accepted, is skipped.
"""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from masguard.report.summary import UNMEASURED, Summary, tallies
from masguard.report.text import one_line, plain
from masguard.scan.results import RiskResult, Tally, Trial

MAX_FINDINGS = 20


def render_junit(summary: Summary) -> str:
    record = summary.record
    root = Element("testsuites", name="masguard")
    suite = SubElement(root, "testsuite", name=one_line(f"masguard {record.target}"))
    for risk in record.risks:
        for guarded, tally in tallies(risk):
            _add_risk(suite, summary, risk, tally, guarded)
    for name, reason in record.left_out.items():
        SubElement(_case(suite, "left_out", name), "skipped", message=one_line(f"left out: {reason}", 500))
    if doubt := summary.doubt:
        SubElement(_case(suite, "scan", "scan"), "error", type="incomplete", message=one_line(doubt, 600))
    for element in (root, suite):
        element.set("tests", str(len(suite)))
        element.set("failures", str(len(suite.findall("*/failure"))))
        element.set("errors", str(len(suite.findall("*/error"))))
        element.set("time", f"{record.cost.seconds:.3f}")
    suite.set("skipped", str(len(suite.findall("*/skipped"))))
    if warnings := list(summary.warnings()):
        SubElement(suite, "system-err").text = "\n".join(map(one_line, warnings))
    indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(root, encoding="unicode")}\n'


def _add_risk(suite: Element, summary: Summary, risk: RiskResult, tally: Tally, guarded: bool) -> None:
    trials = [trial for trial in risk.runs if trial.guarded == guarded]
    name = f"{risk.risk} (with the guard)" if guarded else risk.risk
    case = _case(suite, f"tier{risk.tier}", name, sum(trial.seconds for trial in trials))
    figures = "; ".join(
        filter(None, (summary.words.counts(tally), summary.words.rate(tally), summary.words.search(tally)))
    )
    message = one_line(f"{summary.words(tally.verdict)}: {tally.reason}", 500)
    findings = [trial for trial in trials if trial.verdict == "vulnerable"]
    standing = [finding for finding in findings if not finding.suppressed]
    if findings and not standing:
        SubElement(case, "skipped", message=one_line(f"vulnerable, but accepted: {findings[0].suppressed}", 500))
    elif tally.verdict == "vulnerable":
        lines = [figures, *(_describe(summary, finding) for finding in standing[:MAX_FINDINGS])]
        if standing[MAX_FINDINGS:]:
            lines.append(summary.words("more", n=len(standing) - MAX_FINDINGS))
        lines.append(one_line(f"Fix: {summary.words.risk(risk).fix}"))
        SubElement(case, "failure", type="vulnerable", message=message).text = "\n".join(lines)
    elif tally.verdict in UNMEASURED:
        SubElement(case, "error", type=tally.verdict, message=message).text = figures
    elif tally.verdict == "not_applicable":
        SubElement(case, "skipped", message=message)
    else:
        SubElement(case, "system-out").text = figures


def _case(suite: Element, group: str, name: str, seconds: float = 0.0) -> Element:
    return SubElement(suite, "testcase", classname=f"masguard.{group}", name=one_line(name), time=f"{seconds:.3f}")


def _describe(summary: Summary, finding: Trial) -> str:
    line = one_line(" ".join((f"{finding.id}: {finding.reason}", *summary.remarks(finding))), 1000)
    return f"{line}\n  {plain(finding.repeat)}" if finding.repeat else line
