"""The text report on one or more logs. With many conversations, it opens with their causes and fits one screen."""

import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from tutorial.formats.phrases import counted, say
from tutorial.formats.priorities import Priority, by_urgency, other_advice, priorities, tally
from tutorial.formats.terminal import TextReport, fails, labelled, page_address, painted, printable
from tutorial.rules import Change, RequestReport
from tutorial.rules.secrets import mask
from tutorial.rules.values import shared_length

_MOST_NAMES = 3
_MOST_CAUSES = 12
_LEAD, _EXCERPT = 10, 28  # characters


class Screen(NamedTuple):
    columns: int = 120
    rows: int = 48

    def holds(self, lines: Iterable[str]) -> bool:
        """It stops at the first line that does not fit."""
        left = self.rows
        for line in (line for text in lines for line in text.split("\n")):
            left -= max(1, -(-len(line) // self.columns))
            if left < 0:
                return False
        return True


class CheckedLog(NamedTuple):
    name: str | None  # given if it is one of several that were checked apart
    reports: Sequence[RequestReport]
    sources: Sequence[str] = ()  # the file of each request


class Overview:
    def __init__(
        self, logs: Sequence[CheckedLog], *, lang: str = "en", colour: bool = False, strict: bool = False
    ) -> None:
        self._logs, self._lang, self._colour, self._strict = logs, lang, colour, strict
        self._places = [(log, index) for log in logs for index in range(len(log.reports))]
        self._reports = list(_named(logs)) if logs[1:] else [report for log in logs for report in log.reports]
        self._is_mixed = len({report.conversation for report in self._reports}) > 1
        self._ranked = priorities(self._reports, lang) if self._is_mixed else []

    def text(self, screen: Screen | None) -> str:
        """Without a screen to fit, it has every finding."""
        if screen is None or not self._is_mixed or screen.holds(self._whole()):
            return "\n".join(self._whole())
        urgent, ending = by_urgency(self._ranked)[:_MOST_CAUSES], list(self._ending())
        # Causes first give up their details, then their place. The first of each group keeps both.
        least = len({each.group for each in urgent[:2]})
        cuts = [(told, len(urgent)) for told in range(len(urgent), least, -1)]
        cuts += [(least, named) for named in range(len(urgent), least - 1, -1)]
        for told, named in cuts:
            lines = [*self._opening(urgent[:named], urgent[:told]), *ending]
            if screen.holds(lines):
                break
        return "\n".join(lines)

    def _whole(self) -> Iterator[str]:
        if self._is_mixed:
            yield from self._opening(self._ranked, ())
        for log in self._logs:
            text = TextReport(log.reports, log.sources, lang=self._lang, colour=self._colour)
            yield str(text) if log.name is None else f"== {printable(log.name)}\n{text}\n"

    def _opening(self, named: Sequence[Priority], told: Sequence[Priority]) -> Iterator[str]:
        yield tally(self._reports, self._lang)
        numbers = {each.number for each in told}
        for group, members in groupby(sorted(named, key=attrgetter("number")), attrgetter("group")):
            yield f"\n{group}"
            for each in members:
                yield self._heading(each)
                yield f"  {printable(each.cause.example.problem(self._lang))}"
                if each.number in numbers:
                    yield from self._details(each)
        if hidden := len(self._ranked) - len(named):
            yield counted("more-causes", hidden, self._lang)
        yield ""

    def _heading(self, priority: Priority) -> str:
        mark, cause = painted(priority.mark, colour=self._colour), priority.cause
        return f"{priority.number}. {mark} [{cause.example.rule}]: {priority.reach} ({_some(cause.conversations)})"

    def _details(self, priority: Priority) -> Iterator[str]:
        lang, finding = self._lang, priority.cause.example
        log, index = self._places[priority.cause.example_request - 1]
        has_files = log.name is not None or (log.sources and log.sources[0] != log.sources[-1])
        place = [log.sources[index] if has_files else "", say("request", lang, numbers=index + 1)]
        place.append(_edit(finding.change) if finding.change else finding.shown_path)
        yield from labelled(
            [
                (say("example", lang), ": ".join(filter(None, place))),
                (say("remedy", lang), finding.remedy(lang)),
                page_address(lang, finding.rule, finding.lesson),
            ]
        )

    def _ending(self) -> Iterator[str]:
        lang = self._lang
        if advice := other_advice(self._reports):
            yield say("other-advice", lang, rules=_some([f"{rule} ({count})" for rule, count in advice]))
        failing = [
            log.name for log in self._logs if log.name and any(fails(each, strict=self._strict) for each in log.reports)
        ]
        if failing:
            yield say("failing-files", lang, count=len(failing), total=len(self._logs), names=_some(failing))
        yield from TextReport(self._reports, lang=lang).ending()
        yield say("ask-for-verbose", lang)


def _named(logs: Sequence[CheckedLog]) -> Iterator[RequestReport]:
    """Logs that were checked apart share no conversation, whatever their ids. A folder common to all is left out."""
    names = sorted(str(log.name) for log in logs)
    folder = names[0].rfind(os.sep, 0, shared_length(names[0], names[-1])) + 1
    for log in logs:
        name, is_one = str(log.name)[folder:], len({report.conversation for report in log.reports}) == 1
        for report in log.reports:
            yield report._replace(conversation=name if is_one else f"{name} {report.shown_conversation}")


def _some(names: Sequence[str]) -> str:
    more = len(names) - _MOST_NAMES
    return printable(", ".join(names[:_MOST_NAMES])) + f" +{more}" * (more > 0)


def _edit(change: Change) -> str:
    start = max(0, shared_length(change.before, change.after) - _LEAD)
    before, after = (
        "…" * (start > 0) + side[start : start + _EXCERPT] + "…" * (len(side) > start + _EXCERPT)
        for side in (change.before, change.after)
    )
    return f'{mask(change.path)}: "{before}" -> "{after}"'
