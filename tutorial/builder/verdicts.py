"""A request's report as a page shows it: its verdicts, and its findings with their links."""

from dataclasses import dataclass

from django.conf import settings

from tutorial.builder.rows import row_path
from tutorial.builder.text import printable
from tutorial.course import load_course
from tutorial.formats.verdicts import Mark, Verdict, mark_of, verdicts_of
from tutorial.rules import Finding, RequestReport
from tutorial.rules.causes import MISMATCH
from tutorial.rules.report import OUTCOMES
from tutorial.site.jinja import url
from tutorial.site.language import language, per_language

MOST_FINDINGS = 20


@dataclass(frozen=True, slots=True)
class Note:
    """A finding, ready to read."""

    rule: str
    path: str
    row: str
    mark: Mark
    problem: str
    remedy: str
    before: str
    after: str
    masking: str
    api_error: str
    is_refusal: bool  # whether that error is known to come
    api_counts_otherwise: bool  # its error names the same block by another path
    rule_url: str
    lesson_url: str


@dataclass(frozen=True, slots=True)
class Summary:
    verdicts: list[Verdict]
    notes: list[Note]
    unlisted: int  # findings beyond the listed ones


@per_language
def marks() -> dict[str, Mark]:
    """The mark for each outcome of a finding and each state of a thinking block."""
    return {outcome: mark_of(outcome, language()) for outcome in ("accepted", *OUTCOMES, "invalid", "unreadable")}


def summarize(report: RequestReport) -> Summary:
    """Word a report in the active language."""
    notes = [note_of(finding, language()) for finding in report.findings[:MOST_FINDINGS]]
    return Summary(verdicts_of(report, language()), notes, len(report.findings) - len(notes))


def note_of(finding: Finding, lang: str) -> Note:
    change, error = finding.change, finding.api_error or ""
    return Note(
        rule=finding.rule,
        path=printable(finding.path or ""),
        row=row_path(finding.path),
        mark=marks()[finding.outcome],
        problem=printable(finding.problem(lang)),
        remedy=printable(finding.remedy(lang)),
        before=printable(change.before or "") if change else "",
        after=printable(change.after or "") if change else "",
        masking=finding.masking_note(lang),
        api_error=printable(error),
        is_refusal=finding.outcome == "rejected",
        api_counts_otherwise=finding.rule == MISMATCH and bool(error) and not error.startswith(f"{finding.path}:"),
        rule_url=url("sandbox:rule", finding.rule),
        lesson_url=_lesson_url(finding),
    )


def _lesson_url(finding: Finding) -> str:
    """The page that teaches the rule, or else its lesson, provided this site serves it."""
    course = load_course(settings.LESSON_FOLDERS)
    if page := course.page_teaching(finding.rule):
        return url("learning:page", page.lesson, page.slug)
    return url("learning:lesson", finding.lesson) if finding.lesson and course.lesson(finding.lesson) else ""
