"""A report as text: place, cause, remedy and lesson for each fault, then the three verdicts."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from tutorial.formats.agreement import agreement_lines, is_presumed_accepted, lifetime_note, pairs_of
from tutorial.formats.phrases import counted, dollars, figure, say, unestimated_note
from tutorial.formats.reader import Skipped
from tutorial.formats.verdicts import Mark, mark_of, verdicts_of
from tutorial.rules import Finding, Report, RequestReport
from tutorial.rules.causes import MISMATCH
from tutorial.rules.report import OUTCOMES

_PLACES_PER_RULE = 3
_MOST_RANGES = 6
_COLOURS = {"ok": 32, "fail": 31, "warn": 33, "quiet": 36}

_Places = dict[tuple[object, ...], tuple[Finding, list[int]]]


def fails(report: RequestReport, *, strict: bool) -> bool:
    """A recorded refusal, invalid thinking and a lost cache are facts. Each fails unless its findings are ignored."""
    if report.verdict == "rejected" and not _is_ignored(report, "rejected"):
        return True
    if report.thinking_state == "invalid" and not _is_thinking_ignored(report):
        return True
    is_lost = report.cache_state == "lost" and not _is_ignored(report, "cache-lost")
    return strict and (report.verdict == "uncertain" or is_lost)


def _is_ignored(report: RequestReport, outcome: str) -> bool:
    was_found = any(each.outcome == outcome for each in report.ignored)
    return was_found and all(each.outcome != outcome for each in report.findings)


def _is_thinking_ignored(report: RequestReport) -> bool:
    rules = MISMATCH, "recorded-thinking-drop"
    was_found = any(each.rule in rules for each in report.ignored)
    return was_found and all(each.rule not in rules for each in report.findings)


def printable(text: str) -> str:
    """A user's text may hold line breaks, or sequences that would steer the terminal."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def painted(mark: Mark, *, colour: bool) -> str:
    return f"\x1b[1;{_COLOURS[mark.tone]}m{mark.word}\x1b[0m" if colour and mark.tone else mark.word


def page_address(lang: str, rule_id: str, lesson: str | None) -> tuple[str, str]:
    """A label and a link to the page that `midturn serve` has on a rule."""
    site = (os.environ.get("MIDTURN_PUBLIC_URL") or "http://127.0.0.1:8000").rstrip("/")
    if lesson:
        return say("lesson", lang), f"{site}/{lang}/lessons/{lesson}/"
    return say("rule", lang), f"{site}/{lang}/rules/{rule_id}/"


def labelled(rows: Iterable[tuple[str, str | None]]) -> Iterator[str]:
    return (f"  {label}: {printable(text)}" for label, text in rows if text)


def skipped_line(skipped: Skipped, lang: str) -> str:
    return printable(": ".join(filter(None, [skipped.file, say("skipped", lang), skipped.error.message(lang)])))


class TextReport:
    """`sources` names the file of each request, where there is one."""

    def __init__(
        self,
        reports: Sequence[RequestReport],
        sources: Sequence[str] = (),
        *,
        lang: str = "en",
        colour: bool = False,
        excerpts: bool = True,
    ) -> None:
        self._reports, self._sources, self._lang, self._colour = reports, sources, lang, colour
        self._excerpts = excerpts
        self._conversations = len({report.conversation for report in reports})

    def __str__(self) -> str:
        return "\n".join([*self.findings(), *self._verdicts(), *self.ending(with_records=True)])

    def ending(self, *, with_records: bool = False) -> list[str]:
        agreement = agreement_lines(Report(list(self._reports)), self._lang)
        return [*self._unseen(), *(self._records() if with_records else ()), *agreement, "", *self._estimates()]

    def findings(self) -> Iterator[str]:
        """A fault stays in the history of every later request, so each is told once."""
        rules: dict[tuple[str, str], _Places] = {}
        for number, report in enumerate(self._reports, 1):
            seen: Counter[tuple[str, str]] = Counter()
            for finding in report.findings:
                seen[finding.rule, finding.path] += 1
                places = rules.setdefault((finding.outcome, finding.rule), {})
                place = finding.path, seen[finding.rule, finding.path], finding.params.get("variant")
                places.setdefault(place, (finding, []))[1].append(number)
        for key in sorted(rules, key=lambda key: OUTCOMES.index(key[0])):
            found = list(rules[key].values())
            for finding, numbers in found[:_PLACES_PER_RULE]:
                yield from self._finding(finding, numbers)
            if rest := found[_PLACES_PER_RULE:]:
                requests = self._requests(sorted({number for _, numbers in rest for number in numbers}))
                yield f"{key[1]}: {say('elsewhere', self._lang, count=len(rest), requests=requests)}\n"

    def _finding(self, finding: Finding, numbers: list[int]) -> Iterator[str]:
        lang, first = self._lang, numbers[0]
        name = self._reports[first - 1].shown_conversation
        place = [
            self._sources[first - 1] if self._sources else "",
            self._requests([first]) if len(self._reports) > 1 else "",
            say("conversation", lang, name=name) if self._conversations > 1 else "",
            finding.shown_path,
        ]
        heading = [printable(part) for part in place if part] + [self._outcome(finding.outcome)]
        yield f"{': '.join(heading)} [{finding.rule}]"
        yield f"  {printable(finding.problem(lang))}"
        if finding.change and self._excerpts:
            yield from labelled(
                [(say("before", lang), finding.change.before), (say("after", lang), finding.change.after)]
            )
            if note := finding.masking_note(lang):
                yield f"  {note}"
        link = page_address(lang, finding.rule, finding.lesson)
        api = "API" if finding.outcome == "rejected" else say("api-if-refused", lang)
        yield from labelled([(say("remedy", lang), finding.remedy(lang)), (api, finding.api_error), link])
        if numbers[1:]:
            yield f"  {say('again', lang, requests=self._requests(numbers[1:]))}"
        yield ""

    def _verdicts(self) -> Iterator[str]:
        lang = self._lang
        alike: dict[tuple[Mark, ...], list[int]] = {}
        for number, report in enumerate(self._reports, 1):
            marks = tuple(verdict.mark for verdict in verdicts_of(report, lang, brief=True))
            alike.setdefault(marks, []).append(number)
        rows = [[say(f"{subject}-label", lang) for subject in ("request", "verdict", "cache", "thinking")]]
        rows += [[_ranges(numbers), *(printable(mark.word) for mark in marks)] for marks, numbers in alike.items()]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        for row, tone in zip(rows, ["", *(marks[0].tone for marks in alike)], strict=True):
            cells = [cell.ljust(width) for cell, width in zip(row, widths, strict=True)]
            cells[1] = painted(Mark(tone, cells[1]), colour=self._colour)
            yield "  ".join(cells).rstrip()

    def _unseen(self) -> Iterator[str]:
        if any(map(is_presumed_accepted, self._reports)):
            yield say("unseen", self._lang)
        if ignored := sum(len(report.ignored) for report in self._reports):
            yield counted("ignored", ignored, self._lang)

    def _records(self) -> Iterator[str]:
        """Predicted beside actual, with a row for each distinct pair."""
        lang = self._lang
        alike: dict[tuple[str, ...], list[int]] = {}
        for number, report in enumerate(self._reports, 1):
            for pair in pairs_of(report, lang):
                row = pair.label, pair.predicted, pair.actual, say("differs", lang) * (pair.agrees is False)
                alike.setdefault(row, []).append(number)
        if alike:
            rows = [[say("request-label", lang), "", say("predicted-label", lang), say("recorded-label", lang), ""]]
            rows += [[_ranges(alike[row]), *row] for row in sorted(alike, key=lambda row: row[0], reverse=True)]
            widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
            yield ""
            yield from ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)

    def _estimates(self) -> Iterator[str]:
        lang = self._lang
        totals = Report(list(self._reports)).totals
        cost, appended, unestimated = totals.cost, totals.append_cost, totals.unestimated
        read, written, uncached = (figure(count, lang) for count in totals[:3])
        yield say(
            "tokens" if totals.basis == "estimated" else f"tokens-{totals.basis}",
            lang,
            read=read,
            written=written,
            uncached=uncached,
        )
        if cost is not None and appended is not None:
            saving = say("append-cost", lang, cost=dollars(appended, lang)) if appended < cost else ""
            yield (
                say("cost-recorded" if totals.basis == "recorded" else "cost", lang, cost=dollars(cost, lang)) + saving
            )
        if note := lifetime_note(totals, lang):
            yield note
        advice = (each for report in self._reports for each in report.findings if each.outcome == "advice")
        if advised := sum(each.extra_cost for each in advice):
            yield say("advice-saving", lang, cost=dollars(advised, lang))
        if unestimated:
            yield unestimated_note(unestimated, lang)

    def _requests(self, numbers: list[int]) -> str:
        return say("requests" if numbers[1:] else "request", self._lang, numbers=_ranges(numbers))

    def _outcome(self, outcome: str) -> str:
        return painted(mark_of(outcome, self._lang), colour=self._colour)


def _ranges(numbers: list[int]) -> str:
    """[1, 2, 3, 7] -> "1-3, 7"."""
    runs: list[list[int]] = []
    for number in numbers:
        if runs and runs[-1][-1] == number - 1:
            runs[-1].append(number)
        else:
            runs.append([number])
    shown = ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs[:_MOST_RANGES])
    hidden = sum(map(len, runs[_MOST_RANGES:]))
    return f"{shown} (+{hidden})" if hidden else shown
