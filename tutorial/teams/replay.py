"""One attempt, shown again as the learner met it."""

import json
from dataclasses import dataclass
from typing import Literal

from markupsafe import Markup

from tutorial.course import Exercise, FramingPair, Item, Question, Text
from tutorial.course.reading import as_envelope
from tutorial.learning import pictures
from tutorial.learning.content import current_course
from tutorial.learning.models import Attempt
from tutorial.learning.questions import Marked, review
from tutorial.learning.skills import skill_of


@dataclass(frozen=True)
class Replay:
    kind: Literal["question", "framing", "repair", "help", "long", "generated", "changed", "gone"]
    item: Item | None = None
    marked: Marked | None = None
    sides: tuple[Text, ...] = ()
    starter: Markup | None = None
    repair: Markup | None = None
    stored: str = ""  # the bare answer, when it cannot be put back in its question


def replay(attempt: Attempt) -> Replay:
    course = current_course()
    item = course.items.get(attempt.item)
    if item is None:
        return Replay("generated" if skill_of(course, attempt.item) else "gone", stored=_stored(attempt))
    if item.content_hash != attempt.content_hash:
        return Replay("changed", item, stored=_stored(attempt))
    seed = attempt.shown.get("seed", 0)
    if isinstance(item, Question):
        return Replay("question", item, marked=review(item, seed, attempt.answer))
    if isinstance(item, FramingPair):
        return Replay("framing", item, sides=item.sides(seed))
    assert isinstance(item, Exercise)
    return _repair(item, attempt)


def _repair(exercise: Exercise, attempt: Attempt) -> Replay:
    starter = pictures.judged(exercise.starter, "starter", findings=True)
    if not _request_text(attempt):
        return Replay("help", exercise, starter=starter)
    try:
        request = json.loads(_request_text(attempt))
    except ValueError:  # only the opening of a very long request is kept
        return Replay("long", exercise, starter=starter, stored=_stored(attempt))
    repair = pictures.judged(exercise.starter.ending_in(as_envelope(request)), "repair", findings=True)
    return Replay("repair", exercise, starter=starter, repair=repair)


def _request_text(attempt: Attempt) -> str:
    return str(attempt.answer.get("request", "")) if isinstance(attempt.answer, dict) else ""


def _stored(attempt: Attempt) -> str:
    return _request_text(attempt) or json.dumps(attempt.answer)
