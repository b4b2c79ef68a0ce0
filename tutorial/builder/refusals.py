"""Why the practice endpoint refused a call. Its own signatures tell it more than a log tells a replay."""

from collections.abc import Sequence
from typing import Any

from tutorial.formats.packed import REFUSED
from tutorial.rules import Report, RequestReport
from tutorial.rules.envelope import open_envelope
from tutorial.rules.report import OUTCOMES, verdict_of
from tutorial.simulate.recall import recall

_FAULTS = ("rejected", "uncertain", "thinking-lost")  # the replay knows more about the cache


def with_refusals(report: Report, requests: Sequence[Any], platform: str) -> Report:
    """The signatures are read again, so the verdict follows whatever has been edited since the call."""
    results = [
        _by_its_signatures(result, request, platform) if _is_unexplained(result, request) else result
        for result, request in zip(report.requests, requests, strict=True)
    ]
    return report._replace(requests=results)


def _is_unexplained(result: RequestReport, request: Any) -> bool:
    was_refused = isinstance(request, dict) and request.get(REFUSED) is True
    return was_refused and result.verdict != "rejected"


def _by_its_signatures(result: RequestReport, request: dict[str, Any], platform: str) -> RequestReport:
    opened = open_envelope(request)
    # Only a replay sees through a summary, and it has already done so.
    recalled = recall({"headers": opened.headers, "body": opened.body}, platform, (), lambda summary: None)
    own, known = recalled.checked.report, {finding.rule for finding in result.findings}
    news = [each for each in (*recalled.damage, *own.findings) if each.rule not in known and each.outcome in _FAULTS]
    findings = sorted([*news, *result.findings], key=lambda finding: OUTCOMES.index(finding.outcome))
    invalid = {each.path for each in recalled.damage} | {each.path for each in own.thinking if each.state == "invalid"}
    thinking = [block._replace(state="invalid") if block.path in invalid else block for block in result.thinking]
    return result._replace(verdict=verdict_of(findings), findings=findings, thinking=thinking)
