"""The conversation strip: one request as rows, marked with what a report says about it. It computes no verdict."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any

from django.utils.translation import gettext as _

from tutorial.builder import rows as layout
from tutorial.builder.blocks import BlockView
from tutorial.builder.rows import Row, row_path
from tutorial.builder.verdicts import marks
from tutorial.formats.verdicts import Mark
from tutorial.rules import RequestReport
from tutorial.rules.history import Message
from tutorial.rules.paths import message_index, prompt_order
from tutorial.rules.request import parse
from tutorial.site.language import per_language

FOLD_ABOVE = 60  # messages
EDGE = 3  # messages always shown at each end of a folded conversation
BEFORE, AFTER = 4, 20  # messages shown around the one in focus, which is then on the first screen
LAST_WAVE = 5


@dataclass(slots=True)
class Strip:
    id: str
    rows: list[Row]
    marks: dict[str, Mark]
    rail: dict[str, str]
    message_count: int
    focus: str  # the message around which a long conversation is unfolded
    cached: bool  # whether there is a rail to explain


def draw(
    request: Any,
    report: RequestReport | None = None,
    *,
    id: str = "strip",
    focus: str | None = None,
    empty_rows: bool = False,
) -> Strip:
    """Lay out a body, a bare message list or an envelope. Without a report, nothing hints at a verdict.

    A long conversation is folded around `focus`, a JSON path, which defaults to the first fault.
    `empty_rows` keeps rows for absent tools and an absent system prompt, so that an editor can fill them.
    """
    parsed = parse(request)
    messages = parsed.messages
    faults = _fault_paths(report) if report else []
    rows = layout.head_rows(parsed)
    indexes = (index for index in map(message_index, [focus, *faults]) if index is not None)
    centre = min(next(indexes, len(messages)), len(messages) - 1)
    rows += _message_rows(messages, centre)
    layout.draw_brackets(rows)
    cached = report is not None and report.cache_state != "off"
    if report:
        _mark(rows, report)
        for row in rows:
            row.cleared = row.index is not None and not row.folded and parsed.is_cleared(messages[row.index])
        if cached:
            _draw_rail(rows, report)
    if not empty_rows:
        rows[:3] = [row for row in rows[:3] if row.blocks or row.outcome or row.changed or _names_settings(row)]
    return Strip(id, rows, marks(), _rail_words(), len(messages), f"messages.{centre}", cached)


@per_language
def _rail_words() -> dict[str, str]:
    return {
        "read": _("read from cache"),
        "written": _("processed and cached"),
        "uncached": _("not cached"),
        "breakpoint": _("breakpoint"),
    }


def _names_settings(row: Row) -> bool:
    return row.role == layout.SETTINGS and bool(row.label or row.extra)


def _fault_paths(report: RequestReport) -> list[str | None]:
    """The edit behind a finding comes before the place that suffers from it."""
    paths = ((finding.change.path if finding.change else None, finding.path) for finding in report.findings)
    return [*chain.from_iterable(paths), report.cache.first_change]


def _message_rows(messages: list[Message], centre: int) -> Iterator[Row]:
    count = len(messages)
    spans = [(0, count)]
    if count > FOLD_ABOVE:
        spans = sorted([(0, EDGE), (max(centre - BEFORE, 0), min(centre + AFTER + 1, count)), (count - EDGE, count)])
    shown = 0
    for start, stop in spans:
        if start > shown:
            yield layout.fold_row(shown, start, max(start - AFTER, shown) if start <= centre else shown + BEFORE)
        for index in range(max(start, shown), stop):
            yield layout.message_row(messages[index])
        shown = max(shown, stop)


class _Locator:
    """Finds the row, and the block if there is one, that a report's path points into."""

    def __init__(self, rows: list[Row]) -> None:
        self.rows = {row.path: row for row in rows}
        self.folds = [row for row in rows if row.folded]

    def __call__(self, path: str | None) -> list[Row | BlockView]:
        key = row_path(path)
        row = self.rows.get(key)
        if row is None:
            index = message_index(path) or 0
            return [fold for fold in self.folds if 0 <= index - (fold.index or 0) < fold.folded]
        rest = (path or "")[len(key) + 1 :]
        is_string_content = rest == "content" and len(row.blocks) == 1
        place = "0" if is_string_content else rest.removeprefix("content.").partition(".")[0]
        return [row, *row.blocks[int(place) : int(place) + 1]] if place.isdecimal() else [row]


def _mark(rows: list[Row], report: RequestReport) -> None:
    locate = _Locator(rows)
    for finding in report.findings:  # worst first
        for part in locate(finding.path):
            part.outcome = part.outcome or finding.outcome
    for path in report.cache.breakpoints:
        for part in locate(path):
            part.breakpoint = True
    if change := _first_change(report):
        for part in locate(change):
            part.changed = True
    wave = 0
    for thought in report.thinking:
        for part in locate(thought.path):
            if isinstance(part, BlockView):
                part.thinking, part.wave = thought.state, min(wave, LAST_WAVE)
                part.icon = "link-2-off" if thought.state in ("invalid", "unreadable") else part.icon
                wave += thought.state == "invalid"


def _first_change(report: RequestReport) -> str | None:
    """The report names the row that changed first; a finding about that change may name the very block."""
    row = report.cache.first_change
    paths = (finding.change.path for finding in report.findings if finding.change)
    return next((path for path in paths if path.startswith(f"{row}.")), row)


def _draw_rail(rows: list[Row], report: RequestReport) -> None:
    read, written = prompt_order(report.cache.read_through), prompt_order(report.cache.written_through)
    for row in rows[1:]:
        place = prompt_order(row.path) if row.index is None else row.index + max(row.folded - 1, 0)
        row.cache = "read" if place <= read else "written" if place <= written else "uncached"
