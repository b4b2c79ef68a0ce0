"""The help that a learner has opened on an exercise: its hints one at a time, and then its solution."""

from collections.abc import Iterable
from typing import NamedTuple

from tutorial.builder.draft import Draft
from tutorial.course import Exercise
from tutorial.learning.history import Entry
from tutorial.learning.models import Help
from tutorial.learning.progress import Progress
from tutorial.learning.retelling import retell


class HelpTaken(NamedTuple):
    hints: int
    solution: str  # a packed draft, once it has been shown

    @property
    def level(self) -> Help:
        return Help.SHOWN if self.solution else Help.HINTED if self.hints else Help.UNAIDED


def help_on_show(progress: Progress, exercise: Exercise) -> HelpTaken:
    """What the page has open. Help withheld from a cohort is closed again, since the next step would give it away."""
    shared = (entry for entry in progress.entries if entry.item == exercise.id and not entry.withheld)
    return help_among(retell(shared), exercise)


def help_among(entries: Iterable[Entry], exercise: Exercise) -> HelpTaken:
    asked = [entry for entry in entries if entry.item == exercise.id and not entry.correct]
    hints = max((entry.round for entry in asked if entry.help == Help.HINTED), default=0)
    is_shown = any(entry.help == Help.SHOWN for entry in asked)
    solution = Draft.of([exercise.solution.request], platform=exercise.starter.platform).pack() if is_shown else ""
    return HelpTaken(min(hints, len(exercise.hints)), solution)
