"""A take of a lesson's quiz, rebuilt from the record on every request so that it needs no state of its own."""

from collections.abc import Mapping
from dataclasses import dataclass

from tutorial.course import Lesson, Question, Skill
from tutorial.course.model import QUIZ_LENGTH
from tutorial.learning.models import Activity
from tutorial.learning.progress import MISSES_ALLOWED, Given, attempts_of


@dataclass(frozen=True)
class Take:
    number: int
    questions: tuple[Question, ...]  # those answered come first
    answers: Mapping[str, Given]

    @property
    def finished(self) -> bool:
        return len(self.answers) == len(self.questions)

    @property
    def score(self) -> int:
        return sum(given.correct for given in self.answers.values())

    @property
    def passed(self) -> bool:
        return self.score >= max(len(self.questions) - MISSES_ALLOWED, 1)

    @property
    def marks(self) -> tuple[bool | None, ...]:
        return tuple(given.correct if (given := self.answers.get(q.id)) else None for q in self.questions)

    @property
    def skills_to_revisit(self) -> list[Skill]:
        missed = (question for question, mark in zip(self.questions, self.marks, strict=True) if mark is False)
        return list({question.skill.id: question.skill for question in missed}.values())


def load_take(token: str | None, lesson: Lesson, wanted: int | None = None) -> Take:
    """The latest take, an earlier one if `wanted`, or the next one if it is wanted and the latest is finished."""
    bank = {question.id: question for question in lesson.questions}
    takes: dict[int, dict[str, Given]] = {}
    attempts = attempts_of(token).filter(lesson=lesson.slug, activity=Activity.QUIZ) if token else None
    for attempt in attempts.order_by("created_at") if attempts is not None else ():
        answers = takes.setdefault(attempt.round, {})
        question = bank.get(attempt.item)
        if question and question.content_hash == attempt.content_hash and len(answers) < QUIZ_LENGTH:
            answers.setdefault(question.id, Given.of(attempt))

    def take(number: int) -> Take:
        answers = takes.get(number, {})
        seen = {item for earlier, items in takes.items() if earlier < number for item in items}
        # The first take begins before there is a token.
        drawn = lesson.quiz(1, first=True) if number == 1 else lesson.quiz(f"{token}:{number}", seen=seen)
        questions = [*(bank[item] for item in answers), *(q for q in drawn if q.id not in answers)]
        return Take(number, tuple(questions[:QUIZ_LENGTH]), answers)

    latest = take(max(takes, default=1))
    if wanted != latest.number and (wanted in takes or (wanted == latest.number + 1 and latest.finished)):
        return take(wanted)
    return latest
