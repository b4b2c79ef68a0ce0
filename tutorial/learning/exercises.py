"""A repair exercise on the workbench, and in the record."""

import json

from tutorial.builder.draft import Draft
from tutorial.builder.workbench import Viewpoint, Workbench
from tutorial.course import Exercise, Grade, grade
from tutorial.learning.attempts import Answer
from tutorial.learning.models import Help, Kind
from tutorial.rules.secrets import mask
from tutorial.site.language import language, per_language

LONGEST_KEPT_REPAIR = 100_000  # characters


def graded_bench(result: Grade, viewpoint: Viewpoint) -> Workbench:
    *sent, last = result.scenario.requests
    bench = Workbench(Draft.of([last], platform=result.scenario.platform), viewpoint, sent)
    bench.report = result.scenario.report
    bench.unmet = [goal.text.plain(language()) for goal in result.goals if not goal.met]
    return bench


@per_language
def opening(exercise: Exercise) -> tuple[Grade, Workbench]:
    """An exercise at its start. The browser then brings back its own draft."""
    result = grade(exercise, exercise.starter.request)
    return result, graded_bench(result, Viewpoint())


def repair_answer(exercise: Exercise, repair: object, *, passed: bool, level: Help = Help.UNAIDED) -> Answer:
    # As text, because PostgreSQL's JSON cannot hold every string that a request can.
    given = {"request": mask(json.dumps(repair))[:LONGEST_KEPT_REPAIR]}
    return Answer.to(exercise, Kind.EXERCISE, passed, given, help=level)
