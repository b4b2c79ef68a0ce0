"""What to fix first in a log of many conversations, in words, for the terminal and the sandbox alike."""

from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from tutorial.formats.phrases import counted, dollars, say
from tutorial.formats.verdicts import Mark, mark_of
from tutorial.rules import RequestReport
from tutorial.rules.causes import Cause, causes_of, is_cause

_FATES = "accepted", "rejected", "uncertain", "unanswered"


class Priority(NamedTuple):
    number: int
    group: str  # its heading
    cause: Cause
    mark: Mark
    reach: str  # its requests, conversations and cost


def priorities(reports: Sequence[RequestReport], lang: str) -> list[Priority]:
    """Refusals and dollars cannot be weighed against each other, so each has a ranking of its own."""
    causes = causes_of(reports)
    groups = {
        "refused": sorted((each for each in causes if each.rejected), key=lambda each: -each.rejected),
        "costly": [each for each in causes if each.extra_cost > 0 and not each.rejected],
        "other": [each for each in causes if each.extra_cost <= 0 and not each.rejected],
    }
    ranked = [(say(f"causes-{group}", lang), cause) for group, members in groups.items() for cause in members]
    return [
        Priority(number, group, cause, mark_of(cause.example.outcome, lang), _reach(cause, lang))
        for number, (group, cause) in enumerate(ranked, 1)
    ]


def by_urgency(ranked: Sequence[Priority]) -> list[Priority]:
    """The groups take turns, so that a list that is cut short keeps the head of each."""
    groups: dict[str, list[Priority]] = {}
    for each in ranked:
        groups.setdefault(each.group, []).append(each)
    return [each for row in zip_longest(*groups.values()) for each in row if each]


def tally(reports: Sequence[RequestReport], lang: str) -> str:
    verdicts: Counter[str] = Counter(map(_fate, reports))
    counts = [counted(name, verdicts[name], lang) for name in _FATES if verdicts[name]]
    return f"{_spread(len(reports), len({report.conversation for report in reports}), lang)}: {', '.join(counts)}."


def other_advice(reports: Sequence[RequestReport]) -> list[tuple[str, int]]:
    """The rules of the advice that has no price, each with its number of requests, the commonest first."""
    found = (dict.fromkeys(each.rule for each in report.findings if not is_cause(each)) for report in reports)
    return Counter(rule for rules in found for rule in rules).most_common()


def _fate(report: RequestReport) -> str:
    """One that would be rejected counts as such even without an answer, as it does in its cause."""
    return "unanswered" if report.went_unjudged and report.verdict != "rejected" else report.verdict


def _spread(requests: int, conversations: int, lang: str) -> str:
    counts = {"requests": requests, "conversations": conversations}
    return say("spread", lang, **{name: counted(name, count, lang) for name, count in counts.items()})


def _reach(cause: Cause, lang: str) -> str:
    parts = [_spread(len(cause.requests), len(cause.conversations), lang)]
    if 0 < cause.rejected < len(cause.requests):
        parts.append(counted("rejected", cause.rejected, lang))
    if cause.extra_cost > 0:
        parts.append(say("extra-cost", lang, cost=dollars(cause.extra_cost, lang)))
    return ", ".join(parts)
