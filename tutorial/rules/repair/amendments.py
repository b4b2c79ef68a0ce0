"""Say how a text was edited, in whole paragraphs: a line taken out of its context can mean the opposite."""

import re
from collections import Counter
from collections.abc import Iterable
from difflib import SequenceMatcher

from tutorial.rules.values import shared_length

_BLANK_LINE = re.compile(r"\n\s*\n")
# A list or an indented passage stays with what introduces it, and a heading or a lead-in with what follows.
_CONTINUES = re.compile(r"[ \t]|[-*+•]\s|\d+[.)]\s")
_INTRODUCES = re.compile(r".*:|#+ [^\n]*", re.DOTALL)
_MOST_ALIGNED = 500  # paragraphs; aligning them takes quadratic time


def paragraphs(texts: Iterable[str]) -> list[str]:
    groups: list[list[str]] = []
    for text in texts:
        for part in filter(str.strip, _BLANK_LINE.split(text.strip())):
            if groups and (_CONTINUES.match(part) or _INTRODUCES.fullmatch(groups[-1][-1])):
                groups[-1].append(part.rstrip())
            else:
                groups.append([part.rstrip()])
    return ["\n\n".join(group) for group in groups]


def amendments(old: list[str], new: list[str], source: str) -> list[str]:
    """One statement for each run of paragraphs that differs. `source` names the text, as in "your instructions"."""
    statements = []
    for start, end, new_start, new_end in _differences(old, new):
        was, now = _quoted(old[start:end]), _quoted(new[new_start:new_end])
        if start < end and new_start < new_end:
            statements.append(f"This part of {source}:\n{was}\nis replaced by:\n{now}")
        elif start < end:
            statements.append(f"This part of {source} no longer applies:\n{was}")
        elif 0 < start < len(old):
            statements.append(f"After this part of {source}:\n{_quoted([old[start - 1]])}\nthis is added:\n{now}")
        else:
            statements.append(f"This is added at the {'end' if start else 'start'} of {source}:\n{now}")
    return statements


def _differences(old: list[str], new: list[str]) -> list[tuple[int, ...]]:
    copies = Counter(old)
    start = shared_length(old, new)
    end = shared_length(old[start:][::-1], new[start:][::-1])
    was, now = old[start : len(old) - end], new[start : len(new) - end]
    if _can_align(was, now):
        runs = SequenceMatcher(None, was, now, autojunk=False).get_opcodes()
        spans = [tuple(start + each for each in places) for kind, *places in runs if kind != "equal"]
        gone = {paragraph for i, i_end, _, _ in spans for paragraph in old[i:i_end]}
        moved = any(paragraph in gone for _, _, j, j_end in spans for paragraph in new[j:j_end])
        if not moved and all(copies[old[i - (i == i_end)]] == 1 for i, i_end, _, _ in spans if i_end):
            return spans
    # A paragraph that moved or that stands twice is known only by its neighbours, so the whole passage is restated.
    start -= start > 0 and not was
    while start > 0 and copies[old[start]] > 1:
        start -= 1
    return [(start, len(old) - end, start, len(new) - end)]


def _can_align(was: list[str], now: list[str]) -> bool:
    """Each round of aligning looks at every pair of equal paragraphs, and a repeated paragraph makes many."""
    copies = Counter(now)
    return min(len(was), len(now)) <= _MOST_ALIGNED and sum(copies[each] for each in was) <= 10 * _MOST_ALIGNED


def _quoted(passage: list[str]) -> str:
    return '"""\n' + "\n\n".join(passage) + '\n"""'
