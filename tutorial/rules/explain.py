"""Names the rules behind an API error, however it was pasted."""

import re
from collections import Counter
from functools import cache
from itertools import groupby, islice, pairwise
from math import log
from typing import NamedTuple

from tutorial.rules.catalogue import PLACEHOLDER, rules

_LONGEST_TEXT = 200_000
# Terminal colours, escapes from JSON or a Python repr at any depth of quoting, and HTML entities.
_NOISE = re.compile(r"(?:\x1b|\\u001b|\\x1b)\[[\d;]{0,20}m|\\u[0-9a-f]{4}|\\[nrt]|&#?\w{2,6};")
_NOT_LETTERS = re.compile(r"[^a-z]+")
# How many pairs of words in a row identify an error that is cut short, at its start and elsewhere.
_ENOUGH_AT_START = 4
_ENOUGH_ELSEWHERE = 7
_SHORTEST_EXCERPT = 20  # letters
_MOST_RULES = 4


class _Wording(NamedTuple):
    rule: str
    variant: str | None
    rank: int  # 0 for the rule's usual wording
    pairs: list[str]
    letters: str


def explain(text: str) -> list[str]:
    """Rule ids, likeliest first; none for text that is no error we know."""
    return list(explain_variants(text))


def explain_variants(text: str) -> dict[str, str | None]:
    """The same rules, each with the variant whose error the text is."""
    # Only the letters are compared, so wrapping, quoting, indexes and lost backticks make no difference.
    half = _LONGEST_TEXT // 2  # Python puts the error after its traceback, and Node before
    letters = _letters(text if len(text) <= _LONGEST_TEXT else text[:half] + text[-half:])
    present = {pair for pair in _weights() if pair in letters}
    has_path = ":" in text
    scored = [
        (_score(wording.pairs, present), wording)
        for wording in _wordings()
        if _is_recognisable(wording, letters, [pair in present for pair in wording.pairs], has_path)
    ]
    scored.sort(key=lambda each: (-round(each[0], 6), each[1].rank, rules()[each[1].rule].less_likely))
    by_code = [(rule.id, each) for rule in rules().values() for each, code in rule.codes if _letters(code) in letters]
    by_words = [(wording.rule, wording.variant) for score, wording in scored if score >= scored[0][0] / 3]
    # Rules may share a code. Then the words decide or, without them, the rule that has it in its usual wording.
    by_code.sort(key=lambda each: (each not in by_words[:1], each[1] is not None))
    found: dict[str, str | None] = {}
    for rule_id, variant in by_code + by_words:
        found.setdefault(rule_id, variant)
    return dict(islice(found.items(), _MOST_RULES))


def _letters(text: str) -> str:
    return _NOT_LETTERS.sub("", _NOISE.sub("", text.lower()))


def _score(pairs: list[str], present: set[str]) -> float:
    """Rare pairs count for more. A missing end costs little, because pastes are often cut short."""
    found = [pair in present for pair in pairs]
    weights = [_weights()[pair] for pair in pairs]
    matched = sum(weight for weight, is_found in zip(weights, found, strict=True) if is_found)
    up_to_last_match = sum(weights[: len(found) - found[::-1].index(True)])
    return matched * (matched / up_to_last_match) ** 2 * (3 + matched / sum(weights)) / 4


def _is_recognisable(wording: _Wording, letters: str, found: list[bool], has_path: bool) -> bool:
    if not any(found):
        return False
    if letters == wording.letters or (len(letters) >= _SHORTEST_EXCERPT and letters in wording.letters):
        return True
    if len(found) <= 2 and not has_path and len(wording.letters) < _SHORTEST_EXCERPT:  # these also occur in prose
        return False
    longest_run = max(len(list(run)) for is_found, run in groupby(found) if is_found)
    mostly = sum(found) >= max(_ENOUGH_AT_START, len(found) * 0.75)
    return all(found[:_ENOUGH_AT_START]) or longest_run >= _ENOUGH_ELSEWHERE or mostly


@cache
def _wordings() -> list[_Wording]:
    return [
        _Wording(rule.id, variant, rank, _pairs(template), _letters(PLACEHOLDER.sub("", template)))
        for rule in rules().values()
        for rank, (variant, template) in enumerate(rule.wordings)
    ]


def _pairs(template: str) -> list[str]:
    """Each two neighbouring words, joined. None spans a part that varies, and a code stands alone."""
    runs = [re.findall(r"[a-z][a-z_]*", run) for run in PLACEHOLDER.split(template.lower())[::2]]
    pairs = [first + second for run in runs for first, second in pairwise(run)]
    return [pair.replace("_", "") for pair in pairs or [word for run in runs for word in run if "_" in word]]


@cache
def _weights() -> dict[str, float]:
    uses = Counter(pair for _, pair in {(wording.rule, pair) for wording in _wordings() for pair in wording.pairs})
    return {pair: log(1 + len(rules()) / count) for pair, count in uses.items()}
