"""Grading a repair as it is edited, and giving help with it."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from tutorial.builder.workbench import Workbench, takes_workbench
from tutorial.course import Exercise, Lesson, grade
from tutorial.learning.attempts import record
from tutorial.learning.content import current_course, lesson_or_404
from tutorial.learning.exercises import drafted_in, graded_bench, language_remark, repair_answer
from tutorial.learning.forms import HelpForm, RepairForm, sent_item, stale
from tutorial.learning.models import Kind
from tutorial.learning.outline import LessonStep, as_reached, step_of
from tutorial.learning.progress import Progress
from tutorial.learning.tries import Try
from tutorial.people.learners import ensure_learner, find_learner, learner_token, remembers_learner
from tutorial.site.forms import cleaned
from tutorial.site.htmx import wants_part
from tutorial.site.jinja import url


@remembers_learner
@takes_workbench
def check(request: HttpRequest, posted: Workbench, item: str) -> HttpResponse:
    """Grade a draft. Only a pass is recorded, and only if the learner's edit has made it."""
    exercise = _exercise_or_404(item)
    begun = drafted_in(exercise, posted)
    lesson, result = lesson_or_404(exercise.lesson), grade(begun, posted.last_request)
    step = _step(request, lesson, exercise)
    onward = step.following if step else url("learning:lesson", lesson.slug)
    context: dict[str, object] = {"exercise": exercise, "grade": result, "onward": onward, "step": step}
    if result.passed:
        progress, sent = Progress.of(request, lesson), cleaned(RepairForm(request.POST))
        this_try = Try.of(request, progress, exercise)
        if this_try.again > this_try.repairs:
            raise stale()
        is_edit = sent["edited"] is not False or (sent["resumed"] and not _record_was_deleted(request))
        if not this_try.is_recorded and is_edit and this_try.counts(sent["origin"]):
            answer = repair_answer(begun, posted.last_request, passed=True, level=this_try.help.level)
            record(ensure_learner(request), answer, activity=this_try.activity, occasion=this_try.occasion)
            progress = Progress.of(request, lesson)
            this_try = Try.of(request, progress, exercise)
        context |= {"this_try": this_try, "lesson": lesson, "progress": progress}
    bench = graded_bench(result, posted.viewpoint, language_remark(exercise, posted))
    return bench.reply(request, "learning/exercise_reply.html", context)


@require_POST
@remembers_learner
def give_help(request: HttpRequest, item: str) -> HttpResponse:
    """Open the next hint or, after the last, the solution."""
    exercise = sent_item(request.POST, [_exercise_or_404(item)])
    lesson, number = lesson_or_404(exercise.lesson), cleaned(HelpForm(request.POST), stale)["help"]
    this_try = Try.of(request, Progress.of(request, lesson), exercise)
    if not this_try.is_open:
        raise stale()
    if asked := this_try.help_on_show.asking(exercise, Kind.EXERCISE, number):
        occasion = f"help {this_try.occasion}"
        record(ensure_learner(request), asked, activity=this_try.activity, round=number, occasion=occasion)
    if not wants_part(request):
        step = _step(request, lesson, exercise)
        return redirect(f"{step.url if step else url('learning:home')}{this_try.query}#help")
    this_try = Try.of(request, Progress.of(request, lesson), exercise)
    context = {"exercise": exercise, "this_try": this_try, "load_now": number > len(exercise.hints)}
    return render(request, "learning/exercise_help.html", context)


def _record_was_deleted(request: HttpRequest) -> bool:
    """On another device, which could clear neither the cookie nor the drafts of this one."""
    return bool(learner_token(request)) and not find_learner(request)


def _step(request: HttpRequest, lesson: Lesson, exercise: Exercise) -> LessonStep | None:
    step = step_of(lesson, exercise)
    return as_reached(request, step) if step else None


def _exercise_or_404(item: str) -> Exercise:
    exercise = current_course().items.get(item)
    if not isinstance(exercise, Exercise) or exercise.is_for_assessment:
        raise Http404
    return exercise
