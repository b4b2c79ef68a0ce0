"""Repair exercises, graded on the outcome of the learner's last request."""

from dataclasses import dataclass, replace
from typing import ClassVar

from tutorial.course.conditions import Condition
from tutorial.course.conversations import Phrasebook
from tutorial.course.given_up import find_given_up
from tutorial.course.items import Item
from tutorial.course.reading import as_envelope
from tutorial.course.scenario import Json, Scenario
from tutorial.course.text import Text, stock_words
from tutorial.course.wordings import TextsFound, Wordings


@dataclass(frozen=True)
class Goal:
    id: str
    text: Text
    conditions: tuple[Condition, ...]

    @property
    def wants_text(self) -> bool:
        return any(condition.wants_text_in for condition in self.conditions)

    @property
    def wants_removal(self) -> bool:
        return any(condition.wants_removal for condition in self.conditions)


@dataclass(frozen=True)
class OtherSolution:
    id: str
    scenario: Scenario


@dataclass(frozen=True)
class WrongRepair:
    id: str
    scenario: Scenario
    when: tuple[Condition, ...]  # how to recognise it
    feedback: Text


@dataclass(frozen=True, kw_only=True, eq=False)
class Exercise(Item):
    kind: ClassVar[str] = "exercise"
    title: Text
    brief: Text
    starter: Scenario  # the learner edits its last request; the others are already sent
    solution: Scenario
    other_solutions: tuple[OtherSolution, ...]
    explanation: Text
    goals: tuple[Goal, ...]
    wordings: Wordings
    hints: tuple[Text, ...]
    wrong_repairs: tuple[WrongRepair, ...]
    allowed: frozenset[str] = frozenset()  # what a repair may give up here
    phrasebook: Phrasebook
    translation: str = ""  # names the language and the texts, unless they are the script's. See exercise_languages.py


@dataclass(frozen=True)
class GoalResult:
    id: str
    text: Text
    met: bool
    stopped_by_own_text: bool = False


@dataclass(frozen=True)
class Grade:
    goals: tuple[GoalResult, ...]
    scenario: Scenario
    wordings: Wordings
    translation: str
    own_text: str = ""  # the first text of the learner's own that stands in the way of a goal
    feedback: Text | None = None
    mistake: str | None = None  # the wrong wording, wrong repair or thing given up that the feedback is about

    @property
    def passed(self) -> bool:
        return all(goal.met for goal in self.goals)


def grade(exercise: Exercise, last_request: Json) -> Grade:
    """Grade any JSON value as the last request. The final goal, that nothing else was given up, is always there."""
    attempt, wordings = exercise.starter.ending_in(as_envelope(last_request)), exercise.wordings
    found = wordings.find_in(attempt.parsed)
    given_up = find_given_up(attempt, exercise.starter, exercise.solution, exercise.allowed, wordings.right)
    goals = (
        *(_judge(goal, attempt, wordings, found) for goal in exercise.goals),
        GoalResult("intact", stock_words()["goal.intact"], given_up is None),
    )
    result = Grade(goals, attempt, wordings, exercise.translation, found.obstacle)
    if result.passed:
        return result
    if found.wrong:
        return replace(result, feedback=found.wrong.feedback, mistake=f"wording.{found.wrong.id}")
    for wrong in exercise.wrong_repairs:
        if _all_hold(wrong.when, attempt) and not _would_guess(wrong, wordings, found):
            return replace(result, feedback=wrong.feedback, mistake=wrong.id)
    return replace(result, feedback=stock_words()[f"given-up.{given_up}"] if given_up else None, mistake=given_up)


def _judge(goal: Goal, attempt: Scenario, wordings: Wordings, found: TextsFound) -> GoalResult:
    """A wrong wording contradicts the right one wherever it stands. Own text might too, or repeat what must go."""
    if (goal.wants_text and (found.wrong or found.own)) or (goal.wants_removal and wordings.redaction and found.own):
        return GoalResult(goal.id, goal.text, met=False, stopped_by_own_text=bool(found.own))
    return GoalResult(goal.id, goal.text, _all_hold(goal.conditions, attempt))


def _would_guess(wrong: WrongRepair, wordings: Wordings, found: TextsFound) -> bool:
    """Feedback on what a request says is only for texts that its author has seen."""
    if not found.own or not any(each.reads_text or (wordings.redaction and each.wants_removal) for each in wrong.when):
        return False
    return not set(found.own) <= set(wordings.find_in(wrong.scenario.parsed).own)


def _all_hold(conditions: tuple[Condition, ...], attempt: Scenario) -> bool:
    return all(condition.holds(attempt) for condition in conditions)
