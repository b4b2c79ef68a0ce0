"""How a run ended, as the page shows it."""

from collections.abc import Mapping
from typing import Any, Literal

import msgspec
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from tutorial.builder.strip import draw
from tutorial.builder.text import excerpt, printable
from tutorial.builder.verdicts import summarize
from tutorial.course import Lab
from tutorial.labs import Result, Story
from tutorial.learning.content import lesson_or_404
from tutorial.site.language import language

LONGEST_MESSAGE = 500  # characters of an exception


class Halt(msgspec.Struct, frozen=True):
    """Why a run has no result. See static/js/labs/runtime.js."""

    kind: Literal["overrun", "crash", "oversize"]
    message: str = ""

    @property
    def quoted(self) -> str:
        return excerpt(self.message, LONGEST_MESSAGE)


def checklist(lab: Lab, result: Result | None = None) -> list[tuple[str, str, bool | None]]:
    """Each goal's id, its words as HTML, and whether it is met if that is known."""
    return [(id, text.inline(language()), result.goals[id] if result else None) for id, text in lab.goals.items()]


def told(lab: Lab, syntax: str, ending: Result | Halt, added: Mapping[str, object]) -> dict[str, Any]:
    """The last reply of a run: new content for parts of the page, and what the script needs besides."""
    result, halt = (ending, None) if isinstance(ending, Result) else (None, ending)
    story = result.story if result else None
    line, goals = story.error.line if story and story.error else None, checklist(lab, result)
    met = _("Goals met: %(met)s of %(count)s") % {"met": sum(goal[2] is True for goal in goals), "count": len(goals)}
    summary = _("Your code did not run to its end.") if halt else met
    if halt and halt.kind == "oversize":
        summary = _("Your code was not graded.")
    context = {"lab": lab, "lang": language(), "syntax": syntax, "result": result, "halt": halt, "story": story}
    context |= {"line": line, "goals": goals, "heading": summary, **(_pictured(lab, story) if story else {}), **added}
    parts = ("goals", "result", *(("passed",) if "work" in added else ()))
    regions = {f"lab-{part}": render_to_string(f"learning/lab/{part}.html", context) for part in parts}
    return {"regions": regions, "summary": summary, "line": line, "job": story.job if story else None}


def _pictured(lab: Lab, story: Story) -> dict[str, object]:
    """The request that broke, with the one finding that the story is about."""
    page = lesson_or_404(lab.lesson).page_practising(lab.skill)
    words: dict[str, object] = {"problem": printable(story.problem(language())), "page": page}
    if not story.requests:
        return words | {"view": None, "note": None}
    report = story.report.requests[-1]
    notes = zip(summarize(report).notes, report.findings, strict=False)
    note = next((note for note, finding in notes if finding == story.fault.finding), None)
    return words | {"view": draw(story.requests[-1], report, id="story-strip", focus=story.fault.path), "note": note}
