"""People by skills: where each member of a cohort stands, from two queries however many they are."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Literal

from django.core.cache import cache
from django.db.models import Count, OuterRef, Q, Subquery, Sum

from tutorial.course import Card, Lab, Lesson, Skill
from tutorial.course.items import digest
from tutorial.course.placement import placement_questions
from tutorial.learning.content import current_course
from tutorial.learning.history import Entry
from tutorial.learning.labs.work import telling_attempts
from tutorial.learning.models import FINISH, Attempt, Enrolment
from tutorial.learning.outline import LabStep, LessonStep, Step, lab_steps, required_steps, short_steps
from tutorial.learning.placement import placings
from tutorial.learning.progress import Progress
from tutorial.learning.skills import skill_of
from tutorial.teams.cells import Cell, first_attempts, is_unaided, judge
from tutorial.teams.members import by_name
from tutorial.teams.models import Cohort

Status = Literal["ready", "needs-help", "under-way", "not-started"]
# By item id: whether a first attempt was right without help. None if the item has changed since.
Marks = dict[str, bool | None]


@dataclass(frozen=True)
class Person:
    enrolment: Enrolment
    name: str
    cells: dict[str, Cell]  # by skill id, for every skill of the path
    marks: Marks
    to_do: list[LessonStep | LabStep]  # quizzes, exercises and required labs that are not passed
    status: Status
    labs: dict[str, Entry]  # by lab id, the attempt that says how far they came
    may_skip: dict[str, bool]  # by lesson: what the placement test suggests, once they have answered its questions

    def skipped_in(self, lessons: list[Lesson]) -> list[int]:
        return [lesson.number for lesson in lessons if self.may_skip.get(lesson.slug)]

    @property
    def labs_passed(self) -> int:
        return sum(entry.correct for entry in self.labs.values())


# As in `Person`, with the ids of what is left to do.
Review = tuple[dict[str, Cell], Marks, list[str], Status, dict[str, Entry], dict[str, bool]]
KEEP_REVIEWS = 24 * 60 * 60  # seconds


def tested_skills(lesson: Lesson) -> list[Skill]:
    """A skill that has only cards, or only items on optional pages, need never be shown, so it gets no column."""
    optional = {item for item, page in lesson.placed.items() if page.optional}
    asked = (item for item in lesson.items if item.use == "lesson" and item not in optional)
    tested = {item.skill for item in asked if not isinstance(item, Card)}
    return [skill for skill in lesson.skills if skill in tested]


class Grid:
    def __init__(self, cohort: Cohort, only: Enrolment | None = None) -> None:
        self.course = current_course()
        route: list[Step]
        if short := cohort.short_path:
            practised = {item.skill for page in short.pages for item in page.items}
            self.columns = [(short.lesson, [skill for skill in short.lesson.skills if skill in practised])]
            route = list(short_steps(short.lesson))
        else:
            self.columns = [(lesson, tested_skills(lesson)) for lesson in cohort.lessons]
            route = [step for lesson in cohort.lessons for step in chain(required_steps(lesson), lab_steps(lesson))]
        self.skills = [skill for _, skills in self.columns for skill in skills]
        self._pages = [step for step in route if isinstance(step, LessonStep) and step.task in ("quiz", "exercise")]
        self._labs = [step for step in route if isinstance(step, LabStep)]
        self._placement = placement_questions(self.course) if cohort.has_placement else ()
        self.placed = [lesson for lesson in cohort.lessons if any(q.lesson == lesson.slug for q in self._placement)]
        self._requires_labs = cohort.group.requires_labs
        required: list[LessonStep | LabStep] = [*self._pages, *(self._labs if self._requires_labs else ())]
        self.tasks = {step.id: step for step in required}
        enrolled = cohort.group.enrolments.filter(pk=only.pk) if only else cohort.group.enrolments.all()
        finishes = Attempt.objects.filter(learner=OuterRef("learner"), lesson="", item=FINISH)
        finished = Subquery(finishes.values("learner").annotate(count=Count("pk")).values("count"))
        counted = enrolled.annotate(count=Count("shares"), total=Sum("shares"), finished=finished)
        named = by_name(counted)
        # Attempts never change, so a review holds until the shares, the finished assessments or the course do.
        prefix = f"{cohort.key}:{self._course_digest(cohort)}"
        keys = {each.learner_id: f"{prefix}:{each.pk}:{each.count}:{each.total}:{each.finished}" for each, _ in named}
        reviews = self._reviews(cohort, keys)
        self.people = [self._person(each, name, reviews[keys[each.learner_id]]) for each, name in named]

    @cached_property
    def labs(self) -> list[Lab]:
        """Labs that are not required get their columns once someone has begun one."""
        is_shown = self._requires_labs or any(person.labs for person in self.people)
        return [step.lab for step in self._labs if is_shown]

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

    def _person(self, enrolment: Enrolment, name: str, review: Review) -> Person:
        cells, marks, to_do, status, labs, may_skip = review
        return Person(enrolment, name, cells, marks, [self.tasks[id] for id in to_do], status, labs, may_skip)

    def _course_digest(self, cohort: Cohort) -> str:
        """Of the cohort's lessons, and of all that `_review` reads of the course. Keep the two in step."""
        items = [(item.id, item.content_hash, item.skill.id, item.use) for item in self.course.items.values()]
        tasks = [(step.id, step.task, [item.id for item in step.items]) for step in self._pages]
        skills, placement = [skill.id for skill in self.skills], [question.id for question in self._placement]
        return digest([cohort.group.lessons, items, tasks, list(self.tasks), skills, placement])

    def _reviews(self, cohort: Cohort, keys: dict[int, str]) -> dict[str, Review]:
        """By cache key. Only the records whose review is not in the cache are read."""
        kept = cache.get_many(keys.values())
        unread = [learner for learner, key in keys.items() if key not in kept]
        records, tests = cohort.answers(Q(learner__in=unread)), cohort.placement_answers(Q(learner__in=unread))
        fresh = {keys[learner]: self._review(records.get(learner, []), tests.get(learner, [])) for learner in unread}
        cache.set_many(fresh, KEEP_REVIEWS)
        return kept | fresh

    def _review(self, rows: list[Entry], in_placement: list[Entry]) -> Review:
        by_skill, progress = defaultdict(list), Progress(None, rows)
        for row in rows:
            by_skill[skill_of(self.course, row.item)].append(row)
        first = {skill: first_attempts(own) for skill, own in by_skill.items()}
        cells = {skill.id: judge(by_skill[skill], first.get(skill, ())) for skill in self.skills}
        marks = {
            item.id: is_unaided(row) if row.content_hash == item.content_hash else None
            for row in chain.from_iterable(first.values())
            if (item := self.course.items.get(row.item))
        }
        placed = placings(self.course, in_placement) if in_placement else []
        may_skip = {each.lesson.slug: each.may_skip for each in placed if not each.open}
        # In a lesson that they may skip, the quiz stands for the repairs and for the skills that it did not ask about.
        waived = {step.id for step in self._pages if step.task == "exercise" and may_skip.get(step.lesson.slug)}
        needed = [cells[skill.id] for skill in self.skills if not may_skip.get(skill.lesson)]
        to_do = [id for id, step in self.tasks.items() if id not in waived and not progress.is_done(step)]
        status: Status = "under-way" if rows or in_placement else "not-started"
        if any(cell.needs_help for cell in cells.values()):
            status = "needs-help"
        elif cells and not to_do and all(cell.is_solid for cell in needed):
            status = "ready"
        return cells, marks, to_do, status, telling_attempts(rows), may_skip
