"""Posing and marking a question of any kind. The macros in learning/questions.html show these values."""

from dataclasses import dataclass

from django.http import QueryDict
from markupsafe import Markup

from tutorial.builder.strip import Strip, draw
from tutorial.course import Choice, Mark, Question, Reason, Shown
from tutorial.learning import pictures
from tutorial.learning.attempts import Answer
from tutorial.learning.models import Kind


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


def pose(question: Question, seed: int, *, size: str = "normal", given: object = None) -> Posed:
    """The same seed gives the same order of options. `size` is the strip's."""
    shown = question.present(seed)
    id = f"question-{question.name}"
    rows = {choice.path: choice.token for choice in shown.groups[0].choices if choice.path}
    chosen = rows.get(given) if isinstance(given, str) else None
    picture = Markup()
    if shown.scenario:
        picture = pictures.unjudged(shown.scenario, id, size=size, choices=rows, chosen=chosen)
    pieces = {
        choice.token: draw([choice.message], id=f"{id}-piece-{choice.token}")
        for choice in shown.groups[0].choices
        if shown.kind == "order"
    }
    return Posed(id, question, seed, shown, picture, pieces)


def read_answer(question: Question, seed: int, form: QueryDict) -> Answer | None:
    """Mark what the form sent, or return None if it is not a whole answer."""
    shown = question.present(seed)
    if shown.kind == "order":
        placed = {form.get(f"place-{token}"): token for token in shown.ids}
        tokens = [placed.get(str(place), "") for place in range(1, len(shown.ids) + 1)]
    else:
        tokens = [token for group in shown.groups for token in form.getlist(group.name)]
    given = shown.answer(tokens)
    if given is None:
        return None
    offered = {"seed": seed, "options": list(shown.ids.values())}
    correct = question.mark(given).correct
    return Answer(question.lesson, question.id, question.content_hash, Kind.QUESTION, correct, given, offered)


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
