"""Tell apart the conversations of one log: a client's subagents and side requests, or the users of one application."""

from functools import cached_property
from typing import Generic, NamedTuple, TypeVar

from tutorial.rules.prompt import Head, Part, Prompt

_MOST_THREADS = 32
_RECENT_MESSAGES = 24
_LAST_BLOCKS = 8
_COMPARED_CHARACTERS = 2000

Held = TypeVar("Held")


class Outline:
    """As much of a request as it takes to recognise the next one of its conversation."""

    def __init__(self, prompt: Prompt) -> None:
        self._head: Head = prompt.head
        self._opening = _content(prompt.rows[:1])
        self._recent = _content(prompt.rows[-_RECENT_MESSAGES:])

    def continues(self, earlier: "Outline") -> bool:
        ending = set(earlier._recent[-_LAST_BLOCKS:])
        return 2 * len(ending.intersection(self._recent)) > len(ending)

    def resembles(self, earlier: "Outline") -> bool:
        """Whether both open alike, or have the same tools or much the same prompt."""
        tools, words = self._head.tool_set, self._words
        if self._opening == earlier._opening or (tools and tools == earlier._head.tool_set):
            return True
        return 2 * len(words & earlier._words) >= max(len(words), len(earlier._words))

    @cached_property
    def _words(self) -> set[str]:
        return {word for _, block in self._head.system for word in block.text[:_COMPARED_CHARACTERS].split()}


class Earlier(NamedTuple, Generic[Held]):
    held: Held
    certain: bool  # if not, this may as well be another conversation of the same application


class Threads(Generic[Held]):
    """Holds one value for each recent conversation."""

    def __init__(self) -> None:
        self._threads: list[tuple[Outline, Held]] = []  # newest first

    def find(self, outline: Outline) -> Earlier[Held] | None:
        for belongs, certain in ((outline.continues, True), (outline.resembles, False)):
            for earlier, held in self._threads:
                if belongs(earlier):
                    return Earlier(held, certain)
        return None

    def keep(self, outline: Outline, held: Held, instead_of: Held | None) -> None:
        others = [thread for thread in self._threads if thread[1] is not instead_of]
        self._threads = [(outline, held), *others[: _MOST_THREADS - 1]]


def _content(rows: list[list[Part]]) -> list[int]:
    return [piece.loose for row in rows for piece, _ in row if piece.loose is not None]
