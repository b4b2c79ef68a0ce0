"""Which drill comes next: more of what this learner gets wrong, and of the lessons that they have begun."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from tutorial.course import Course
from tutorial.course.drills import Variation
from tutorial.learning.history import Entry
from tutorial.learning.models import Activity
from tutorial.learning.skills import drill_item, standings

REMEMBERED = 3  # answers to each kind of drill
PER_MISS = 5
MASTERED = 0.5
WEAK_SKILL = 2
NOT_BEGUN = 0.25


def weights(course: Course, entries: Sequence[Entry]) -> Callable[[Variation], float]:
    entries = [entry for entry in entries if not entry.withheld]  # a lead sees which drills come up
    results = defaultdict(list)
    for entry in entries:
        if entry.activity == Activity.DRILL:
            results[entry.item].append(entry.correct)
    begun = {item.lesson for id in {entry.item for entry in entries} if (item := course.items.get(id))}
    weak = {skill for skill, level in standings(course, entries).items() if level != "unaided"}

    def weight(variation: Variation) -> float:
        recent = results[drill_item(variation)][-REMEMBERED:]
        if misses := len(recent) - sum(recent):
            return PER_MISS * misses
        own = MASTERED if len(recent) > 1 else WEAK_SKILL if variation.skill in weak else 1
        return own * (1 if variation.lesson in begun else NOT_BEGUN)

    return weight
