"""A repair round: keeping each person's latest draft, and counting what the room still gets wrong."""

import json
from collections import Counter
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Count, Min, Q, QuerySet
from django.utils import timezone

from tutorial.course import Exercise, Grade, Lab, Scenario, Text, grade
from tutorial.course.exercise_languages import as_begun
from tutorial.course.text import stock_words
from tutorial.learning.attempts import Answer, record
from tutorial.learning.consent import visible_attempts
from tutorial.learning.exercises import LONGEST_KEPT_REPAIR, repair_answer
from tutorial.learning.models import Activity, Kind
from tutorial.learning.tries import help_answer
from tutorial.rules.catalogue import Rule, rules
from tutorial.rules.secrets import mask
from tutorial.workshops.models import Repair, Room, Seat
from tutorial.workshops.votes import cast

MOST_GROUPS = 6


@dataclass(frozen=True)
class Group:
    """People whose drafts fall short in the same way."""

    people: int
    example: int  # the id of one of their repairs
    unmet: list[Text]


@dataclass(frozen=True)
class Standing:
    working: int
    repaired: int
    broken: list[tuple[Rule, int]]  # commonest first
    groups: list[Group]


def keep(room: Room, seat: Seat, exercise: Exercise, result: Grade) -> None:
    """Note a graded draft. `exercise` is in the draft's language."""
    request = _as_text(exercise, result.scenario)
    broken = {finding.rule for finding in result.scenario.result.findings if finding.outcome != "advice"}
    state = {
        "request": request if len(request) <= LONGEST_KEPT_REPAIR else "",
        "rules": " ".join(sorted(broken)),
        "unmet_goals": " ".join(goal.id for goal in result.goals if not goal.met),
    }
    passing = repair_answer(exercise, result.scenario.request, passed=True) if result.passed else None
    store(room, seat, exercise.id, state, passing)


def store(room: Room, seat: Seat, item: str, state: dict[str, str], passing: Answer | None) -> None:
    """A pass is also an attempt in the learner's record, and no later edit undoes it."""
    unfinished = seat.repairs.filter(item=item).exclude(unmet_goals="")
    # Most edits are this one statement, which keeps a room's writers from waiting on each other's transactions.
    if not passing and unfinished.update(**state, updated_at=timezone.now()):
        return
    with transaction.atomic():
        if passing:
            cast(room, seat.learner, passing)
        _repair, is_new = seat.repairs.get_or_create(item=item, defaults=state)
        if not is_new:
            unfinished.update(**state, updated_at=timezone.now())


def has_passed(seat: Seat, item: Exercise | Lab) -> bool:
    return seat.learner.attempts.filter(group=seat.group_id, item=item.id, correct=True).exists()


def note_solution_shown(seat: Seat, item: Exercise | Lab) -> None:
    """So that a later pass is not called unaided. It names no room, whose results it must not change."""
    kind = Kind.LAB if isinstance(item, Lab) else Kind.EXERCISE
    record(seat.learner, help_answer(item, kind, len(item.hints) + 1), activity=Activity.WORKSHOP)


def adds_nothing(seat: Seat, exercise: Exercise, draft: Scenario) -> bool:
    """Whether a draft is untouched, is already kept, or comes after a pass."""
    kept = seat.repairs.filter(Q(request=_as_text(exercise, draft)) | Q(unmet_goals=""), item=exercise.id)
    return draft.request == exercise.starter.request or kept.exists()


def _as_text(exercise: Exercise, draft: Scenario) -> str:
    """The translation is named in the envelope, so that it goes to the projector with the request."""
    return mask(json.dumps(draft.request | ({"translation": exercise.translation} if exercise.translation else {})))


def repairs_in(room: Room) -> QuerySet[Repair]:
    return Repair.objects.filter(seat__room=room)


def passes_and_drafts(room: Room, item: str) -> tuple[int, QuerySet[Repair]]:
    """Passes are counted from attempts, as in the results. Those outlive a seat, whereas drafts go with it."""
    passed = visible_attempts(room.group).filter(item=item).values("learner")
    drafts = repairs_in(room).filter(Q(unmet_goals="") | ~Q(seat__learner__in=passed), item=item)
    return passed.distinct().count(), drafts


def standing(room: Room, exercise: Exercise) -> Standing:
    repaired, drafts = passes_and_drafts(room, exercise.id)
    alike = drafts.values_list("rules", "unmet_goals")
    rows = list(alike.annotate(people=Count("pk"), example=Min("pk")).order_by("-people", "example"))
    goals = {goal.id: goal.text for goal in grade(exercise, exercise.starter.request).goals}
    broken = Counter[str]()
    for rule_ids, unmet, people, _example in rows:
        broken.update(dict.fromkeys(rule_ids.split() if unmet else (), people))
    groups = [
        Group(people, example, [goals.get(goal, stock_words()["goal.edited"]) for goal in unmet.split()])
        for _rules, unmet, people, example in rows
    ]
    return Standing(
        working=sum(people for _rules, unmet, people, _example in rows if unmet),
        repaired=repaired,
        broken=[(rules()[rule], people) for rule, people in broken.most_common() if rule in rules()],
        groups=groups[:MOST_GROUPS],
    )


def project(room: Room, repair: Repair | None) -> None:
    """The copy stays as it is while its author goes on editing, and leaves the room with them."""
    repairs_in(room).exclude(projected="").update(projected="")
    if repair:
        Repair.objects.filter(pk=repair.pk).update(projected=repair.request)


def spotlit(room: Room, exercise: Exercise) -> Grade | None:
    request = (
        repairs_in(room).filter(item=exercise.id).exclude(projected="").values_list("projected", flat=True).first()
    )
    if not request:
        return None
    envelope = json.loads(request)
    return grade(as_begun(exercise, envelope.get("translation", "")), envelope)
