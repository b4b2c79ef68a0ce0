"""A repair exercise on the workbench, and in the record."""

import json

from django.utils.translation import gettext as _

from tutorial.builder.draft import Draft
from tutorial.builder.workbench import Viewpoint, Workbench
from tutorial.course import Exercise, Grade, grade
from tutorial.course.exercise_languages import as_begun, as_recorded, in_language
from tutorial.learning.attempts import Answer
from tutorial.learning.models import Help, Kind
from tutorial.rules.secrets import mask
from tutorial.site.language import language, per_language

LONGEST_KEPT_REPAIR = 100_000  # characters


def on_page(exercise: Exercise) -> Exercise:
    return in_language(exercise, language())


def draft_of(exercise: Exercise, request: object) -> Draft:
    return Draft.of([request], platform=exercise.starter.platform, translation=exercise.translation)


def drafted_in(exercise: Exercise, posted: Workbench) -> Exercise:
    """A draft stays in the language in which it was begun, whatever that of the page."""
    return as_begun(exercise, posted.draft.translation)


def packed_starters(exercise: Exercise) -> list[str]:
    """The untouched draft in each language, since a draft stays in the one in which it was begun."""
    versions = [exercise, *(in_language(exercise, lang) for lang in exercise.phrasebook.phrases)]
    return [draft_of(each, each.starter.request).pack() for each in versions]


def language_remark(exercise: Exercise, posted: Workbench) -> str:
    begun = as_recorded(exercise, posted.draft.translation)
    if begun is None:
        return _("This conversation’s texts have been edited since you began the draft. Choose Reset to get them.")
    if begun.translation == on_page(exercise).translation:
        return ""
    return _(
        "You began this draft in another language, so its conversation and wordings stay in that one. "
        "To start again in English, choose Reset."
    )


def graded_bench(result: Grade, viewpoint: Viewpoint, remark: str = "") -> Workbench:
    *sent, last = result.scenario.requests
    draft = Draft.of([last], platform=result.scenario.platform, translation=result.translation)
    bench = Workbench(draft, viewpoint, sent, remark=remark)
    bench.report = result.scenario.report
    bench.unmet = [goal.text.plain(language()) for goal in result.goals if not goal.met]
    return bench


@per_language
def opening(exercise: Exercise) -> tuple[Grade, Workbench]:
    """An exercise at its start. The browser then brings back its own draft."""
    shown = on_page(exercise)
    result = grade(shown, shown.starter.request)
    return result, graded_bench(result, Viewpoint())


def repair_answer(exercise: Exercise, repair: object, *, passed: bool, level: Help = Help.UNAIDED) -> Answer:
    # As text, because PostgreSQL's JSON cannot hold every string that a request can.
    given = {"request": mask(json.dumps(repair))[:LONGEST_KEPT_REPAIR]}
    given |= {"translation": exercise.translation} if exercise.translation else {}
    return Answer.to(exercise, Kind.EXERCISE, passed, given, help=level)
