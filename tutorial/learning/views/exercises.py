"""Repair exercises: the workbench with its goals, live grading, and help one step at a time."""

import json
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST
from markupsafe import Markup

from tutorial.builder.draft import Draft
from tutorial.builder.workbench import Viewpoint, Workbench, takes_workbench
from tutorial.course import Exercise, Grade, grade
from tutorial.learning import parts
from tutorial.learning.attempts import Answer, record
from tutorial.learning.content import current_course, lesson_or_404
from tutorial.learning.fragments import fragment, once, wants_part, with_csrf
from tutorial.learning.history import Entry
from tutorial.learning.models import Help, Kind
from tutorial.learning.outline import LessonStep, following, steps
from tutorial.learning.progress import Progress
from tutorial.learning.retelling import retell
from tutorial.learning.submissions import refusable, sent_item, stale, whole_number
from tutorial.people.learners import ensure_learner, remembers_learner
from tutorial.rules.secrets import mask
from tutorial.site.jinja import url

LONGEST_KEPT_REPAIR = 100_000  # characters


class HelpTaken(NamedTuple):
    hints: int = 0
    solution: bool = False

    @property
    def level(self) -> Help:
        return Help.SHOWN if self.solution else Help.HINTED if self.hints else Help.UNAIDED


def help_taken(progress: Progress, exercise: Exercise) -> HelpTaken:
    """What the page has open. Help withheld from a cohort is closed again, since the next step would give it away."""
    shared = (entry for entry in progress.entries if entry.item == exercise.id and not entry.withheld)
    return _help_among(retell(shared), exercise)


def _help_among(entries: Iterable[Entry], exercise: Exercise) -> HelpTaken:
    asked = [entry for entry in entries if entry.item == exercise.id and not entry.correct]
    hints = max((entry.round for entry in asked if entry.help == Help.HINTED), default=0)
    return HelpTaken(min(hints, len(exercise.hints)), any(entry.help == Help.SHOWN for entry in asked))


def workbench(exercise: Exercise, progress: Progress, pager: Markup | None = None) -> Markup:
    """An exercise at its start. The browser then brings back its own draft. Its forms need `with_csrf`."""
    return _opening(exercise, help_taken(progress, exercise), pager)


@remembers_learner
@takes_workbench
def check(request: HttpRequest, posted: Workbench, item: str) -> HttpResponse:
    """Grade a draft. Only a pass is recorded: what comes before it is work in progress."""
    exercise = _exercise_or_404(item)
    result = grade(exercise, posted.last_request)
    rail, template = Markup(), "learning/exercise_reply.html"
    if result.passed:
        lesson = lesson_or_404(exercise.lesson)
        progress = Progress.of(request, lesson)
        if not _pass_counts(progress, exercise):
            if request.POST.get("edited") == "false":  # the browser brought back an old draft, or only redraws it
                template = "learning/record/unrecorded_repair.html"
            else:
                level = _help_among(progress.entries, exercise).level
                answer = repair_answer(exercise, posted.last_request, passed=True, level=level)
                record(ensure_learner(request), answer, occasion=progress.next_occasion(exercise))
                progress = Progress.of(request, lesson)
        if step := _step_of(exercise):
            rail = parts.rail(lesson, step.number, progress.done(lesson), True)
    context = {"exercise": exercise, "grade": result, "onward": _onward(exercise), "rail": rail}
    return _bench(exercise, result, posted.viewpoint).reply(request, template, context)


@require_POST
@remembers_learner
@refusable
def give_help(request: HttpRequest, item: str) -> HttpResponse:
    """Open the next hint or, after the last, the solution."""
    exercise = _exercise_or_404(item)
    lesson = lesson_or_404(exercise.lesson)
    number = whole_number(request.POST.get("help"))
    sent_item(request.POST, (exercise,))
    progress = Progress.of(request, lesson)
    taken = help_taken(progress, exercise)
    if not number or number > taken.hints + 1:
        raise stale()
    is_solution = number > len(exercise.hints)
    if number > taken.hints and not taken.solution:
        asked = replace(_answer(exercise, Help.SHOWN if is_solution else Help.HINTED), given={"help": number})
        record(ensure_learner(request), asked, round=number, occasion=f"help {progress.next_occasion(exercise)}")
    if not wants_part(request):
        step = _step_of(exercise)
        return redirect(f"{step.url if step else url('learning:home')}#help")
    taken = help_taken(Progress.of(request, lesson), exercise)
    return HttpResponse(with_csrf(request, _help(exercise, taken, is_solution)))


def repair_answer(exercise: Exercise, repair: object, *, passed: bool, level: Help = Help.UNAIDED) -> Answer:
    # As text, because PostgreSQL's JSON cannot hold every string that a request can.
    given = {"request": mask(json.dumps(repair))[:LONGEST_KEPT_REPAIR]}
    return replace(_answer(exercise, level), correct=passed, given=given)


def _pass_counts(progress: Progress, exercise: Exercise) -> bool:
    """Whether the record has a repair of the exercise as it now stands, and every cohort with its lesson has it too."""
    passes = (entry for entry in progress.entries if entry.item == exercise.id and entry.correct)
    return any(entry.content_hash == exercise.content_hash and not entry.withheld for entry in passes)


def _exercise_or_404(item: str) -> Exercise:
    exercise = current_course().items.get(item)
    if not isinstance(exercise, Exercise) or exercise.use == "assessment":
        raise Http404
    return exercise


def _answer(exercise: Exercise, level: Help) -> Answer:
    return Answer(exercise.lesson, exercise.id, exercise.content_hash, Kind.EXERCISE, correct=False, help=level)


def _step_of(exercise: Exercise) -> LessonStep | None:
    route = steps(lesson_or_404(exercise.lesson))
    return next((step for step in route if any(item is exercise for item in step.items)), None)


def _onward(exercise: Exercise) -> str:
    step = _step_of(exercise)
    return following(lesson_or_404(exercise.lesson), step) if step else url("learning:lesson", exercise.lesson)


def _bench(exercise: Exercise, result: Grade, viewpoint: Viewpoint) -> Workbench:
    *sent, last = result.scenario.requests
    bench = Workbench(Draft.of([last], platform=exercise.starter.platform), viewpoint, sent)
    bench.report = result.scenario.report
    return bench


@once
def _opening(exercise: Exercise, taken: HelpTaken, pager: Markup | None) -> Markup:
    result = grade(exercise, exercise.starter.request)
    bench, help = _bench(exercise, result, Viewpoint()), _help(exercise, taken, False)
    return fragment("exercise_bench", exercise=exercise, grade=result, bench=bench, help=help, pager=pager)


@once
def _help(exercise: Exercise, taken: HelpTaken, load_now: bool) -> Markup:
    solution = Draft.of([exercise.solution.request], platform=exercise.starter.platform).pack()
    return fragment("exercise_help", exercise=exercise, taken=taken, solution=solution, load_now=load_now)
