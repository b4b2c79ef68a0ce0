"""How well a learner does by the look of the options alone."""

from collections.abc import Iterable
from statistics import fmean

from tutorial.course.items import Item
from tutorial.course.questions import ChooseQuestion

TOLERANCE = 10  # points from chance

_SHUFFLES = 64


def guessing_scores(items: Iterable[Item], lang: str) -> dict[str, float]:
    """Percentages for picking at random, and for always picking the longest, shortest or first option."""
    rows = [_chances(item, lang) for item in items if isinstance(item, ChooseQuestion)]
    return {habit: 100 * fmean(row[habit] for row in rows) for habit in rows[0]} if rows else {}


def _chances(question: ChooseQuestion, lang: str) -> dict[str, float]:
    lengths = {option.id: len(option.text.plain(lang)) for option in question.options}

    def picking(length: int) -> float:
        return fmean(option == question.key for option in lengths if lengths[option] == length)

    return {
        "chance": 1 / len(lengths),
        "longest": picking(max(lengths.values())),
        "shortest": picking(min(lengths.values())),
        "first": fmean(question.present(seed).ids["1"] == question.key for seed in range(_SHUFFLES)),
    }
