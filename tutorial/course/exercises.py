"""Repair exercises, graded on the outcome of the learner's last request."""

from dataclasses import dataclass
from typing import ClassVar

from tutorial.course.conditions import Condition
from tutorial.course.dodges import find_dodge
from tutorial.course.items import Item
from tutorial.course.reading import as_envelope
from tutorial.course.scenario import Json, Scenario
from tutorial.course.text import Text, stock_words


@dataclass(frozen=True)
class Goal:
    id: str
    text: Text
    conditions: tuple[Condition, ...]


@dataclass(frozen=True)
class WrongRepair:
    id: str
    scenario: Scenario
    when: tuple[Condition, ...]  # how to recognise it, however the learner worded it
    feedback: Text


@dataclass(frozen=True, kw_only=True, eq=False)
class Exercise(Item):
    kind: ClassVar[str] = "exercise"
    title: Text
    brief: Text
    starter: Scenario  # the learner edits its last request; the others are already sent
    solution: Scenario
    explanation: Text
    goals: tuple[Goal, ...]
    hints: tuple[Text, ...]
    wrong_repairs: tuple[WrongRepair, ...]
    allowed: frozenset[str] = frozenset()  # dodges that are fair here


@dataclass(frozen=True)
class GoalResult:
    id: str
    text: Text
    met: bool


@dataclass(frozen=True)
class Grade:
    goals: tuple[GoalResult, ...]
    scenario: Scenario
    feedback: Text | None = None
    mistake: str | None = None  # the wrong repair or dodge that the feedback is about

    @property
    def passed(self) -> bool:
        return all(goal.met for goal in self.goals)


def grade(exercise: Exercise, last_request: Json) -> Grade:
    """Grade any JSON value as the last request. The final goal, that nothing else was given up, is always there."""
    attempt = exercise.starter.ending_in(as_envelope(last_request))
    dodge = find_dodge(attempt, exercise.starter, exercise.solution, exercise.allowed)
    goals = (
        *(GoalResult(goal.id, goal.text, _all_hold(goal.conditions, attempt)) for goal in exercise.goals),
        GoalResult("intact", stock_words()["goal.intact"], dodge is None),
    )
    if all(goal.met for goal in goals):
        return Grade(goals, attempt)
    for wrong in exercise.wrong_repairs:
        if _all_hold(wrong.when, attempt):
            return Grade(goals, attempt, wrong.feedback, wrong.id)
    return Grade(goals, attempt, stock_words()[f"dodge.{dodge}"] if dodge else None, dodge)


def _all_hold(conditions: tuple[Condition, ...], attempt: Scenario) -> bool:
    return all(condition.holds(attempt) for condition in conditions)
