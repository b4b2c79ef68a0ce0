"""How well a learner does by the look of the options alone."""

import re
from collections import defaultdict
from collections.abc import Iterable
from statistics import fmean
from typing import NamedTuple

from tutorial.course.items import Item
from tutorial.course.questions import ChooseQuestion, PointQuestion

TOLERANCE = 10  # points from chance

_SHUFFLES = 64
_LONGEST_CUE = 3  # words
_STEM = 5  # letters, so that "cache" and "cached" are one cue
# Rare words are lopsided by luck, and common ones are a few answers off by luck, so a cue must be both.
_CUE_ANSWERS, _CUE_POINTS = 3, 15


class Cue(NamedTuple):
    phrase: str
    options: int  # that hold it
    right: int
    expected: float  # how many of them would be right by chance
    questions: tuple[str, ...]


def word_cues(items: Iterable[Item], lang: str) -> list[Cue]:
    """Words and phrases that a learner gains by picking or by shunning, the most telling first."""
    seen: defaultdict[str, list[tuple[ChooseQuestion, bool]]] = defaultdict(list)
    for item in items:
        if isinstance(item, ChooseQuestion) and not isinstance(item, PointQuestion):
            held = {option.id: _phrases(option.text.plain(lang)) for option in item.options}
            in_all = set.intersection(*held.values())  # and so of no use in this question
            for option, phrases in held.items():
                for phrase in phrases - in_all:
                    seen[phrase].append((item, option == item.key))
    cues = (_cue(phrase, options) for phrase, options in sorted(seen.items()))
    telling = [cue for cue in cues if _gain(cue) >= max(_CUE_ANSWERS, cue.options * _CUE_POINTS / 100)]
    return sorted(telling, key=_gain, reverse=True)


def _phrases(text: str) -> set[str]:
    words = [word[:_STEM] + "…" * (len(word) >= _STEM) for word in re.findall(r"\w+", text.casefold())]
    sizes = range(1, _LONGEST_CUE + 1)
    return {" ".join(words[start : start + size]) for size in sizes for start in range(len(words) - size + 1)}


def _cue(phrase: str, options: list[tuple[ChooseQuestion, bool]]) -> Cue:
    expected = sum(1 / len(question.options) for question, _ in options)
    questions = tuple(dict.fromkeys(question.id for question, _ in options))
    return Cue(phrase, len(options), sum(is_right for _, is_right in options), expected, questions)


def _gain(cue: Cue) -> float:
    return abs(cue.right - cue.expected)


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
