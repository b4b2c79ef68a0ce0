"""The requests of a conversation, each with its verdicts and with what changed since the one before."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from tutorial.builder.blocks import NAME_LENGTH
from tutorial.builder.text import excerpt
from tutorial.builder.workbench import Workbench
from tutorial.formats.verdicts import Verdict, overall, verdicts_of
from tutorial.rules import Report
from tutorial.rules.envelope import BETA_HEADER, open_envelope
from tutorial.rules.paths import message_index
from tutorial.rules.recorded.agreement import Recorded
from tutorial.rules.values import as_list
from tutorial.site.language import language

FOLD_ABOVE = 8  # requests
NEIGHBOURS = 1  # listed on each side of the selected request
MOST_ONSETS = 3
MOST_NAMES = 3


@dataclass(frozen=True, slots=True)
class Entry:
    place: int
    conversation: str
    verdicts: list[Verdict]
    changed: list[str]  # the paths at which it departs from the request before
    growth: str
    recorded: Recorded | None


@dataclass(frozen=True, slots=True)
class Fold:
    first: int
    last: int
    faults: int


def entries(bench: Workbench, places: Sequence[int] = ()) -> Iterator[Entry | Fold]:
    """A long conversation lists its ends, the selected request and those at which a run of faults begins."""
    places = places or range(len(bench.report.requests))
    faulty = [overall(bench.report.requests[place], language()).tone != "ok" for place in places]
    count, selected = len(faulty), places.index(bench.selected)
    listed = set(range(count))
    if count > FOLD_ABOVE:
        onsets = (row for row in range(1, count) if faulty[row] and not faulty[row - 1])
        around = range(selected - NEIGHBOURS, selected + NEIGHBOURS + 1)
        listed &= {0, count - 1, *around, *islice(onsets, MOST_ONSETS)}
    start = 0
    for row in sorted(listed):
        if row - start == 1:
            yield _entry(bench, places[start])
        elif row > start:
            yield Fold(places[start], places[row - 1], sum(faulty[start:row]))
        yield _entry(bench, places[row])
        start = row + 1


def _entry(bench: Workbench, place: int) -> Entry:
    result, now = bench.report.requests[place], parts_of(bench.threads.whole(place))
    messages = as_list(now.pop("messages", None))
    name = excerpt(result.shown_conversation, NAME_LENGTH)
    previous = bench.report.previous(place)
    if previous is None or not all(map(bench.threads.is_known, (place, previous))):
        size = ngettext("%(n)d message", "%(n)d messages", len(messages)) % {"n": len(messages)}
        return Entry(place, name, verdicts_of(result, language()), [], size, result.recorded)
    before = parts_of(bench.threads.whole(previous))
    earlier = as_list(before.pop("messages", None))
    changed = [excerpt(key, NAME_LENGTH) for key in before | now if before.get(key) != now.get(key)]
    # The report knows an edit from a breakpoint that has moved on, but it also blames messages.0 for a new setting.
    edited = message_index(result.cache.first_change)
    if edited is not None and earlier[edited : edited + 1] != messages[edited : edited + 1]:
        changed.insert(0, f"messages.{edited}")
    added = len(messages) - len(earlier)
    growth = ngettext("%(n)+d message", "%(n)+d messages", abs(added)) % {"n": added} if added else ""
    growth = growth or ("" if changed else _("the same again"))
    return Entry(place, name, verdicts_of(result, language()), changed[:MOST_NAMES], growth, result.recorded)


def lookalikes(report: Report) -> tuple[object, int] | None:
    """The numbers of the first two requests that may be one conversation, though nothing proves it."""
    for number, result in enumerate(report.requests, 1):
        for finding in result.findings:
            if finding.rule == "may-continue-earlier-request":
                return finding.params["number"], number
    return None


def parts_of(request: Any) -> dict[str, Any]:
    """A request's fields, with its beta header as one more."""
    opened = open_envelope(request)
    betas = (opened.headers or {}).get(BETA_HEADER)
    return opened.body | {"betas": betas} if betas else opened.body
