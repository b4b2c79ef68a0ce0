"""The three verdicts and the findings of a request's report, in words."""

from dataclasses import dataclass

from django.conf import settings
from django.utils.translation import get_language, ngettext, pgettext
from django.utils.translation import gettext as _

from tutorial.builder.rows import row_path
from tutorial.builder.text import per_language, printable
from tutorial.course import load_course
from tutorial.rules import Finding, RequestReport
from tutorial.site.jinja import url

MOST_FINDINGS = 20
TONE_ICONS = {"ok": "circle-check", "warn": "triangle-alert", "fail": "circle-x", "quiet": "circle-dashed"}


@dataclass(frozen=True, slots=True)
class Mark:
    """A verdict's colour never comes without its icon and its word."""

    tone: str
    word: str

    @property
    def icon(self) -> str:
        return TONE_ICONS[self.tone]


@dataclass(frozen=True, slots=True)
class Verdict:
    subject: str  # "request", "cache" or "thinking"
    label: str
    state: str
    mark: Mark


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
    api_error: str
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
    return {
        "accepted": Mark("ok", _("accepted")),
        "rejected": Mark("fail", _("rejected")),
        "uncertain": Mark("warn", _("uncertain")),
        "thinking-lost": Mark("warn", _("thinking lost")),
        "cache-lost": Mark("warn", _("cache lost")),
        "advice": Mark("quiet", _("advice")),
        "invalid": Mark("fail", _("invalid")),
        "unreadable": Mark("warn", _("unreadable")),
    }


def verdicts_of(report: RequestReport) -> list[Verdict]:
    return [
        Verdict("request", _("Request"), report.verdict, _request_mark(report)),
        Verdict("cache", _("Cache"), report.cache_state, _cache_mark(report)),
        Verdict("thinking", _("Thinking"), report.thinking_state, _thinking_mark(report)),
    ]


def summarize(report: RequestReport) -> Summary:
    """Word a report in the active language."""
    notes = [_note(finding, get_language() or settings.LANGUAGE_CODE) for finding in report.findings[:MOST_FINDINGS]]
    return Summary(verdicts_of(report), notes, len(report.findings) - len(notes))


def overall(report: RequestReport) -> Mark:
    """One mark for a whole request: its worst finding, advice aside."""
    if report.thinking_state == "invalid" and report.verdict != "rejected":
        return Mark("fail", marks()["thinking-lost"].word)
    worst = report.findings[0].outcome if report.findings else "advice"
    return marks()["accepted" if worst == "advice" else worst]


def _request_mark(report: RequestReport) -> Mark:
    if report.verdict == "accepted":
        return Mark("ok", pgettext("request", "accepted"))
    if report.verdict == "rejected":
        return Mark("fail", pgettext("request", "rejected (400)"))
    return Mark("warn", pgettext("request", "uncertain"))


def _cache_mark(report: RequestReport) -> Mark:
    refused = report.verdict == "rejected"  # it reads and writes nothing, so the words say what would happen
    if report.cache_state == "kept":
        return Mark("ok", _("would be kept") if refused else pgettext("cache", "kept"))
    if report.cache_state == "lost" and (change := report.cache.first_change):
        words = _("would be lost from %(path)s") if refused else _("lost from %(path)s")
        return Mark("warn", words % {"path": change})
    if report.cache_state == "lost":
        return Mark("warn", _("would be lost") if refused else pgettext("cache", "lost"))
    return Mark("quiet", _("nothing to read yet") if report.cache_state == "cold" else _("not in use"))


def _thinking_mark(report: RequestReport) -> Mark:
    state = report.thinking_state
    count = sum(block.state == state for block in report.thinking)
    if state == "invalid":
        return Mark("fail", ngettext("%(n)d block invalid", "%(n)d blocks invalid", count) % {"n": count})
    if state == "unreadable":
        return Mark("warn", ngettext("%(n)d block unreadable", "%(n)d blocks unreadable", count) % {"n": count})
    if state == "valid":
        return Mark("ok", ngettext("%(n)d block valid", "%(n)d blocks valid", count) % {"n": count})
    return Mark("quiet", _("origin unknown") if state == "unknown" else _("none sent"))


def _note(finding: Finding, language: str) -> Note:
    change = finding.change
    return Note(
        rule=finding.rule,
        path=printable(finding.path or ""),
        row=row_path(finding.path),
        mark=marks()[finding.outcome],
        problem=printable(finding.problem(language)),
        remedy=printable(finding.remedy(language)),
        before=printable(change.before or "") if change else "",
        after=printable(change.after or "") if change else "",
        api_error=printable(finding.api_error or ""),
        rule_url=url("sandbox:rule", finding.rule),
        lesson_url=_lesson_url(finding),
    )


def _lesson_url(finding: Finding) -> str:
    """The page that teaches the rule, or else its lesson, provided this site serves it."""
    course = load_course(settings.LESSON_FOLDERS)
    if page := course.page_teaching(finding.rule):
        return url("learning:page", page.lesson, page.slug)
    return url("learning:lesson", finding.lesson) if finding.lesson and course.lesson(finding.lesson) else ""
