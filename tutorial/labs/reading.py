"""Find a scenario's text in what a builder made of it. A frame or an escape loses nothing, so either may be there."""

import html
import re
from functools import lru_cache

_BACKSLASHED = re.compile(r"\\(u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|U000[0-9a-fA-F]{5}|.)", re.DOTALL)
_ENTITY = re.compile(r"&#?\w{1,8};")
_CONTROLS = {"n": "\n", "r": "\r", "t": "\t"}
_MOST_LAYERS = 3  # of backslashes, since JSON may hold JSON


@lru_cache(maxsize=1024)
def mark(text: str) -> str:
    """The number that no other text has, which no escape changes. A date is its own mark."""
    number = re.search(r"\d{5}", text)
    return number[0] if number else text


def occurrences(text: str, sent: str) -> int:
    if mark(text) not in sent:
        return 0
    spellings = [sent]
    while "\\" in spellings[-1] and len(spellings) <= _MOST_LAYERS:
        spellings.append(_without_backslashes(spellings[-1]))
    spellings += [_ENTITY.sub(lambda found: html.unescape(found[0]), each) for each in spellings if "&" in each]
    return max(_count(text, each) for each in spellings)


def _without_backslashes(sent: str) -> str:
    read = _BACKSLASHED.sub(lambda found: _character(found[1]), sent)
    return read.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # JSON spells an emoji as two halves


def _character(escape: str) -> str:
    return chr(int(escape[1:], 16)) if len(escape) > 1 else _CONTROLS.get(escape, escape)


def _count(text: str, read: str) -> int:
    """Each line may have a frame of its own, as in a block quote, but none may be lost, changed or joined."""
    if "\n" not in text:
        return read.count(text)
    wanted, lines = text.split("\n"), read.split("\n")
    starts = range(len(lines) - len(wanted) + 1)
    return sum(all(line in lines[start + place] for place, line in enumerate(wanted)) for start in starts)
