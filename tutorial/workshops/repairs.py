"""A repair round: keeping each person's latest draft, and counting what the room still gets wrong."""

import json
from collections import Counter
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Count, Min, QuerySet
from django.utils import timezone

from tutorial.course import Exercise, Grade, Text, grade
from tutorial.course.text import stock_words
from tutorial.learning.attempts import Answer
from tutorial.learning.exercises import LONGEST_KEPT_REPAIR
from tutorial.learning.models import Kind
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
    """Note a graded draft. A pass is also an attempt in the learner's record, and no later edit undoes it."""
    request = mask(json.dumps(result.scenario.request))
    broken = {finding.rule for finding in result.scenario.result.findings if finding.outcome != "advice"}
    state = {
        "request": request if len(request) <= LONGEST_KEPT_REPAIR else "",
        "rules": " ".join(sorted(broken)),
        "unmet_goals": " ".join(goal.id for goal in result.goals if not goal.met),
    }
    with transaction.atomic():
        if result.passed:
            cast(room, seat.learner, Answer.to(exercise, Kind.EXERCISE, True, {"request": state["request"]}))
        repair, is_new = seat.repairs.get_or_create(item=exercise.id, defaults=state)
        if not is_new:
            seat.repairs.filter(pk=repair.pk).exclude(unmet_goals="").update(**state, updated_at=timezone.now())


def repairs_in(room: Room) -> QuerySet[Repair]:
    return Repair.objects.filter(seat__room=room)


def standing(room: Room, exercise: Exercise) -> Standing:
    alike = repairs_in(room).filter(item=exercise.id).values_list("rules", "unmet_goals")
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
        repaired=sum(people for _rules, unmet, people, _example in rows if not unmet),
        broken=[(rules()[rule], people) for rule, people in broken.most_common() if rule in rules()],
        groups=groups[:MOST_GROUPS],
    )


def spotlit(room: Room, exercise: Exercise) -> Grade | None:
    return grade(exercise, json.loads(room.spotlight)) if room.spotlight else None
