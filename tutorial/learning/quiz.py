"""A take of a lesson's quiz, rebuilt from the record on every request so that it needs no state of its own."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from tutorial.course import Lesson, Question, Skill
from tutorial.course.model import QUIZ_LENGTH
from tutorial.learning.history import Entry

MISSES_ALLOWED = 1


def pass_mark(questions: int) -> int:
    return max(min(questions, QUIZ_LENGTH) - MISSES_ALLOWED, 1)


@dataclass(frozen=True)
class Take:
    number: int  # among the takes that the page shows
    round: int  # what the record calls it
    questions: tuple[Question, ...]  # those answered come first
    answers: Mapping[str, Entry]

    @property
    def finished(self) -> bool:
        return len(self.answers) == len(self.questions)

    @property
    def score(self) -> int:
        return sum(given.correct for given in self.answers.values())

    @property
    def passed(self) -> bool:
        return self.score >= pass_mark(len(self.questions))

    @property
    def marks(self) -> tuple[bool | None, ...]:
        return tuple(given.correct if (given := self.answers.get(q.id)) else None for q in self.questions)

    @property
    def skills_to_revisit(self) -> list[Skill]:
        missed = (question for question, mark in zip(self.questions, self.marks, strict=True) if mark is False)
        return list({question.skill.id: question.skill for question in missed}.values())


def rebuild_take(
    lesson: Lesson, entries: Sequence[Entry], checked: Sequence[Entry], token: str, wanted: int | None
) -> Take:
    """The latest take, an earlier one if `wanted`, or the next one if it is wanted and the latest is finished.

    `checked` is what the learner has answered on the lesson's pages, which every take avoids.
    A take that a cohort may not see whole is passed over. Going on with it, or letting it sway the questions and the
    shuffle of the next, would give it away.
    """
    bank = {question.id: question for question in lesson.questions}
    withheld = {entry.round for entry in entries if entry.withheld}
    takes: dict[int, dict[str, Entry]] = {}
    for entry in (entry for entry in entries if entry.round not in withheld):
        answers = takes.setdefault(entry.round, {})
        question = bank.get(entry.item)
        if question and question.content_hash == entry.content_hash and len(answers) < QUIZ_LENGTH:
            answers.setdefault(question.id, entry)
    rounds = [*sorted(takes), max((*takes, *withheld), default=0) + 1]

    def take(number: int) -> Take:
        answers = takes.get(rounds[number - 1], {})
        quizzed = [entry for earlier in rounds[: number - 1] for entry in takes[earlier].values()]
        by_age = sorted([*checked, *quizzed], key=lambda entry: (entry.time, entry.pk))
        # What this take has asked stays in it, and must not draw a replacement that pushes another question out.
        seen = [entry.item for entry in by_age if entry.item not in answers]
        # The first take begins before there is a token.
        drawn = lesson.quiz(1, first=True, seen=seen) if number == 1 else lesson.quiz(f"{token}:{number}", seen=seen)
        questions = [*(bank[item] for item in answers), *(q for q in drawn if q.id not in answers)]
        return Take(number, rounds[number - 1], tuple(questions[:QUIZ_LENGTH]), answers)

    latest = take(len(takes) or 1)
    if wanted and (wanted < latest.number or (wanted == latest.number + 1 and latest.finished)):
        return take(wanted)
    return latest
