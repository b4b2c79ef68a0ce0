"""People by skills: where each member of a cohort stands, from two queries however many they are."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain
from operator import attrgetter
from typing import Literal, TypeVar, cast
from uuid import UUID

from django.db.models import Count, OuterRef, Q, Subquery, Sum

from tutorial.course import Card, Course, Item, Lesson, Skill
from tutorial.learning.assessment.takes import FINISH
from tutorial.learning.content import current_course
from tutorial.learning.fragments import once
from tutorial.learning.history import Entry
from tutorial.learning.models import Attempt, Enrolment
from tutorial.learning.outline import LessonStep, steps
from tutorial.learning.progress import Progress
from tutorial.learning.skills import skill_of
from tutorial.teams.cells import Cell, Given, first_attempts, is_unaided, judge
from tutorial.teams.models import Cohort

Status = Literal["ready", "needs-help", "under-way", "not-started"]
Marks = dict[Item, bool | None]  # whether a first attempt was right without help; None if the item has changed since


@dataclass(frozen=True)
class Person:
    enrolment: Enrolment
    name: str
    cells: dict[str, Cell]  # by skill id, for every skill of the path
    marks: Marks
    to_do: list[LessonStep]  # quizzes not passed and exercises not repaired
    status: Status


Review = tuple[dict[str, Cell], Marks, list[LessonStep], Status]
Stamp = tuple[int, int | None, int | None]  # the count and the sum of the shares' ids, and the finished assessments
E = TypeVar("E", bound=Enrolment)


def tested_skills(lesson: Lesson) -> list[Skill]:
    """A skill that has only cards can never be shown, so it gets no column."""
    tested = {item.skill for item in lesson.items if item.use == "lesson" and not isinstance(item, Card)}
    return [skill for skill in lesson.skills if skill in tested]


def by_name(enrolments: Iterable[E]) -> list[tuple[E, str]]:
    """Everyone by name. Namesakes are numbered in the order in which they joined."""
    seen: Counter[str] = Counter()
    named = []
    for enrolment in sorted(enrolments, key=attrgetter("pk")):
        seen[enrolment.name] += 1
        count = seen[enrolment.name]
        named.append((enrolment, enrolment.name if count == 1 else f"{enrolment.name} ({count})"))
    return sorted(named, key=lambda member: member[1].casefold())


class Grid:
    def __init__(self, cohort: Cohort, only: Enrolment | None = None) -> None:
        self.course = current_course()
        self._skill_of = cache(partial(skill_of, self.course))
        self.columns = [(lesson, tested_skills(lesson)) for lesson in cohort.lessons]
        self.skills = [skill for _, skills in self.columns for skill in skills]
        self.tasks = [
            (lesson, step) for lesson, _ in self.columns for step in steps(lesson) if step.task in ("quiz", "exercise")
        ]
        enrolled = cohort.group.enrolments.filter(name=only.name) if only else cohort.group.enrolments.all()
        finishes = Attempt.objects.filter(learner=OuterRef("learner"), lesson="", item=FINISH)
        finished = Subquery(finishes.values("learner").annotate(count=Count("pk")).values("count"))
        counted = enrolled.annotate(count=Count("shares"), total=Sum("shares"), finished=finished)
        named = [(enrolment, name) for enrolment, name in by_name(counted) if only in (None, enrolment)]
        stamps = {each.learner_id: (each.count, each.total, each.finished) for each, _ in named}
        reviews = self._reviews(cohort, stamps)
        self.people = [Person(enrolment, name, *reviews[enrolment.learner_id]) for enrolment, name in named]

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

    def _reviews(self, cohort: Cohort, stamps: dict[int, Stamp]) -> dict[int, Review]:
        """By learner. Attempts never change, so a record is read again only when its stamp has."""
        memory = _memory(self.course, cohort.key, tuple(cohort.group.lessons))
        known = {
            learner: kept[1] for learner, stamp in stamps.items() if (kept := memory.get(learner)) and kept[0] == stamp
        }
        unread = stamps.keys() - known.keys()
        records = cohort.answers(Given, Q(learner__in=unread))
        for learner in unread:
            known[learner] = self._review(records.get(learner, []))
            memory[learner] = stamps[learner], known[learner]
        return known

    def _review(self, rows: list[Given]) -> Review:
        by_skill, by_lesson = defaultdict(list), defaultdict(list)
        for row in rows:
            by_skill[self._skill_of(row.item)].append(row)
            by_lesson[row.lesson].append(row)
        first = {skill: first_attempts(own) for skill, own in by_skill.items()}
        cells = {skill.id: judge(by_skill[skill], first.get(skill, ())) for skill in self.skills}
        marks = {
            item: is_unaided(row) if row.content_hash == item.content_hash else None
            for row in chain.from_iterable(first.values())
            if (item := self.course.items.get(row.item))
        }
        # Whether a quiz or an exercise is done depends only on the columns that both kinds of row have.
        progress = {lesson: Progress(None, cast(list[Entry], by_lesson[lesson.slug])) for lesson, _ in self.columns}
        to_do = [step for lesson, step in self.tasks if not progress[lesson].is_done(lesson, step)]
        status: Status = "under-way" if rows else "not-started"
        if any(cell.needs_help for cell in cells.values()):
            status = "needs-help"
        elif cells and not to_do and all(cell.is_solid for cell in cells.values()):
            status = "ready"
        return cells, marks, to_do, status


@once
def _memory(course: Course, cohort: UUID, lessons: tuple[str, ...]) -> dict[int, tuple[Stamp, Review]]:
    """What this process last made of each learner's record."""
    return {}
