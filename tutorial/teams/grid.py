"""People by skills: where each member of a cohort stands, from two queries however many they are."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol, TypeVar, cast

from tutorial.course import Card, Lesson, Skill
from tutorial.learning.content import current_course
from tutorial.learning.history import Entry
from tutorial.learning.models import Enrolment, Help
from tutorial.learning.outline import Step, steps
from tutorial.learning.progress import Progress
from tutorial.learning.skills import Row, is_evidence, skill_of, standing
from tutorial.teams.models import Cohort

State = Literal["unaided", "caught-up", "hinted", "not-yet", "untried"]
Status = Literal["ready", "needs-help", "under-way", "not-started"]


class Owned(Row, Protocol):
    @property
    def learner_id(self) -> int: ...


R = TypeVar("R", bound=Owned)


class Given(NamedTuple):
    """The columns of an attempt that the grid needs."""

    pk: int
    learner_id: int
    lesson: str
    item: str
    kind: str
    activity: str
    round: int
    correct: bool
    help: str


class Cell(NamedTuple):
    state: State = "untried"
    right: int = 0  # first attempts that were right without help
    tried: int = 0
    attempt: int | None = None  # the one that best explains the state

    @property
    def is_solid(self) -> bool:
        return self.state in ("unaided", "caught-up")

    @property
    def needs_help(self) -> bool:
        return self.state in ("hinted", "not-yet")


@dataclass(frozen=True)
class Person:
    enrolment: Enrolment
    name: str
    cells: dict[str, Cell]  # by skill id, for every skill of the path
    to_do: list[Step]  # quizzes not passed and exercises not mended
    status: Status


def is_unaided(row: Row) -> bool:
    return row.correct and row.help == Help.UNAIDED


def by_learner(rows: Iterable[R]) -> defaultdict[int, list[R]]:
    records = defaultdict(list)
    for row in rows:
        records[row.learner_id].append(row)
    return records


def first_attempts(rows: Iterable[R]) -> list[R]:
    """One person's first answer to each item. The rows come oldest first."""
    first: dict[str, R] = {}
    for row in filter(is_evidence, rows):
        first.setdefault(row.item, row)
    return list(first.values())


def judge(rows: Sequence[Given]) -> Cell:
    """The standing that the learner sees too, told apart by whether their first attempts had already earned it."""
    first = first_attempts(rows)
    if not first:
        # Hints were opened, and the request is still not mended.
        return Cell("not-yet", attempt=rows[-1].pk) if rows else Cell()
    missed = [row for row in first if not is_unaided(row)]
    right = len(first) - len(missed)
    state: State = standing(rows)
    if state == "unaided":
        state = "unaided" if right > len(missed) else "caught-up"
        telling = first[0] if state == "unaided" else missed[0]
    else:
        telling = next(row for row in reversed(rows) if not is_unaided(row))
    return Cell(state, right, len(first), telling.pk)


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
        answers = cohort.answers().filter(learner=only.learner_id) if only else cohort.answers()
        records = by_learner(map(Given._make, answers.values_list(*Given._fields)))
        course = current_course()
        items = {row.item for rows in records.values() for row in rows}
        self._skill_of = {item: skill_of(course, item) for item in items}
        self.people = [
            self._person(enrolment, name, records[enrolment.learner_id])
            for enrolment, name in members(cohort)
            if only in (None, enrolment)
        ]

    def with_status(self, status: str) -> list[Person]:
        return [person for person in self.people if person.status == status]

    def needing_help(self, skill: Skill) -> list[Person]:
        return [person for person in self.people if person.cells[skill.id].needs_help]

    def trouble(self) -> list[tuple[Skill, list[Person]]]:
        """The skills that someone needs help with, the most widely needed first."""
        found = [(skill, people) for skill in self.skills if (people := self.needing_help(skill))]
        return sorted(found, key=lambda entry: -len(entry[1]))

    def _person(self, enrolment: Enrolment, name: str, rows: list[Given]) -> Person:
        by_skill, by_lesson = defaultdict(list), defaultdict(list)
        for row in rows:
            by_skill[self._skill_of[row.item]].append(row)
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
        return Person(enrolment, name, cells, to_do, status)
