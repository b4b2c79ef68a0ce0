"""One cell of the grid: a person's first attempts at a skill, and where they stand on it now."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from tutorial.learning.history import Entry
from tutorial.learning.models import Help, Kind
from tutorial.learning.skills import is_evidence, standing

State = Literal["unaided", "caught-up", "hinted", "not-yet", "untried"]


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


def is_unaided(row: Entry) -> bool:
    return row.correct and row.help == Help.UNAIDED


def first_attempts(rows: Iterable[Entry]) -> list[Entry]:
    """One person's first answer to each item. The rows come oldest first. A lab's failed runs are not known."""
    first: dict[str, Entry] = {}
    for row in rows:
        if row.item not in first and is_evidence(row) and row.kind != Kind.LAB:
            first[row.item] = row
    return list(first.values())


def judge(rows: Sequence[Entry], first: Sequence[Entry]) -> Cell:
    """The standing that the learner sees too, told apart by whether their first attempts had already earned it."""
    if not first:
        # Hints were opened, and the request is still not repaired.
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
