"""Recorded usage replaces the estimate, and settles what became of the cache."""

from typing import NamedTuple

from tutorial.rules.cache.store import priced
from tutorial.rules.recording import Usage
from tutorial.rules.report import CacheReport, CacheState, Finding, RequestReport, state_shown_by
from tutorial.rules.request import Request

_SIZE_ADVICE = ("cache-prefix-near-minimum", "cache-prefix-too-short")
_ESTIMATE_ERROR = 1.2  # how far the estimate for a part of a prompt may be out, once the whole is known
_SLACK = 0.98  # an entry may be read at a few tokens less than it was written


class KnownSizes(NamedTuple):
    """In tokens, of the entries whose writing was recorded."""

    hit: int | None  # the one that the request should read
    missed: int | None  # the one that it should miss, after an edit or a pause


def with_usage(
    report: RequestReport, request: Request, usage: Usage, sizes: KnownSizes
) -> tuple[RequestReport, bool | None]:
    """Also whether the prediction held; None where it left the matter open, or the counts cannot tell."""
    predicted, state, findings = report.cache, report.cache_state, report.findings
    actual = state_shown_by(usage)
    agrees: bool | None = None
    if usage.is_one_pass or actual == "off":
        findings = [each for each in findings if each.rule not in _SIZE_ADVICE or actual == state]
        if state == "uncertain" or (state, actual) == ("cold", "kept"):  # the log may begin with the cache warm
            state = actual
        elif difference := _difference(report, usage, actual, sizes):
            agrees, state = False, "lost" if difference == "missed" else actual
            findings = [each for each in findings if each.outcome != "cache-lost"]
            finding = _finding(difference, predicted, usage)
            if difference == "missed":
                finding = finding._replace(extra_cost=_cost_of_the_miss(predicted, usage, sizes, request))
            findings.append(finding)
        else:
            agrees = True
    cache = _counted(predicted, usage, keeps_losses=agrees is not False)
    counted = {"cache-expired": cache.expired_tokens}
    findings = [
        each._replace(params={**each.params, "tokens": tokens})
        if agrees and each.outcome == "cache-lost" and (tokens := counted.get(each.rule, cache.lost_tokens))
        else each
        for each in findings
    ]
    return report._replace(findings=findings, cache=priced(cache, request), cache_state=state), agrees


def _difference(report: RequestReport, usage: Usage, actual: CacheState, sizes: KnownSizes) -> str | None:
    predicted, state = report.cache, report.cache_state
    if (actual == "off") != (predicted.read_tokens + predicted.written_tokens == 0):
        return "off" if actual == "off" else "cached"
    if state == "kept" and usage.read_tokens < (sizes.hit or 1) * _SLACK:
        return "missed"
    if state in ("lost", "expired") and usage.read_tokens:
        halfway = predicted.read_tokens + _missed_tokens(report) / 2
        enough = sizes.missed or _scale(predicted, usage) * max(halfway, predicted.read_tokens * _ESTIMATE_ERROR)
        return "read" if usage.read_tokens >= enough else None
    return None


def _missed_tokens(report: RequestReport) -> int:
    counts = (each.params.get("tokens") for each in report.findings if each.outcome == "cache-lost")
    return sum(count for count in counts if isinstance(count, int))


def _scale(predicted: CacheReport, usage: Usage) -> float:
    return (usage.read_tokens + usage.written_tokens + usage.uncached_tokens) / max(predicted.total_tokens, 1)


def _finding(difference: str, predicted: CacheReport, usage: Usage) -> Finding:
    path = predicted.read_through or next(reversed(predicted.breakpoints), "messages")
    params = {"tokens": predicted.read_tokens, "read": usage.read_tokens}
    if difference == "missed":
        return Finding("recorded-cache-differs", "cache-lost", path, params)
    return Finding("recorded-cache-differs", "advice", path, params | {"variant": difference})


def _cost_of_the_miss(predicted: CacheReport, usage: Usage, sizes: KnownSizes, request: Request) -> float:
    expected = sizes.hit or round(predicted.read_tokens * _scale(predicted, usage))
    cache = _counted(predicted, usage, keeps_losses=False)
    cache = priced(cache._replace(lost_tokens=max(0, expected - usage.read_tokens)), request)
    return round(cache.cost - cache.append_cost, 8) if cache.cost and cache.append_cost else 0


def _counted(predicted: CacheReport, usage: Usage, *, keeps_losses: bool) -> CacheReport:
    """No record says what a request might have read, so those parts stay estimates, in proportion to the whole."""
    scale = _scale(predicted, usage) * keeps_losses
    expired = min(round(predicted.expired_tokens * scale), usage.written_tokens)
    within_hour = predicted.within_hour_tokens
    for_an_hour = round(usage.written_tokens * predicted.written_1h_tokens / max(predicted.written_tokens, 1))
    return predicted._replace(
        read_tokens=usage.read_tokens,
        written_tokens=usage.written_tokens,
        uncached_tokens=usage.uncached_tokens,
        read_through=predicted.read_through if keeps_losses and usage.read_tokens else None,
        written_through=predicted.written_through if usage.written_tokens else None,
        written_1h_tokens=for_an_hour if usage.written_1h_tokens is None else usage.written_1h_tokens,
        lost_tokens=min(round(predicted.lost_tokens * scale), usage.written_tokens + usage.uncached_tokens),
        expired_tokens=expired,
        within_hour_tokens=within_hour and min(round(within_hour * scale), expired),
        unestimated=(),
        is_recorded=True,
    )
