"""A lesson page. One address serves the whole page, takes its answers and returns the part that changed."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods
from django.views.decorators.vary import vary_on_headers
from markupsafe import Markup

from tutorial.course import Exercise, Lesson
from tutorial.learning import parts
from tutorial.learning.content import lesson_or_404, page_or_404
from tutorial.learning.exercises import workbench
from tutorial.learning.fragments import fragment, once, wants_part, with_csrf
from tutorial.learning.outline import Step, following, items_of, steps
from tutorial.learning.progress import Progress, latest_answers
from tutorial.learning.quiz import load_take
from tutorial.learning.submissions import RefusedError, submit_item, submit_quiz, submit_reading, whole_number
from tutorial.people.learners import learner_token, remembers_learner
from tutorial.site.errors import error_response

PART = '<div class="part part-{kind}" id="part-{number}">{html}</div>'


@require_http_methods(["GET", "HEAD", "POST"])
@vary_on_headers("HX-Request")
@remembers_learner
def page(request: HttpRequest, slug: str, page_slug: str) -> HttpResponse:
    lesson = lesson_or_404(slug)
    found = page_or_404(lesson, page_slug)
    step = next(step for step in steps(lesson) if step.page is found)
    if request.method == "POST":
        try:
            return _submit(request, lesson, step)
        except RefusedError as refusal:
            return error_response(request, *refusal.args)
    take, place = whole_number(request.GET.get("take")), whole_number(request.GET.get("question"))
    if wants_part(request) and step.task == "quiz":
        return _quiz_reply(request, lesson, step, take, place)

    progress = Progress.load(learner_token(request), lesson)
    context = {"lesson": lesson, "step": step, "rail": parts.rail(lesson, step.number, progress.done(lesson), False)}
    pager = _pager(lesson, step.number, following(lesson, step))
    if step.task == "exercise":
        exercise = next(item for item in step.items if isinstance(item, Exercise))
        bench = workbench(request, exercise, progress, pager)
        return render(request, "learning/exercise.html", context | {"bench": bench})
    reader = _reader(request, lesson, step, progress)
    quiz = reader.quiz(load_take(learner_token(request), lesson, take), place) if step.task == "quiz" else ""
    body = "".join(
        PART.format(kind=part.kind, number=number, html=quiz if part.kind == "quiz" else reader.part(part))
        for number, part in enumerate(step.parts, 1)
    )
    return render(request, "learning/page.html", context | {"body": with_csrf(request, body + str(pager))})


def _submit(request: HttpRequest, lesson: Lesson, step: Step) -> HttpResponse:
    if "read" in request.POST:
        submit_reading(request, step)
        return redirect(following(lesson, step))
    if "take" in request.POST:
        take, place = submit_quiz(request, lesson)
        address = f"{step.url}?take={take}&question={place}"
        if not wants_part(request):
            return redirect(f"{address}#quiz")
        response = _quiz_reply(request, lesson, step, take, place)
        response["HX-Replace-Url"] = address
        return response
    item = submit_item(request, step)
    if not wants_part(request):
        return redirect(f"{step.url}#{item.id}")
    part = next(part for part in step.parts if any(own is item for own in items_of(part)))
    progress = Progress.load(learner_token(request), lesson)
    return _part_reply(request, lesson, step, progress, _reader(request, lesson, step, progress).part(part))


def _reader(request: HttpRequest, lesson: Lesson, step: Step, progress: Progress) -> parts.Reader:
    token = learner_token(request)
    tried = [item for item in step.items if item.id in progress.tried]
    answers = latest_answers(token, lesson.slug, tried) if token and tried else {}
    return parts.Reader(lesson, step, parts.shuffle_seed(request), answers)


def _quiz_reply(request: HttpRequest, lesson: Lesson, step: Step, take: int | None, place: int | None) -> HttpResponse:
    token = learner_token(request)
    html = parts.Reader(lesson, step, parts.shuffle_seed(request), {}).quiz(load_take(token, lesson, take), place)
    return _part_reply(request, lesson, step, Progress.load(token, lesson), html)


def _part_reply(request: HttpRequest, lesson: Lesson, step: Step, progress: Progress, html: Markup) -> HttpResponse:
    return HttpResponse(with_csrf(request, html) + parts.rail(lesson, step.number, progress.done(lesson), True))


@once
def _pager(lesson: Lesson, number: int, onward: str) -> Markup:
    return fragment("pager", lesson=lesson, steps=steps(lesson), number=number, following=onward)
