"""What the pages and the spreadsheets call things."""

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from tutorial.course import Exercise, FramingPair, Item, Lab, Question
from tutorial.learning.history import Entry
from tutorial.learning.models import Enrolment, Help, Kind
from tutorial.learning.skills import is_evidence


def states() -> dict[str, str]:
    return {
        "unaided": pgettext("cohort", "Unaided at first attempt"),
        "caught-up": pgettext("cohort", "Unaided after practice"),
        "hinted": pgettext("cohort", "With hints"),
        "not-yet": pgettext("cohort", "Not yet"),
        "untried": pgettext("cohort", "Not tried"),
    }


def statuses() -> dict[str, str]:
    return {
        "ready": pgettext("cohort", "Ready"),
        "needs-help": pgettext("cohort", "Needs help"),
        "under-way": pgettext("cohort", "Under way"),
        "not-started": pgettext("cohort", "Not started"),
    }


def result(row: Entry) -> str:
    if not is_evidence(row):
        return _("Opened the solution") if row.help == Help.SHOWN else _("Opened a hint")
    if row.kind == Kind.LAB:
        helped = _("Passed with hints") if row.help == Help.HINTED else _("Passed after seeing the solution")
        return _("Passed unaided") if row.help == Help.UNAIDED else helped
    if row.kind != Kind.EXERCISE or not row.correct:
        return pgettext("cohort", "Right") if row.correct else pgettext("cohort", "Wrong")
    if row.help == Help.UNAIDED:
        return _("Repaired unaided")
    return _("Repaired with hints") if row.help == Help.HINTED else _("Repaired after seeing the solution")


def lab_result(row: Entry | None, enrolment: Enrolment) -> str:
    """`row` is the member's telling attempt at the lab, if the lead has been shown one."""
    if row:
        return result(row) if row.correct else _("Opened help, not passed yet")
    return _("Not passed yet") if enrolment.shares_labs else _("Has not agreed to share labs")


def placing(may_skip: bool | None) -> str:
    """What the placement test suggests for one lesson."""
    return _("Test not taken") if may_skip is None else _("Quiz only") if may_skip else _("Whole lesson")


def title(item: Item | None, lang: str) -> str:
    """An item in one line of plain text, or nothing if the course does not have it."""
    if isinstance(item, Question):
        return item.ask.plain(lang)
    if isinstance(item, Exercise):
        return item.title.plain(lang)
    if isinstance(item, Lab):
        return _("Lab: %(title)s") % {"title": item.title.plain(lang)}
    if isinstance(item, FramingPair):
        return _("Wording: “%(wording)s”") % {"wording": item.stronger.plain(lang)}
    return ""
