"""People by skills: where each member of a cohort stands, from three queries however many they are."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, cast
from uuid import UUID

from django.db.models import Count, QuerySet, Sum

from tutorial.course import Card, Course, Lesson, Skill
from tutorial.learning.content import current_course
from tutorial.learning.fragments import once
from tutorial.learning.history import Entry
from tutorial.learning.models import Attempt, Enrolment
from tutorial.learning.outline import Step, steps
from tutorial.learning.progress import Progress
from tutorial.learning.skills import skill_of
from tutorial.teams.cells import Cell, Given, by_learner, judge
from tutorial.teams.models import Cohort

Status = Literal["ready", "needs-help", "under-way", "not-started"]


@dataclass(frozen=True)
class Person:
    enrolment: Enrolment
    name: str
    cells: dict[str, Cell]  # by skill id, for every skill of the path
    to_do: list[Step]  # quizzes not passed and exercises not mended
    status: Status


Review = tuple[dict[str, Cell], list[Step], Status]


def tested_skills(lesson: Lesson) -> list[Skill]:
    """A skill that has only cards can never be shown, so it gets no column."""
    tested = {item.skill for item in lesson.items if item.use == "lesson" and not isinstance(item, Card)}
    return [skill for skill in lesson.skills if skill in tested]


def members(cohort: Cohort) -> list[tuple[Enrolment, str]]:
    """Everyone by name. Namesakes are numbered in the order in which they joined."""
    seen: Counter[str] = Counter()
    named = []
    for enrolment in cohort.sitting.enrolments.order_by("pk"):
        seen[enrolment.name] += 1
        count = seen[enrolment.name]
        named.append((enrolment, enrolment.name if count == 1 else f"{enrolment.name} ({count})"))
    return sorted(named, key=lambda member: member[1].casefold())


class Grid:
    def __init__(self, cohort: Cohort, only: Enrolment | None = None) -> None:
        self.columns = [(lesson, tested_skills(lesson)) for lesson in cohort.lessons]
        self.skills = [skill for _, skills in self.columns for skill in skills]
        self.tasks = [
            (lesson, step) for lesson, _ in self.columns for step in steps(lesson) if step.task in ("quiz", "exercise")
        ]
        named = [(enrolment, name) for enrolment, name in members(cohort) if only in (None, enrolment)]
        reviews = self._reviews(cohort, only)
        blank = self._review([], {})
        self.people = [Person(enrolment, name, *reviews.get(enrolment.learner_id, blank)) for enrolment, name in named]

    def with_status(self, status: str) -> list[Person]:
        return [person for person in self.people if person.status == status]

    def needing_help(self, skill: Skill) -> list[Person]:
        return [person for person in self.people if person.cells[skill.id].needs_help]

    def weak_skills(self, person: Person) -> list[Skill]:
        return [skill for skill in self.skills if person.cells[skill.id].needs_help]

    def trouble(self) -> list[tuple[Skill, list[Person]]]:
        """The skills that someone needs help with, the most widely needed first."""
        found = [(skill, people) for skill in self.skills if (people := self.needing_help(skill))]
        return sorted(found, key=lambda entry: -len(entry[1]))

    def _reviews(self, cohort: Cohort, only: Enrolment | None) -> dict[int, Review]:
        """By learner. Attempts never change, so a record is read again only when its set of attempts has."""
        course, answers = current_course(), cohort.answers()
        if only:
            answers = answers.filter(learner=only.learner_id)
        stamps = {learner: (count, total) for learner, count, total in _stamps(answers)}
        memory = _memory(course, cohort.key, tuple(cohort.sitting.lessons))
        reviews = {
            learner: known[1]
            for learner, stamp in stamps.items()
            if (known := memory.get(learner)) and known[0] == stamp
        }
        unread = answers.filter(learner__in=stamps.keys() - reviews.keys())
        records = by_learner(map(Given._make, unread.values_list(*Given._fields)))
        skills = {item: skill_of(course, item) for item in {row.item for rows in records.values() for row in rows}}
        for learner, rows in records.items():
            reviews[learner] = self._review(rows, skills)
            memory[learner] = (len(rows), sum(row.pk for row in rows)), reviews[learner]
        return reviews

    def _review(self, rows: list[Given], skills: dict[str, Skill | None]) -> Review:
        by_skill, by_lesson = defaultdict(list), defaultdict(list)
        for row in rows:
            by_skill[skills[row.item]].append(row)
            by_lesson[row.lesson].append(row)
        cells = {skill.id: judge(by_skill[skill]) for skill in self.skills}
        # Whether a quiz or an exercise is done depends only on the columns that both kinds of row have.
        progress = {lesson: Progress(None, cast(list[Entry], by_lesson[lesson.slug])) for lesson, _ in self.columns}
        to_do = [step for lesson, step in self.tasks if not progress[lesson].is_done(lesson, step)]
        status: Status = "under-way" if rows else "not-started"
        if any(cell.needs_help for cell in cells.values()):
            status = "needs-help"
        elif cells and not to_do and all(cell.is_solid for cell in cells.values()):
            status = "ready"
        return cells, to_do, status


def _stamps(answers: QuerySet[Attempt]) -> Iterable[tuple[int, int, int]]:
    return answers.order_by().values_list("learner_id").annotate(Count("pk"), Sum("pk"))


@once
def _memory(course: Course, cohort: UUID, lessons: tuple[str, ...]) -> dict[int, tuple[tuple[int, int], Review]]:
    """What this process last made of each learner's record, with the count and the sum of its attempts' ids."""
    return {}
