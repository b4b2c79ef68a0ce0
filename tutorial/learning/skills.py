"""Where someone stands on a skill. The learner's own page and a host's reports both ask here."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal

from tutorial.course import Course, Skill
from tutorial.course.drills import Variation, variations
from tutorial.learning.history import Entry
from tutorial.learning.models import Help, Kind

Standing = Literal["unaided", "hinted", "not-yet"]

RECENT = 5  # items
_NOT_ANSWERS = frozenset((Kind.CARD.value, Kind.PAGE.value))


def is_evidence(row: Entry) -> bool:
    """Rating a card, reading a page and opening a hint are recorded too, but are not answers."""
    return row.kind not in _NOT_ANSWERS and (row.correct or row.help == Help.UNAIDED)


def standing(rows: Iterable[Entry]) -> Standing:
    """Judge one person's attempts at one skill, oldest first, by the last answers to the items met most recently."""
    latest: dict[str, Entry] = {}
    for row in filter(is_evidence, rows):
        latest.pop(row.item, None)
        latest[row.item] = row
    recent = list(latest.values())[-RECENT:]
    right = [row.help for row in recent if row.correct and row.help != Help.SHOWN]
    if right.count(Help.UNAIDED) > len(recent) / 2:
        return "unaided"
    return "hinted" if len(right) > len(recent) / 2 else "not-yet"


def drill_item(variation: Variation) -> str:
    """What the record calls every drill of one kind. No item's id holds a colon."""
    return f"drill:{variation.name}"


def skill_of(course: Course, item_id: str) -> Skill | None:
    """None for a page, and for an item that the course no longer has."""
    item = course.items.get(item_id)
    return item.skill if item else _drilled_skills(course).get(item_id)


@lru_cache(maxsize=2)
def _drilled_skills(course: Course) -> dict[str, Skill]:
    return {
        drill_item(variation): course.skills[variation.skill]
        for variation in variations().values()
        if variation.skill in course.skills
    }


def standings(course: Course, rows: Iterable[Entry]) -> dict[str, Standing]:
    """One person's standing by skill id, for the skills that they have tried. The rows come oldest first."""
    by_skill = defaultdict(list)
    for row in filter(is_evidence, rows):
        if skill := skill_of(course, row.item):
            by_skill[skill.id].append(row)
    return {skill: standing(own) for skill, own in by_skill.items()}
