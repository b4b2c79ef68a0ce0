"""What the record holds of a lab. Labs count towards no skill, and a lesson is finished without them."""

from collections.abc import Iterable
from dataclasses import dataclass

from tutorial.course import Lab
from tutorial.labs.suite import SYNTAXES
from tutorial.learning.attempts import Answer
from tutorial.learning.history import Entry
from tutorial.learning.models import Activity, Attempt, Help, Kind
from tutorial.learning.progress import Progress
from tutorial.learning.tries import HelpTaken
from tutorial.rules.secrets import mask


def lab_answer(lab: Lab, syntax: str, code: str, level: Help = Help.UNAIDED) -> Answer:
    """A pass. Runs that fail are not recorded."""
    return Answer.to(lab, Kind.LAB, True, {"language": syntax, "code": mask(code)}, help=level)


def code_of(attempt: Attempt) -> tuple[str, str] | None:
    """The programming language and the code of a pass. An imported file may hold anything in their place."""
    given = attempt.answer if isinstance(attempt.answer, dict) else {}
    syntax, code = given.get("language"), given.get("code")
    return (syntax, code) if syntax in SYNTAXES and isinstance(code, str) else None


def telling_attempts(entries: Iterable[Entry]) -> dict[str, Entry]:
    """By lab: the earliest pass with the least help or, until there is one, the last help that was opened."""
    levels, telling = Help.values, dict[str, Entry]()
    for entry in (entry for entry in entries if entry.kind == Kind.LAB):
        best = telling.get(entry.item)
        if not best or not best.correct or (entry.correct and levels.index(entry.help) < levels.index(best.help)):
            telling[entry.item] = entry
    return telling


@dataclass(frozen=True)
class LabWork:
    lab: Lab
    entries: list[Entry]  # on its page and in rooms, oldest first
    again: bool = False  # a new try after a pass, from the starter and with no help to open. It is recorded as review

    @classmethod
    def of(cls, progress: Progress, lab: Lab, *, again: bool = False) -> "LabWork":
        first = cls(lab, [entry for entry in progress.at_labs if entry.item == lab.id])
        return cls(lab, first.entries, again and bool(first.best_pass))

    @property
    def query(self) -> str:
        return "?again=1" if self.again else ""

    @property
    def activity(self) -> Activity:
        return Activity.REVIEW if self.again else Activity.LESSON

    @property
    def occasion(self) -> str:
        """Tells a new attempt from the earlier ones, and is the same for a double submit."""
        return f"after {len(self.entries)}"

    @property
    def help(self) -> HelpTaken:
        return self._help_among(self.entries)

    @property
    def help_on_show(self) -> HelpTaken:
        """Help withheld from a cohort is closed again, and a room's reveal opens none, as in an exercise."""
        return self._help_among(entry for entry in self._on_show if entry.activity == Activity.LESSON)

    @property
    def best_pass(self) -> Entry | None:
        best = telling_attempts(self._on_show).get(self.lab.id)
        return best if best and best.correct else None

    def passed_code(self) -> dict[str, str]:
        """By programming language, for the lab as it now stands. A pass in a room is not the page's."""
        passes = [entry.pk for entry in self._on_show if entry.correct and entry.activity == self.activity]
        current = Attempt.objects.filter(pk__in=passes, content_hash=self.lab.content_hash).order_by("pk")
        return dict(filter(None, map(code_of, current)))

    @property
    def _on_show(self) -> list[Entry]:
        return [entry for entry in self.entries if not entry.withheld]

    def _help_among(self, entries: Iterable[Entry]) -> HelpTaken:
        asked = [] if self.again else [entry for entry in entries if not entry.correct]
        return HelpTaken.in_asking(asked, len(self.lab.hints))
