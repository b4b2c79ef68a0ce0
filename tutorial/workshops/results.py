"""What a room achieved: the before-and-after view, and the table behind the CSV file."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.utils.translation import gettext as _

from tutorial.learning.consent import visible_attempts
from tutorial.learning.history import read
from tutorial.workshops.models import Room
from tutorial.workshops.plans import PlanStep, read_steps
from tutorial.workshops.repairs import repairs_in
from tutorial.workshops.seats import by_name
from tutorial.workshops.votes import percent

Marks = dict[tuple[int, str, int], bool]  # by learner, item and round


@dataclass(frozen=True)
class Change:
    """Right answers in two votes, counting only people who took part in both."""

    heading: str
    pairs: int
    right_before: int
    right_after: int

    @property
    def before(self) -> int:
        return percent(self.right_before, self.pairs)

    @property
    def after(self) -> int:
        return percent(self.right_after, self.pairs)


@dataclass(frozen=True)
class Comparison:
    total: Change
    questions: list[Change]


def marks_in(room: Room, learner_id: int | None = None) -> Marks:
    attempts = visible_attempts(room.group)
    if learner_id:
        attempts = attempts.filter(learner=learner_id)
    # Oldest last, so that a first answer stands even if its question was edited and asked again.
    return {(entry.learner_id, entry.item, entry.round): entry.correct for entry in reversed(read(attempts))}


def answerable_steps(room: Room) -> list[PlanStep]:
    kinds = ("question", "repair", "lab")
    return [step for step in read_steps(room.steps) if step.kind in kinds and step.votes != "after"]


def comparisons(room: Room, marks: Marks) -> list[Comparison]:
    """The opening questions against the closing ones, then first votes against second, where there are any."""
    pairs: dict[str, list[tuple[bool, bool]]] = {}
    for (learner, item, round), correct in marks.items():
        if round == 2 and (learner, item, 1) in marks:
            pairs.setdefault(item, []).append((marks[learner, item, 1], correct))
    steps = [step for step in answerable_steps(room) if step.item in pairs]
    found = []
    for heading, asked_again in ((_("From the start to the end"), True), (_("Before and after discussing"), False)):
        if chosen := [step for step in steps if step.is_asked_again == asked_again]:
            total = _change(heading, [pair for step in chosen for pair in pairs[step.item]])
            found.append(Comparison(total, [_change(step.heading, pairs[step.item]) for step in chosen]))
    return found


def _change(heading: str, pairs: list[tuple[bool, bool]]) -> Change:
    return Change(heading, len(pairs), sum(before for before, _after in pairs), sum(after for _before, after in pairs))


def table(room: Room) -> Iterator[list[object]]:
    """A row for each person and a column for each vote, repair or lab: 1 is right, 0 wrong, and empty no answer."""
    marks = marks_in(room)
    for learner, item in repairs_in(room).values_list("seat__learner", "item"):
        marks.setdefault((learner, item, 1), False)
    held = {(item, round) for _learner, item, round in marks}
    columns = [(step, round) for step in answerable_steps(room) for round in (1, 2) if (step.item, round) in held]
    yield [_("Nickname"), _("Simulated"), *(f"{step.heading} [{round_name(step, round)}]" for step, round in columns)]
    for seat in by_name(room):
        cells = (marks.get((seat.learner_id, step.item, round)) for step, round in columns)
        yield [seat.name, int(seat.is_simulated), *(None if cell is None else int(cell) for cell in cells)]


def round_name(step: PlanStep, round: int) -> str:
    if step.kind != "question":
        return step.label
    if step.votes in ("before", "after"):
        return _("At the start") if round == 1 else _("At the end")
    return _("First vote") if round == 1 else _("Second vote")
