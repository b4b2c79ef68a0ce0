"""A lesson page. One address serves the whole page, takes its answers and returns the part that changed."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_http_methods
from django.views.decorators.vary import vary_on_headers

from tutorial.course import Card, Exercise
from tutorial.learning import pictures, questions
from tutorial.learning.attempts import Answer, record
from tutorial.learning.content import explains_broken_lesson, lesson_or_404
from tutorial.learning.exercises import opening
from tutorial.learning.forms import PageForm, sent_answer, sent_item, stale
from tutorial.learning.models import Activity, Kind
from tutorial.learning.outline import LessonStep, items_of, steps
from tutorial.learning.progress import Progress
from tutorial.learning.tries import Try
from tutorial.people.learners import ensure_learner, remembers_learner
from tutorial.site.forms import cleaned, whole_number
from tutorial.site.htmx import wants_part


@require_http_methods(["GET", "HEAD", "POST"])
@vary_on_headers("HX-Request")
@remembers_learner
@explains_broken_lesson
def page(request: HttpRequest, slug: str, page_slug: str) -> HttpResponse:
    lesson = lesson_or_404(slug)
    step = next((step for step in steps(lesson) if step.page.slug == page_slug), None)
    if not step:
        raise Http404
    return serve(request, step)


def serve(request: HttpRequest, step: LessonStep) -> HttpResponse:
    if request.method != "POST":
        take, place = whole_number(request.GET.get("take")), whole_number(request.GET.get("question"))
        context = _context(request, step, take, place)
        if wants_part(request) and step.task == "quiz":
            return render(request, "learning/part_reply.html", context | {"kind": "quiz"})
        return render(request, f"learning/{'exercise' if step.task == 'exercise' else 'page'}.html", context)
    sent = cleaned(PageForm(request.POST), stale)
    if sent["read"]:
        record(ensure_learner(request), Answer(step.lesson.slug, step.id, "", Kind.PAGE, correct=True))
        return redirect(step.following)
    if sent["take"] is not None:
        return _answer_quiz(request, step, sent["take"])
    return _answer_item(request, step)


def _answer_item(request: HttpRequest, step: LessonStep) -> HttpResponse:
    """One of the page's cards, framing pairs or checks."""
    item, progress = sent_item(request.POST, step.items), Progress.of(request, step.lesson)
    answer = sent_answer(request.POST, item)
    if isinstance(item, Card):
        # A rating counts again on another day, or after the opposite one.
        opposites = sum(entry.item == item.id and entry.correct != answer.correct for entry in progress.entries)
        record(ensure_learner(request), answer, occasion=f"{timezone.now():%F} {answer.given} {opposites}")
    elif not progress.answer_to(item):
        record(ensure_learner(request), answer, occasion=progress.next_occasion(item))
    if not wants_part(request):
        return redirect(f"{step.url}#{item.id}")
    part = next(part for part in step.parts if item in items_of(part))
    context = _context(request, step) | {"part": part, "kind": part.kind}
    return render(request, "learning/part_reply.html", context)


def _answer_quiz(request: HttpRequest, step: LessonStep, number: int) -> HttpResponse:
    take = Progress.of(request, step.lesson).take(step.lesson, number)
    if take.number != number or step.task != "quiz":
        raise stale()
    question = sent_item(request.POST, take.questions[: len(take.answers) + 1])
    answer, place = sent_answer(request.POST, question), take.questions.index(question) + 1
    record(ensure_learner(request), answer, activity=Activity.QUIZ, round=take.round)
    address = f"{step.url}?take={number}&question={place}"
    if not wants_part(request):
        return redirect(f"{address}#quiz")
    context = _context(request, step, number, place) | {"kind": "quiz"}
    response = render(request, "learning/part_reply.html", context)
    response["HX-Replace-Url"] = address
    return response


def _context(
    request: HttpRequest, step: LessonStep, number: int | None = None, place: int | None = None
) -> dict[str, object]:
    """All that the templates in learning/parts/ may use. `number` is the quiz's take, and `place` its question."""
    progress, seed = Progress.of(request, step.lesson), questions.shuffle_seed(request)
    context = {"step": step, "lesson": step.lesson, "progress": progress}
    context |= {"seed": seed, "pictures": pictures, "questions": questions}
    if step.task == "quiz":
        take = progress.take(step.lesson, number)
        # An answered question if it is asked for, or else the first unanswered one. After the last comes the result.
        place = place if place and place <= len(take.answers) else len(take.answers) + 1
        context |= {"take": take, "place": place, "quiz_seed": (seed + take.number) % questions.SHUFFLES}
    if exercise := next((item for item in step.items if isinstance(item, Exercise)), None):
        this_try = Try.on_page(request, progress, exercise)
        context |= {"exercise": exercise, "opening": opening(exercise), "this_try": this_try}
    return context
