"""A log's findings, gathered by what caused them."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from tutorial.rules.values import JsonObject

if TYPE_CHECKING:
    from tutorial.rules.report import Finding, RequestReport

MISMATCH = "thinking-prefix-mismatch"
_EXPIRED = "cache-expired"


class Cause(NamedTuple):
    example: "Finding"  # the first that gets its request rejected, or else the first
    example_request: int
    requests: list[int]  # numbered from 1
    conversations: list[str]
    rejected: int  # how many of its requests
    extra_cost: float  # estimated dollars that appending, or following the advice, would have saved

    def to_dict(self, lang: str = "en") -> JsonObject:
        return {
            "rule": self.example.rule,
            "requests": len(self.requests),
            "conversations": len(self.conversations),
            "extra_cost": self.extra_cost,
            "rejected": self.rejected,
            "conversation_ids": self.conversations,
            "example": {"request": self.example_request} | self.example.to_dict(lang),
        }


def causes_of(reports: Sequence["RequestReport"]) -> list[Cause]:
    """The costliest first, then those that get most requests rejected."""
    found: dict[tuple[object, ...], dict[int, Finding]] = {}
    for number, report in enumerate(reports, 1):
        for finding in _root_findings(report):
            found.setdefault(kind_of(finding), {}).setdefault(number, finding)
    causes = [_cause(findings, reports) for findings in found.values()]
    return sorted(causes, key=lambda cause: (-cause.extra_cost, -cause.rejected, -len(cause.requests)))


def is_cause(finding: "Finding") -> bool:
    """Advice is one only if it has a price."""
    return finding.outcome != "advice" or finding.extra_cost > 0


def _cause(findings: dict[int, "Finding"], reports: Sequence["RequestReport"]) -> Cause:
    rejected = [number for number, finding in findings.items() if finding.outcome == "rejected"]
    example = next(iter(rejected or findings))
    conversations = {reports[number - 1].conversation: reports[number - 1] for number in (example, *findings)}
    return Cause(
        example=findings[example],
        example_request=example,
        requests=list(findings),
        conversations=[report.shown_conversation for report in conversations.values()],
        rejected=len(rejected),
        extra_cost=round(sum(_extra_cost(reports[number - 1], each) for number, each in findings.items()), 8),
    )


def kind_of(finding: "Finding") -> tuple[object, ...]:
    """Equal for findings with one cause. A message that was edited and one that was cut out are two."""
    params = finding.params  # `other` is the rule that a recorded error points to
    return finding.rule, params.get("variant"), params.get("other") or None, finding.change and finding.change.kind


def _root_findings(report: "RequestReport") -> Iterator["Finding"]:
    """An edit that invalidates thinking loses the cache too, and counts once."""
    has_mismatch = any(finding.rule == MISMATCH for finding in report.findings)
    for finding in report.findings:
        is_its_effect = has_mismatch and finding.outcome == "cache-lost" and finding.rule != _EXPIRED
        if is_cause(finding) and not is_its_effect:
            yield finding


def _extra_cost(report: "RequestReport", finding: "Finding") -> float:
    cost, appended = report.cache.cost, report.cache.append_cost
    if not report.was_answered or not cost:
        return 0
    if finding.rule == _EXPIRED:
        return max(0, cost - (report.cache.hour_cost or cost))
    is_to_blame = finding.outcome == "cache-lost" or finding.rule == MISMATCH
    return cost - appended if is_to_blame and appended else finding.extra_cost
