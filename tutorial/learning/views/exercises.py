"""Grading a repair as it is edited, and giving help with it."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from tutorial.builder.workbench import Workbench, takes_workbench
from tutorial.course import Exercise, grade
from tutorial.learning.attempts import Answer, record
from tutorial.learning.content import current_course, lesson_or_404
from tutorial.learning.exercises import graded_bench, repair_answer
from tutorial.learning.forms import HelpForm, RepairForm, sent_item, stale
from tutorial.learning.hints import help_among, help_on_show
from tutorial.learning.models import Help, Kind
from tutorial.learning.outline import step_of, steps
from tutorial.learning.progress import Progress
from tutorial.people.learners import ensure_learner, remembers_learner
from tutorial.site.forms import cleaned
from tutorial.site.htmx import wants_part
from tutorial.site.jinja import url


@remembers_learner
@takes_workbench
def check(request: HttpRequest, posted: Workbench, item: str) -> HttpResponse:
    """Grade a draft. Only a pass is recorded: what comes before it is work in progress."""
    exercise = _exercise_or_404(item)
    lesson, result = lesson_or_404(exercise.lesson), grade(exercise, posted.last_request)
    step, template = step_of(lesson, exercise), "learning/exercise_reply.html"
    onward = step.following if step else url("learning:lesson", lesson.slug)
    context: dict[str, object] = {"exercise": exercise, "grade": result, "onward": onward, "step": step}
    if result.passed:
        progress = Progress.of(request, lesson)
        if not _pass_counts(progress, exercise):
            if cleaned(RepairForm(request.POST))["edited"] is False:
                template = "learning/record/unrecorded_repair.html"
            else:
                level = help_among(progress.entries, exercise).level
                answer = repair_answer(exercise, posted.last_request, passed=True, level=level)
                record(ensure_learner(request), answer, occasion=progress.next_occasion(exercise))
                progress = Progress.of(request, lesson)
        context |= {"lesson": lesson, "steps": steps(lesson), "progress": progress}
    return graded_bench(result, posted.viewpoint).reply(request, template, context)


@require_POST
@remembers_learner
def give_help(request: HttpRequest, item: str) -> HttpResponse:
    """Open the next hint or, after the last, the solution."""
    exercise = sent_item(request.POST, [_exercise_or_404(item)])
    lesson, number = lesson_or_404(exercise.lesson), cleaned(HelpForm(request.POST), stale)["help"]
    progress = Progress.of(request, lesson)
    taken = help_on_show(progress, exercise)
    if number > taken.hints + 1:
        raise stale()
    is_solution = number > len(exercise.hints)
    if number > taken.hints and not taken.solution:
        level = Help.SHOWN if is_solution else Help.HINTED
        asked = Answer.to(exercise, Kind.EXERCISE, False, {"help": number}, help=level)
        record(ensure_learner(request), asked, round=number, occasion=f"help {progress.next_occasion(exercise)}")
    if not wants_part(request):
        step = step_of(lesson, exercise)
        return redirect(f"{step.url if step else url('learning:home')}#help")
    taken = help_on_show(Progress.of(request, lesson), exercise)
    return render(
        request, "learning/exercise_help.html", {"exercise": exercise, "taken": taken, "load_now": is_solution}
    )


def _pass_counts(progress: Progress, exercise: Exercise) -> bool:
    """Whether the record has a repair of the exercise as it now stands, and every cohort with its lesson has it too."""
    passes = (entry for entry in progress.entries if entry.item == exercise.id and entry.correct)
    return any(entry.content_hash == exercise.content_hash and not entry.withheld for entry in passes)


def _exercise_or_404(item: str) -> Exercise:
    exercise = current_course().items.get(item)
    if not isinstance(exercise, Exercise) or exercise.use == "assessment":
        raise Http404
    return exercise
