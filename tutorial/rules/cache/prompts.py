"""Find system prompts that are the same but for one stretch, such as a time or a user's name."""

from bisect import bisect_left
from collections.abc import Hashable
from datetime import datetime
from typing import NamedTuple

from tutorial.rules.cache.layout import Level
from tutorial.rules.change import Change, first_difference
from tutorial.rules.prompt import items_of
from tutorial.rules.values import shared_length

_EDGE = 200  # characters at the start or the end, by which a prompt like this one is looked up


class SentPrompt(NamedTuple):
    level: Level
    text: str
    sent_at: datetime | None
    has_varied: bool  # it differed in one stretch from a prompt before it
    is_paid_for: bool  # writing it would have cost nothing more, or that has been counted


class Likeness(NamedTuple):
    earlier: SentPrompt
    common: str  # the text before the stretch and after it
    first: int  # the index in its level of the first block that differs
    change: Change


def text_of(level: Level) -> str:
    return "\n".join(block.text for _, block in level.steps.parts[1:])


class Prompts:
    """The latest that began or ended in each way, after each set of tools."""

    def __init__(self) -> None:
        self._latest: dict[Hashable, SentPrompt] = {}

    def note(self, platform: str, prompt: SentPrompt) -> None:
        self._latest.update(dict.fromkeys(_keys(platform, prompt.level, prompt.text), prompt))

    def latest_like(self, platform: str, level: Level, text: str) -> Likeness | None:
        """The ending counts only if no prompt began alike, or one user's return would pass for a pattern."""
        earlier = next(filter(None, map(self._latest.get, _keys(platform, level, text))), None)
        if earlier is None or earlier.text == text:
            return None
        common = _common(earlier.text, text)
        old, new = earlier.level.steps, level.steps
        change = first_difference(items_of(old.sent, old.parts), items_of(new.sent, new.parts))
        return Likeness(earlier, common, shared_length(old.sent, new.sent), change) if change else None


def _keys(platform: str, level: Level, text: str) -> list[Hashable]:
    return [(platform, level.root, "start", text[:_EDGE]), (platform, level.root, "end", text[-_EDGE:])]


def _common(old: str, new: str) -> str:
    """What they begin with, and what they end with."""
    lengths = range(1, min(len(old), len(new)) + 1)
    start = bisect_left(lengths, True, key=lambda length: not old.startswith(new[:length]))
    end = bisect_left(lengths[: len(lengths) - start], True, key=lambda length: not old.endswith(new[-length:]))
    return new[:start] + new[len(new) - end :]
