"""Predicted beside actual, in words, for the terminal and for the pages alike."""

from collections.abc import Iterator
from typing import NamedTuple

from tutorial.formats.phrases import dollars, figure, say
from tutorial.rules import Report, RequestReport
from tutorial.rules.report import Totals, state_shown_by


class Pair(NamedTuple):
    label: str
    predicted: str
    actual: str
    agrees: bool | None


def pairs_of(report: RequestReport, lang: str) -> list[Pair]:
    """The verdict and the cache, as far as each was recorded."""
    recorded, pairs = report.recorded, []
    if recorded and recorded.status:
        word = say("no-answer" if report.went_unjudged else f"request-{report.verdict}", lang)
        words = say(f"request-{recorded.verdict}", lang), f"{word} ({recorded.status})"
        pairs.append(Pair(say("verdict-label", lang), *words, recorded.verdict_agrees))
    if recorded and report.cache.is_recorded:
        actual = state_shown_by(report.cache) if recorded.cache_agrees is None else report.cache_state
        words = say(f"cache-{recorded.cache_state}", lang), say(f"cache-{actual}", lang)
        pairs.append(Pair(say("cache-label", lang), *words, recorded.cache_agrees))
    return pairs


def is_presumed_accepted(report: RequestReport) -> bool:
    """Only because no rule is broken: the API is not recorded to have answered it."""
    return report.verdict == "accepted" and not report.has_recorded_verdict


def agreement_lines(report: Report, lang: str) -> Iterator[str]:
    if not (agreement := report.agreement):
        return
    for subject, tally in agreement._asdict().items():
        counts = {name: figure(count, lang) for name, count in tally._asdict().items()}
        sentences = [say(f"agreed-{subject}", lang, **counts)] * bool(tally.compared)
        sentences += [say(f"undecided-{subject}", lang, **counts)] * bool(tally.undecided)
        if sentences:
            yield " ".join(sentences)
    if any(tally.agreed < tally.compared for tally in agreement):
        yield say("record-wins", lang)


def lifetime_note(totals: Totals, lang: str) -> str:
    """Whether the one-hour lifetime would have paid; nothing if no entry expired, or it would change nothing."""
    if totals.cost is None or totals.hour_cost is None or abs(totals.hour_cost - totals.cost) < 1e-6:
        return ""
    key = "hour-pays" if totals.hour_cost < totals.cost else "hour-costs-more"
    return say(key, lang, hour=dollars(totals.hour_cost, lang), cost=dollars(totals.cost, lang))
