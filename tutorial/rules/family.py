"""How a family of single-request rules is declared, and how its results are reused from request to request."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from operator import itemgetter
from typing import NamedTuple

from tutorial.rules.report import Finding
from tutorial.rules.request import Message, Request, Turn

# How many turns on each side of its own a `turn` check may read. For a system turn, it may read all earlier ones.
REACH = 3


class Family(NamedTuple):
    """Each check is optional, and runs again only when something that it may read has changed."""

    tools: Callable[[Request], Iterable[Finding]] | None = None  # reads no message
    parameters: Callable[[Request], Iterable[Finding]] | None = None  # reads no message
    message: Callable[[Request, Message], Iterable[Finding]] | None = None  # reads no other message
    turn: Callable[[Request, Turn], Iterable[Finding]] | None = None  # reads the turns within REACH
    request: Callable[[Request], Iterable[Finding]] | None = None  # reads anything, and always runs


class FamilyRunner:
    def __init__(self, families: Sequence[Family]) -> None:
        self._families = families
        self._context = 0
        self._on_tools: list[Finding] = []
        self._on_parameters: list[Finding] = []
        self._on_messages: list[tuple[int, Finding]] = []
        self._on_turns: list[tuple[int, Finding]] = []

    def run(self, request: Request) -> list[Finding]:
        families = self._families
        headers = (request.betas, request.betas_known, request.version)
        context = hash((request.setup, request.model_id, request.fragment, headers))
        afresh = context != self._context
        self._context = context
        if afresh:
            self._on_tools = [found for family in families if family.tools for found in family.tools(request)]
        if afresh or request.changed:
            self._on_parameters = [found for each in families if each.parameters for found in each.parameters(request)]
        resume = 0 if afresh else request.resume
        self._check_messages(request, resume)
        self._check_turns(request, resume)
        return [
            *self._on_parameters,
            *self._on_tools,
            *map(itemgetter(1), self._on_messages),
            *map(itemgetter(1), self._on_turns),
            *(found for family in families if family.request for found in family.request(request)),
        ]

    def _check_messages(self, request: Request, start: int) -> None:
        checks = [family.message for family in self._families if family.message]
        del self._on_messages[bisect_left(self._on_messages, start, key=itemgetter(0)) :]
        for message in request.messages[start:]:
            if message.memo.passed_as_message != self._context:
                findings = [(message.index, found) for check in checks for found in check(request, message)]
                message.memo.passed_as_message = None if findings else self._context
                self._on_messages += findings

    def _check_turns(self, request: Request, resume: int) -> None:
        checks = [family.turn for family in self._families if family.turn]
        start = max(0, bisect_left(request.turns, resume, key=lambda turn: turn.end) - REACH)
        del self._on_turns[bisect_left(self._on_turns, start, key=itemgetter(0)) :]
        for turn, around in zip(request.turns[start:], _surroundings(request.turns, start), strict=True):
            memo, circumstances = turn.messages[0].memo, (self._context, around)
            if memo.passed_as_turn != circumstances or turn.role == "system":
                findings = [(turn.number, found) for check in checks for found in check(request, turn)]
                memo.passed_as_turn = None if findings else circumstances
                self._on_turns += findings


def _surroundings(turns: list[Turn], start: int) -> Iterator[tuple[object, ...]]:
    """For each turn from `start` on, what tells the content of the turns within reach."""
    serials = [
        turn.messages[0].memo.serial if len(turn.messages) == 1 else [each.memo.serial for each in turn.messages]
        for turn in turns[max(0, start - REACH) :]
    ]
    padded = [*[None] * (REACH - start), *serials, *[None] * REACH]
    return zip(*(padded[offset:] for offset in range(2 * REACH + 1)), strict=False)
