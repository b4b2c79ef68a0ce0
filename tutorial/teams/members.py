"""The names under which a lead knows a cohort's members. The second Sam is "Sam (2)", and stays so."""

from collections.abc import Iterable
from itertools import count
from typing import TypeVar

from django.db import transaction

from tutorial.learning.models import Enrolment, LearnerGroup
from tutorial.people.models import Learner
from tutorial.people.names import plain_name

E = TypeVar("E", bound=Enrolment)


def by_name(enrolments: Iterable[E]) -> list[tuple[E, str]]:
    ordered = sorted(enrolments, key=lambda each: (plain_name(each.name), each.name, each.number))
    return [(each, _numbered(each.name, each.number)) for each in ordered]


@transaction.atomic
def enrol(group: LearnerGroup, learner: Learner, name: str, *, shares_labs: bool = False) -> Enrolment:
    """Someone who is a member already keeps their name."""
    fields = {"name": name, "number": _free_number(group, name), "shares_labs": shares_labs}
    return Enrolment.objects.get_or_create(learner=learner, group=group, defaults=fields)[0]


@transaction.atomic
def rename(enrolment: Enrolment, name: str) -> None:
    number = _free_number(enrolment.group, name)
    Enrolment.objects.filter(pk=enrolment.pk).exclude(name=name).update(name=name, number=number)


def _free_number(group: LearnerGroup, name: str) -> int:
    """The next after every namesake's, passing over any that would read like a name that someone typed."""
    LearnerGroup.objects.select_for_update(no_key=True).values("pk").get(pk=group.pk)  # one arrival at a time
    present = list(group.enrolments.values_list("name", "number"))
    taken = {_numbered(*each) for each in present}
    last = max((number for other, number in present if other == name), default=0)
    return next(number for number in count(last + 1) if _numbered(name, number) not in taken)


def _numbered(name: str, number: int) -> str:
    return name if number == 1 else f"{name} ({number})"
