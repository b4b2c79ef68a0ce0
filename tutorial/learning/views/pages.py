"""A lesson page. One address serves the whole page, takes its answers and returns the part that changed."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_http_methods
from django.views.decorators.vary import vary_on_headers
from markupsafe import Markup

from tutorial.course import Exercise, Lesson
from tutorial.learning import parts
from tutorial.learning.content import explains_broken_lesson, lesson_or_404, page_or_404
from tutorial.learning.fragments import Visit, fragment, once, wants_part, with_csrf
from tutorial.learning.outline import LessonStep, following, items_of, steps
from tutorial.learning.progress import Progress
from tutorial.learning.submissions import refusable, submit_item, submit_quiz, submit_reading, whole_number
from tutorial.learning.views.exercises import workbench
from tutorial.people.learners import remembers_learner

PART = '<div class="part part-{1}" id="part-{0}">{2}</div>'
SLOT = Markup("<!--slot-->")


@require_http_methods(["GET", "HEAD", "POST"])
@vary_on_headers("HX-Request")
@remembers_learner
@explains_broken_lesson
@refusable
def page(request: HttpRequest, slug: str, page_slug: str) -> HttpResponse:
    lesson = lesson_or_404(slug)
    found = page_or_404(lesson, page_slug)
    step = next(step for step in steps(lesson) if step.page is found)
    if request.method == "POST":
        return _submit(request, lesson, step)
    reader = _reader(request, lesson, step)
    take, place = whole_number(request.GET.get("take")), whole_number(request.GET.get("question"))
    if wants_part(request) and step.task == "quiz":
        return _part_reply(request, reader, reader.quiz(take, place))
    before, between, after = _frame(lesson, step.number, Visit.of(request))
    return HttpResponse(
        with_csrf(request, "".join([before, _body(reader, take, place), between, reader.rail(), after]))
    )


@once
def _frame(lesson: Lesson, number: int, visit: Visit) -> list[str]:
    """The page around its body and its rail."""
    step = steps(lesson)[number - 1]
    template = "exercise" if step.task == "exercise" else "page"
    return str(visit.page(template, lesson=lesson, step=step, slot=SLOT)).split(SLOT)


def _body(reader: parts.Reader, take: int | None, place: int | None) -> str:
    step = reader.step
    pager = _pager(reader.lesson, step.number, following(reader.lesson, step))
    if step.task == "exercise":
        exercise = next(item for item in step.items if isinstance(item, Exercise))
        return str(workbench(exercise, reader.progress, pager))
    shown = [(part.kind, reader.quiz(take, place) if part.kind == "quiz" else reader.part(part)) for part in step.parts]
    return "".join([*(PART.format(number, *part) for number, part in enumerate(shown, 1)), pager])


def _submit(request: HttpRequest, lesson: Lesson, step: LessonStep) -> HttpResponse:
    if "read" in request.POST:
        submit_reading(request, step)
        return redirect(following(lesson, step))
    if "take" in request.POST:
        take, place = submit_quiz(request, lesson)
        address = f"{step.url}?take={take}&question={place}"
        if not wants_part(request):
            return redirect(f"{address}#quiz")
        reader = _reader(request, lesson, step)
        response = _part_reply(request, reader, reader.quiz(take, place))
        response["HX-Replace-Url"] = address
        return response
    item = submit_item(request, step)
    if not wants_part(request):
        return redirect(f"{step.url}#{item.id}")
    part = next(part for part in step.parts if any(own is item for own in items_of(part)))
    reader = _reader(request, lesson, step)
    return _part_reply(request, reader, reader.part(part))


def _reader(request: HttpRequest, lesson: Lesson, step: LessonStep) -> parts.Reader:
    return parts.Reader(lesson, step, parts.shuffle_seed(request), Progress.of(request, lesson))


def _part_reply(request: HttpRequest, reader: parts.Reader, html: Markup) -> HttpResponse:
    return HttpResponse(with_csrf(request, html + reader.rail(out_of_band=True)))


@once
def _pager(lesson: Lesson, number: int, onward: str) -> Markup:
    return fragment("pager", lesson=lesson, steps=steps(lesson), number=number, following=onward)
