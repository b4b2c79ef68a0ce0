"""A lab in a room: which goals each person's last run missed, and how many people miss each."""

from collections import Counter
from dataclasses import dataclass

from django.utils.translation import gettext as _

from tutorial.course import Lab
from tutorial.labs import Result
from tutorial.learning.labs.results import checklist
from tutorial.learning.labs.runs import Run
from tutorial.learning.labs.work import lab_answer
from tutorial.workshops import repairs
from tutorial.workshops.models import Room, Seat

STOPPED = "(stopped)"  # stands for the goals of code that did not run far enough to tell


@dataclass(frozen=True)
class Standing:
    working: int
    repaired: int
    unmet: list[tuple[str, str, int]]  # a goal's id, its words and its people, commonest first


def keep(seat: Seat, lab: Lab, run: Run) -> None:
    """Code that fails is not kept."""
    goals = run.ending.goals if isinstance(run.ending, Result) else {}
    unmet = [] if run.passed else [goal for goal, met in goals.items() if met is False] or [STOPPED]
    passing = lab_answer(lab, run.syntax, run.code) if run.passed else None
    repairs.store(seat.room, seat, lab.id, {"unmet_goals": " ".join(unmet)}, passing)


def standing(room: Room, lab: Lab) -> Standing:
    passed, drafts = repairs.passes_and_drafts(room, lab.id)
    working = list(drafts.exclude(unmet_goals="").values_list("unmet_goals", flat=True))
    words = {goal: label for goal, label, _met in checklist(lab)} | {STOPPED: _("The code does not run to its end")}
    missed = Counter(goal for unmet in working for goal in unmet.split() if goal in words)
    return Standing(len(working), passed, [(goal, words[goal], people) for goal, people in missed.most_common()])
