"""Names the rules behind an API error, however it was pasted."""

import re
from collections import Counter
from functools import cache
from math import log

from tutorial.rules.catalogue import PLACEHOLDER, rules

Pair = tuple[str, str]

_LONGEST_TEXT = 200_000
# Escapes from JSON or a Python repr, at any depth of quoting, and terminal colours and HTML entities.
_NOISE = re.compile(r"(?:\x1b|\\+u001b|\\+x1b)\[[\d;]*m|\\+u[0-9a-f]{4}|\\+[nrt]|&#?\w{2,6};")
_WORD = re.compile(r"[a-z][a-z0-9]*(?:_[a-z0-9]+)*")
_COMMON = frozenset(
    "a an and are as at be by can cannot for found from has have in is it may must no not of on only or should "
    "than that the this to use was were when with".split()
)
_ENOUGH_PAIRS = 4
_MOST_RULES = 4


def explain(text: str) -> list[str]:
    """Rule ids, likeliest first; none for text that is no error we know."""
    words = _words(text[:_LONGEST_TEXT])
    pasted, vocabulary = set(zip(words, words[1:], strict=False)), set(words)
    scores: dict[str, float] = {}
    for rule_id, wording in _wordings():
        if score := _score(wording, pasted, vocabulary):
            scores[rule_id] = max(score, scores.get(rule_id, 0))
    best = max(scores.values(), default=0)
    coded = [rule.id for rule in rules().values() if rule.error_code in vocabulary]
    worded = sorted((rule_id for rule_id in scores if scores[rule_id] >= best / 3), key=lambda each: -scores[each])
    return list(dict.fromkeys(coded + worded))[:_MOST_RULES]


def _words(text: str) -> list[str]:
    return _WORD.findall(_NOISE.sub(" ", text.lower()))


def _score(wording: list[Pair], pasted: set[Pair], vocabulary: set[str]) -> float:
    """Pairs of neighbouring words survive wrapping, quoting and cutting short. Rare pairs count for more."""
    found = [pair for pair in wording if pair in pasted or (not pair[1] and pair[0] in vocabulary)]
    telling = [pair for pair in found if not _COMMON.issuperset(pair)]
    if len(found) < len(wording) and (len(telling) < _ENOUGH_PAIRS or len(found) < len(wording) / 4):
        return 0
    weights = _weights()
    return sum(weights[pair] for pair in found) * (1 + len(found) / len(wording))


@cache
def _wordings() -> list[tuple[str, list[Pair]]]:
    return [(rule.id, _pairs(template)) for rule in rules().values() for template in rule.wordings]


def _pairs(template: str) -> list[Pair]:
    """The template's pairs of words, none of which spans a part that varies. A lone word pairs with nothing."""
    runs = [_words(run) for run in PLACEHOLDER.split(template)[::2]]
    pairs = [pair for run in runs for pair in zip(run, run[1:], strict=False)]
    return list(dict.fromkeys(pairs)) or [(word, "") for run in runs for word in run]


@cache
def _weights() -> dict[Pair, float]:
    uses = Counter(pair for _, pair in {(rule_id, pair) for rule_id, pairs in _wordings() for pair in pairs})
    return {pair: log(1 + len(rules()) / count) for pair, count in uses.items()}
