"""The texts whose meaning an exercise knows: those already in its conversation, and the wordings that it supplies.

Nothing guesses at what any other text means. It is reported as the learner's own, and meets no goal.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from tutorial.course import reading
from tutorial.course.items import digest
from tutorial.course.reading import Words
from tutorial.course.redaction import Redaction, content_of
from tutorial.course.scenario import Scenario
from tutorial.course.text import Text
from tutorial.rules.request import Request, parse


@dataclass(frozen=True)
class WrongWording:
    id: str
    text: str
    feedback: Text


@dataclass(frozen=True)
class TextsFound:
    """What a request holds besides right wordings and the texts that were there."""

    wrong: WrongWording | None
    own: tuple[str, ...]
    obstacle: str  # the first own text, fit to print, if a goal asks for a text or a redaction


@dataclass(frozen=True, eq=False)
class Wordings:
    starter: Scenario
    solution: Scenario
    are_needed: bool  # whether a goal asks for a text
    right: tuple[str, ...] = ()
    wrong: tuple[WrongWording, ...] = ()
    redaction: Redaction | None = None

    @cached_property
    def supplied(self) -> tuple[str, ...]:
        """What the learner is offered, in an order that does not tell which is right."""
        listed = [*self.right, *(wording.text for wording in self.wrong)]
        return tuple(sorted(listed or (self._new_in_solution() if self.are_needed else ()), key=digest))

    def is_original(self, text: str) -> bool:
        """Whether a text came with the conversation, and is not also on offer."""
        words = reading.words(text)
        return words in self._present and words not in self._supplied

    def find_in(self, request: Request) -> TextsFound:
        """A block may join several known texts. One more copy of an old text says something new, so it is own text."""
        seen: Counter[Words] = Counter()
        own = []
        for channel, block in reading.by_channel(request):
            text = content_of(block) if self.redaction else reading.text_of(block)
            words, start = reading.words(text), 0
            while known := self._known_at(words, start):
                seen[known] += 1
                if known not in self._supplied and seen[known] > self._present[known]:
                    break
                start += len(known)
            if start < len(words) and not self._is_redacted(channel, text):
                own.append(" ".join(text.split()[start:]) or text)
        wrong = next((each for each in self.wrong if reading.words(each.text) in seen), None)
        obstacle = own[0] if own and (self.are_needed or self.redaction) else ""
        return TextsFound(wrong, tuple(own), obstacle.encode(errors="replace").decode())  # JSON allows lone surrogates

    def _is_redacted(self, channel: str, text: str) -> bool:
        return self.redaction is not None and self.redaction.accounts_for(channel, text)

    def _known_at(self, words: Words, start: int) -> Words | None:
        return next((known for known in self._longest_first if words[start : start + len(known)] == known), None)

    @cached_property
    def _supplied(self) -> frozenset[Words]:
        return frozenset(map(reading.words, self.supplied))

    @cached_property
    def _present(self) -> Counter[Words]:
        """Each text of the conversation, with the most copies that a request of the exercise holds."""
        most: Counter[Words] = Counter()
        for request in map(parse, self.starter.requests):
            most |= Counter(words for _channel, words in _texts(request))
        return most | Counter(words for _channel, words in _texts(self.solution.parsed) if words in most)

    @cached_property
    def _longest_first(self) -> list[Words]:
        return sorted({*self._present, *self._supplied}, key=len, reverse=True)

    def _new_in_solution(self) -> list[str]:
        """The texts that the solution writes, repeats or gives to another speaker."""
        before: Counter[tuple[str, Words]] = Counter()
        for request in map(parse, self.starter.requests):
            before |= Counter(_texts(request))
        added = Counter(_texts(self.solution.parsed)) - before
        texts = (reading.text_of(block) for _, block in reading.by_channel(self.solution.parsed))
        spelled = {reading.words(text): text for text in texts}
        return list({spelled[words] for channel, words in added if not self._is_redacted(channel, spelled[words])})


def _texts(request: Request) -> Iterator[tuple[str, Words]]:
    found = ((channel, reading.words(reading.text_of(block))) for channel, block in reading.by_channel(request))
    return ((channel, words) for channel, words in found if words)
