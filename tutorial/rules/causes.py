"""A log's findings, gathered by what caused them."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from tutorial.rules.values import JsonObject

if TYPE_CHECKING:
    from tutorial.rules.report import Finding, RequestReport

_MISMATCH = "thinking-prefix-mismatch"


class Cause(NamedTuple):
    example: "Finding"  # in the first of its requests
    requests: list[int]  # numbered from 1
    conversations: list[str]
    rejected: int  # how many of its requests
    extra_cost: float  # estimated dollars that appending would have saved

    def to_dict(self, lang: str = "en") -> JsonObject:
        return {
            "rule": self.example.rule,
            "requests": len(self.requests),
            "conversations": len(self.conversations),
            "extra_cost": self.extra_cost,
            "rejected": self.rejected,
            "conversation_ids": self.conversations,
            "example": {"request": self.requests[0]} | self.example.to_dict(lang),
        }


def causes_of(reports: Sequence["RequestReport"]) -> list[Cause]:
    """The costliest first, then those that get most requests rejected. Advice is no cause."""
    found: dict[tuple[object, ...], dict[int, Finding]] = {}
    for number, report in enumerate(reports, 1):
        for finding in _root_findings(report):
            found.setdefault(kind_of(finding), {}).setdefault(number, finding)
    causes = [
        Cause(
            example=next(iter(findings.values())),
            requests=list(findings),
            conversations=list(dict.fromkeys(reports[number - 1].shown_conversation for number in findings)),
            rejected=sum(finding.outcome == "rejected" for finding in findings.values()),
            extra_cost=round(sum(_extra_cost(reports[number - 1], each) for number, each in findings.items()), 8),
        )
        for findings in found.values()
    ]
    return sorted(causes, key=lambda cause: (-cause.extra_cost, -cause.rejected, -len(cause.requests)))


def kind_of(finding: "Finding") -> tuple[object, ...]:
    """Equal for findings with one cause. A message that was edited and one that was cut out are two."""
    return finding.rule, finding.params.get("variant"), finding.change and finding.change.kind


def _root_findings(report: "RequestReport") -> Iterator["Finding"]:
    """An edit that invalidates thinking loses the cache too, and counts once."""
    has_mismatch = any(finding.rule == _MISMATCH for finding in report.findings)
    for finding in report.findings:
        if finding.outcome != "advice" and not (has_mismatch and finding.outcome == "cache-lost"):
            yield finding


def _extra_cost(report: "RequestReport", finding: "Finding") -> float:
    cost, appended = report.cache.cost, report.cache.append_cost
    if finding.rule == "cache-expired":
        return max(0, cost - report.cache.hour_cost) if report.was_answered and cost and report.cache.hour_cost else 0
    is_to_blame = finding.outcome == "cache-lost" or finding.rule == _MISMATCH
    return cost - appended if is_to_blame and report.was_answered and cost and appended else 0
