"""What a lesson page's forms send: checking it, marking it and recording it."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse, QueryDict
from django.utils import timezone
from django.utils.translation import gettext as _

from tutorial.course import Card, FramingPair, Item, Lesson, Question
from tutorial.learning.attempts import Answer, record
from tutorial.learning.history import history
from tutorial.learning.models import Activity, Kind
from tutorial.learning.outline import LessonStep
from tutorial.learning.progress import Progress
from tutorial.learning.questions import read_answer
from tutorial.people.learners import ensure_learner, learner_token
from tutorial.site.errors import error_response


class RefusedError(Exception):
    """A form that cannot be recorded. The arguments are a status, a title and a remedy."""


def refusable(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Answer a view's `RefusedError` with its message."""

    @wraps(view)
    def wrapper(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        try:
            return view(request, *args, **kwargs)
        except RefusedError as refusal:
            return error_response(request, *refusal.args)

    return wrapper


def stale() -> RefusedError:
    return RefusedError(409, _("This page is out of date"), _("Reload it to carry on. Your progress is safe."))


def _incomplete() -> RefusedError:
    return RefusedError(400, _("That answer is not complete"), _("Make one choice for each part and send it again."))


def whole_number(text: str | None) -> int | None:
    return int(text) if text and text.isdecimal() and len(text) < 10 else None


def submit_reading(request: HttpRequest, step: LessonStep) -> None:
    record(ensure_learner(request), Answer(step.page.lesson, step.id, "", Kind.PAGE, correct=True))


def submit_item(request: HttpRequest, step: LessonStep) -> Item:
    """Record the answer to one of a page's cards, framing pairs or checks."""
    item = sent_item(request.POST, step.items)
    token = learner_token(request)
    progress = Progress(token, history(token, item.lesson))
    if isinstance(item, Card):
        answer = read_rating(item, request.POST)
        # A rating counts again on another day, or after the opposite one.
        opposites = sum(entry.item == item.id and entry.correct != answer.correct for entry in progress.entries)
        record(ensure_learner(request), answer, occasion=f"{timezone.now():%F} {answer.given} {opposites}")
        return item
    if not isinstance(item, FramingPair | Question):
        raise stale()
    answer = _pick(item, request.POST) if isinstance(item, FramingPair) else read_choice(item, request.POST)
    if not progress.answer_to(item):
        record(ensure_learner(request), answer, occasion=progress.next_occasion(item))
    return item


def submit_quiz(request: HttpRequest, lesson: Lesson) -> tuple[int, int]:
    """Record a quiz answer, and return the numbers of its take and its question."""
    number = whole_number(request.POST.get("take"))
    take = Progress.of(request, lesson).take(lesson, number)
    reached = take.questions[: len(take.answers) + 1]
    question = sent_item(request.POST, reached)
    if take.number != number or not isinstance(question, Question):
        raise stale()
    answer = read_choice(question, request.POST)
    record(ensure_learner(request), answer, activity=Activity.QUIZ, round=take.round)
    return take.number, reached.index(question) + 1


def sent_item(form: QueryDict, items: tuple[Item, ...]) -> Item:
    for item in items:
        if (item.id, item.content_hash) == (form.get("item"), form.get("version")):
            return item
    raise stale()


def read_choice(question: Question, form: QueryDict) -> Answer:
    seed = whole_number(form.get("seed"))
    answer = None if seed is None else read_answer(question, seed, form)
    if answer is None:
        raise _incomplete()
    return answer


def read_rating(card: Card, form: QueryDict) -> Answer:
    rating = form.get("rating")
    if rating not in ("again", "known"):
        raise _incomplete()
    return Answer(card.lesson, card.id, card.content_hash, Kind.CARD, rating == "known", rating)


def _pick(pair: FramingPair, form: QueryDict) -> Answer:
    seed, side = whole_number(form.get("seed")), whole_number(form.get("side"))
    if seed is None or side not in (1, 2):
        raise _incomplete()
    sides = ["stronger" if text is pair.stronger else "weaker" for text in pair.sides(seed)]
    picked, shown = sides[side - 1], {"seed": seed, "options": sides}
    return Answer(pair.lesson, pair.id, pair.content_hash, Kind.FRAMING, picked == "stronger", picked, shown)
