"""Posing and marking a question of any kind. The macros in learning/questions.html show these values."""

import json
import zlib
from dataclasses import dataclass

from django.http import HttpRequest
from django.middleware.csrf import get_token
from markupsafe import Markup

from tutorial.builder.strip import Strip, draw
from tutorial.course import Choice, Mark, Question, Reason, Shown
from tutorial.learning import pictures
from tutorial.learning.attempts import Answer
from tutorial.learning.history import Entry
from tutorial.learning.models import Kind
from tutorial.site.language import language, per_language

SHUFFLES = 24  # every order of four options could appear
LONGEST_ANSWER = 1000  # characters of JSON


@dataclass(frozen=True)
class Posed:
    """A question as it looks before the answer."""

    id: str  # for the page's elements
    question: Question
    seed: int
    shown: Shown
    picture: Markup
    pieces: dict[str, Strip]  # the messages to put in order, by token


@dataclass(frozen=True)
class Marked:
    posed: Posed
    mark: Mark
    reasons: dict[str, Reason]  # by token
    order: list[Choice]  # the messages as the learner placed them
    outcome: Markup  # what the rule module says of the answer, where it can be acted out


def pose(question: Question, seed: int, *, given: object = None) -> Posed:
    """The same seed gives the same order of options."""
    shown = question.present(seed)
    id = f"question-{question.name}"
    rows = {choice.path: choice.token for choice in shown.groups[0].choices if choice.path}
    chosen = rows.get(given) if isinstance(given, str) else None
    picture = pictures.unjudged(shown.scenario, id, choices=rows, chosen=chosen) if shown.scenario else Markup()
    pieces = {
        choice.token: draw(
            [shown.scenario.phrasebook.translated(choice.message, language())], id=f"{id}-piece-{choice.token}"
        )
        for choice in shown.groups[0].choices
        if shown.kind == "order" and shown.scenario
    }
    return Posed(id, question, seed, shown, picture, pieces)


def answer_to(question: Question, seed: int, given: object) -> Answer:
    """Mark an answer for the record."""
    shown = {"seed": seed, "options": list(question.present(seed).ids.values())}
    return Answer.to(question, Kind.QUESTION, question.mark(given).correct, given, shown=shown)


def shuffle_seed(request: HttpRequest) -> int:
    return zlib.crc32(browser_secret(request).encode()) % SHUFFLES


def browser_secret(request: HttpRequest) -> str:
    """Differs between browsers and survives a reload, even before there is a learner."""
    get_token(request)
    return str(request.META["CSRF_COOKIE"])


def review_entry(question: Question, entry: Entry) -> Marked:
    """`review` for an answer on record, whose verdict is kept. An imported file can hold an answer of any length."""
    return _reviewed(question, entry.seed, entry.answer_json if len(entry.answer_json) < LONGEST_ANSWER else "null")


@per_language
def _reviewed(question: Question, seed: int, answer_json: str) -> Marked:
    return review(question, seed, json.loads(answer_json))


def review(question: Question, seed: int, given: object) -> Marked:
    """A question with an answer, its mark and a reason for every option."""
    posed, mark = pose(question, seed, given=given), question.mark(given)
    shown = posed.shown
    by_option = {(reason.group, reason.option.id): reason for reason in mark.reasons}
    reasons = {
        choice.token: by_option[group.name, shown.ids[choice.token]]
        for group in shown.groups
        for choice in group.choices
        if by_option
    }
    by_piece = {shown.ids[choice.token]: choice for choice in shown.groups[0].choices}
    order = [by_piece[piece] for piece in given if piece in by_piece] if isinstance(given, list) else []
    outcome = pictures.judged(mark.scenario, f"{posed.id}-outcome", findings=True) if mark.scenario else Markup()
    return Marked(posed, mark, reasons, order, outcome)
