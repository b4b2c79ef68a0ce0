"""A request's three verdicts in words, for the terminal and for the pages alike."""

from typing import NamedTuple

from tutorial.formats.phrases import say
from tutorial.rules import RequestReport

_TONES = {
    "ok": ("accepted", "kept", "valid"),
    "fail": ("rejected", "invalid"),
    "warn": ("uncertain", "thinking-lost", "cache-lost", "lost", "expired", "unreadable"),
}
_TONE_OF = {state: tone for tone, states in _TONES.items() for state in states}


class Mark(NamedTuple):
    tone: str  # "ok", "warn", "fail" or "quiet"
    word: str


class Verdict(NamedTuple):
    subject: str  # "request", "cache" or "thinking"
    label: str
    state: str
    mark: Mark


def mark_of(outcome: str, lang: str) -> Mark:
    """For the outcome of a finding, or for a thinking block that is invalid or unreadable."""
    return Mark(_TONE_OF.get(outcome, "quiet"), say(f"outcome-{outcome}", lang))


def verdicts_of(report: RequestReport, lang: str, *, brief: bool = False) -> list[Verdict]:
    """`brief` words hold for every request with the same states, as a row of a table must."""
    is_refused = report.verdict == "rejected" and not brief  # it reads and writes nothing, so say what would happen
    cache, thinking, change = report.cache_state, report.thinking_state, report.cache.first_change
    count = sum(block.state == thinking for block in report.thinking)
    is_counted = thinking not in ("none", "unknown") and not brief
    states = {"request": report.verdict, "cache": cache, "thinking": thinking}
    endings = {
        "request": "-400" * is_refused,
        "cache": "-from" * (cache == "lost" and bool(change)) + "-would" * (is_refused and cache in ("kept", "lost")),
        "thinking": ("-one" if count == 1 else "-many") * is_counted,
    }
    verdicts = []
    for subject, state in states.items():
        word = say(f"{subject}-{state}{endings[subject]}", lang, path=change, count=count)
        verdicts.append(
            Verdict(subject, say(f"{subject}-label", lang), state, Mark(_TONE_OF.get(state, "quiet"), word))
        )
    return verdicts


def stated(subject: str, state: str, lang: str) -> Verdict:
    """A verdict for which there is no report, such as one that a lesson claims."""
    mark = Mark(_TONE_OF.get(state, "quiet"), say(f"{subject}-{state}", lang))
    return Verdict(subject, say(f"{subject}-label", lang), state, mark)


def overall(report: RequestReport, lang: str) -> Mark:
    """One mark for a whole request: its worst finding, advice aside."""
    if report.thinking_state == "invalid" and report.verdict != "rejected":
        return mark_of("thinking-lost", lang)._replace(tone="fail")
    worst = report.findings[0].outcome if report.findings else "advice"
    return mark_of("accepted" if worst == "advice" else worst, lang)
