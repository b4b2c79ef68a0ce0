"""Tokens and cost: the figures for one request and for all, and the chart's geometry."""

from collections.abc import Sequence
from dataclasses import dataclass

from tutorial.formats.phrases import dollars, figure, unestimated_note
from tutorial.formats.verdicts import overall
from tutorial.rules import CacheReport, RequestReport
from tutorial.rules.report import Totals
from tutorial.site.language import language

SERIES = ("read", "written", "uncached")  # from the bottom of a column up
SLOT = 10  # the width that a request takes in the chart's own units
HEIGHT = 100
FEWEST_SLOTS = 4
NO_FIGURE = "—"


@dataclass(frozen=True, slots=True)
class Figures:
    tokens: dict[str, str]
    cost: str
    append_cost: str
    basis: str  # "estimated", "recorded" or "mixed"
    note: str  # on the parts that cannot be estimated


@dataclass(frozen=True, slots=True)
class Chart:
    slots: int
    top: str  # the tokens that a column of full height stands for
    columns: dict[str, str]  # an SVG path for each series
    faults: dict[str, str]  # an SVG path for each tone, which underlines its requests


def figures(totals: Totals) -> Figures:
    tokens = dict(zip(SERIES, map(_count, _tokens(totals)), strict=True))
    note = unestimated_note(totals.unestimated, language())
    return Figures(tokens, _dollars(totals.cost), _dollars(totals.append_cost), totals.basis, note)


def chart(results: Sequence[RequestReport]) -> Chart:
    top = max(1, *(result.cache.total_tokens for result in results))
    columns: dict[str, list[str]] = {}
    faults: dict[str, list[str]] = {}
    for place, result in enumerate(results):
        left, floor = place * SLOT + 1, float(HEIGHT)
        for series, tokens in zip(SERIES, _tokens(result.cache), strict=True):
            if height := tokens * HEIGHT / top:
                shape = f"M{left} {floor:.1f}v-{height:.1f}h{SLOT - 2}v{height:.1f}z"
                columns.setdefault(series, []).append(shape)
                floor -= height
        if (tone := overall(result, language()).tone) != "ok":
            faults.setdefault(tone, []).append(f"M{left} {HEIGHT + 3}h{SLOT - 2}v4h-{SLOT - 2}z")
    return Chart(
        max(len(results), FEWEST_SLOTS),
        _count(top),
        {key: "".join(shapes) for key, shapes in columns.items()},
        {tone: "".join(shapes) for tone, shapes in faults.items()},
    )


def _tokens(cache: CacheReport | Totals) -> tuple[int, int, int]:
    return cache.read_tokens, cache.written_tokens, cache.uncached_tokens


def _count(tokens: int) -> str:
    return figure(tokens, language())


def _dollars(cost: float | None) -> str:
    return NO_FIGURE if cost is None else "$" + dollars(cost, language())
