"""A learner's try at an exercise: the help that they have opened, and whether they have repaired it.

The first try is part of the lesson. A repaired exercise can be tried again, with its hints closed and a new draft.
That is recorded as review, and its address says how many repairs came before: `?again=1`.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from django.http import HttpRequest

from tutorial.builder.draft import Draft, DraftError
from tutorial.course import Exercise, Lab, grade
from tutorial.course.exercise_languages import as_recorded
from tutorial.learning.attempts import Answer
from tutorial.learning.exercises import draft_of, on_page
from tutorial.learning.forms import stale
from tutorial.learning.history import Entry
from tutorial.learning.models import Activity, Attempt, Help, Kind
from tutorial.learning.progress import Progress
from tutorial.learning.retelling import retell
from tutorial.site.forms import whole_number

# What a draft carries in `origin` when it is no new work. See static/js/workbench/exercise.js.
SOLUTION, PASSED = "solution", "passed"


def help_answer(item: Exercise | Lab, kind: Kind, number: int) -> Answer:
    level = Help.SHOWN if number > len(item.hints) else Help.HINTED
    return Answer.to(item, kind, False, {"help": number}, help=level)


class HelpTaken(NamedTuple):
    hints: int
    is_solution_open: bool

    @classmethod
    def in_asking(cls, asked: list[Entry], most_hints: int) -> "HelpTaken":
        hints = max((entry.round for entry in asked if entry.help == Help.HINTED), default=0)
        return cls(min(hints, most_hints), any(entry.help == Help.SHOWN for entry in asked))

    def asking(self, item: Exercise | Lab, kind: Kind, number: int) -> Answer | None:
        """What to record for opening this hint or, after the last, the solution. None if it is open already."""
        if number > self.hints + 1:
            raise stale()
        if number <= self.hints or self.is_solution_open:
            return None
        return help_answer(item, kind, number)

    @property
    def level(self) -> Help:
        return Help.SHOWN if self.is_solution_open else Help.HINTED if self.hints else Help.UNAIDED


@dataclass(frozen=True)
class Try:
    exercise: Exercise
    entries: list[Entry]  # of every try, oldest first
    again: int = 0

    @classmethod
    def of(cls, request: HttpRequest, progress: Progress, exercise: Exercise) -> "Try":
        entries = [entry for entry in progress.at_exercises if entry.item == exercise.id]
        return cls(exercise, entries, whole_number(request.GET.get("again")) or 0)

    @classmethod
    def on_page(cls, request: HttpRequest, progress: Progress, exercise: Exercise) -> "Try":
        """The address of a try that is over opens the first."""
        named = cls.of(request, progress, exercise)
        return named if named.is_open else cls(exercise, named.entries)

    @property
    def repairs(self) -> int:
        return sum(entry.correct and entry.activity != Activity.WORKSHOP for entry in self.entries)

    @property
    def is_open(self) -> bool:
        return self.again in (0, self.repairs)

    @property
    def query(self) -> str:
        return f"?again={self.again}" if self.again else ""

    @property
    def activity(self) -> Activity:
        return Activity.REVIEW if self.again else Activity.LESSON

    @property
    def occasion(self) -> str:
        """Tells a new attempt from the earlier ones, and is the same for a double submit."""
        return f"after {sum(entry.activity == self.activity for entry in self.entries)}"

    @property
    def help(self) -> HelpTaken:
        """A solution that a room was shown counts towards the first try, though its page stays closed."""
        seen = any(entry.activity == Activity.WORKSHOP and entry.help == Help.SHOWN for entry in self.entries)
        taken = self._help_among(self.entries)
        return taken._replace(is_solution_open=True) if seen and not self.again else taken

    @property
    def help_on_show(self) -> HelpTaken:
        """Help withheld from a cohort is closed again, since the next step would give it away."""
        return self._help_among(self._on_show)

    @property
    def solution(self) -> str:
        shown = on_page(self.exercise)
        return draft_of(shown, shown.solution.request).pack(origin=SOLUTION)

    @property
    def is_recorded(self) -> bool:
        """Whether this try has its repair, of the exercise as it now stands, and no cohort with the lesson lacks it."""
        if self.again:
            return self.again < self.repairs
        passes = (entry for entry in self._on_show if entry.correct and entry.activity == Activity.LESSON)
        return any(entry.content_hash == self.exercise.content_hash for entry in passes)

    @property
    def last_repair(self) -> Entry | None:
        """What the page says has been done. A later try has nothing to show until it is repaired."""
        if self.again and not self.is_recorded:
            return None
        helped = {entry.pk: entry for entry in retell(self.entries) if entry.help != Help.UNAIDED}
        return next((helped.get(entry.pk, entry) for entry in reversed(self._on_show) if entry.correct), None)

    @property
    def last_repair_as_draft(self) -> str:
        """For a device that has no draft. Empty unless it passes: it may be cut short, or come from an edited file."""
        last = self.last_repair
        stored = Attempt.objects.filter(pk=last.pk, content_hash=self.exercise.content_hash).first() if last else None
        begun = as_recorded(self.exercise, stored.translation) if stored else None
        if not stored or not begun or not isinstance(stored.repair, dict):
            return ""
        try:
            packed = draft_of(begun, stored.repair).pack(origin=PASSED)
            return packed if grade(begun, Draft.unpack(packed).requests[-1]).passed else ""
        except (DraftError, RecursionError):
            return ""

    def counts(self, origin: str) -> bool:
        """Whether a draft of this origin is work done in this try."""
        return not origin or (origin == SOLUTION and self.help_on_show.is_solution_open)

    @property
    def _on_show(self) -> list[Entry]:
        return [entry for entry in self.entries if not entry.withheld]

    def _help_among(self, entries: Iterable[Entry]) -> HelpTaken:
        asked: list[Entry] = []
        for entry in (entry for entry in entries if entry.activity == self.activity):
            if not entry.correct:
                asked.append(entry)
            elif self.again:
                asked.clear()
        return HelpTaken.in_asking(asked, len(self.exercise.hints))
