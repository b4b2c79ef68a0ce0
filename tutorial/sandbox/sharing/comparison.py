"""Whether a copy of a conversation gets the verdicts of the original."""

from collections import Counter
from collections.abc import Mapping
from typing import Literal, NamedTuple

from tutorial.rules import Report, RequestReport
from tutorial.rules.cache.advice import PROMPT_VARIES


class Mismatch(NamedTuple):
    number: int  # of the request, from 1
    subject: Literal["finding", "request", "cache", "thinking"]
    rule: str = ""


def first_mismatch(original: Report, copy: Report, renamed: Mapping[str, str]) -> Mismatch | None:
    """`renamed` says what the copy's replaced fields were called, for a finding whose path ends in one."""
    for number, (was, now) in enumerate(zip(original.requests, copy.requests, strict=False), 1):
        # Stand-ins keep no likeness between texts, so other advice on the cache may take the place of this one.
        with_priced = all(each.rule != PROMPT_VARIES for each in was.findings)
        before, after = _findings(was, {}, with_priced), _findings(now, renamed, with_priced)
        for rule, _, _ in (before - after) + (after - before):
            return Mismatch(number, "finding", rule)
        if was.cache_state != now.cache_state:
            return Mismatch(number, "cache")
        if _thinking(was) != _thinking(now):
            return Mismatch(number, "thinking")
    counts = {len(original.requests), len(copy.requests)}
    return Mismatch(min(counts) + 1, "request") if len(counts) > 1 else None


def _findings(result: RequestReport, renamed: Mapping[str, str], with_priced: bool) -> Counter[tuple[str, str, str]]:
    """The request's verdict follows from their outcomes."""
    return Counter(
        (finding.rule, finding.outcome, ".".join(renamed.get(key, key) for key in finding.path.split(".")))
        for finding in result.findings
        if with_priced or finding.outcome != "advice" or not finding.extra_cost
    )


def _thinking(result: RequestReport) -> list[tuple[str, str]]:
    return [(block.path, block.state) for block in result.thinking]
