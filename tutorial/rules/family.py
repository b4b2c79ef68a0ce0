"""How a family of single-request rules is declared, and how its results are reused from request to request."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from operator import itemgetter
from typing import NamedTuple

from tutorial.rules.report import Finding
from tutorial.rules.request import Message, Request, Turn

# How many turns after its own a `turn` check may read.
LOOKAHEAD = 3

# Fields that often change within a conversation. Only `parameters` and `request` checks may read them.
VOLATILE_FIELDS = frozenset({"system", "metadata", "diagnostics", "max_tokens", "stream", "tool_choice", "container"})


class Family(NamedTuple):
    """Each check is optional, and runs again only when something that it may read has changed."""

    tools: Callable[[Request], Iterable[Finding]] | None = None  # reads no message
    parameters: Callable[[Request], Iterable[Finding]] | None = None  # reads no message
    message: Callable[[Request, Message], Iterable[Finding]] | None = None  # reads this message and earlier ones
    turn: Callable[[Request, Turn], Iterable[Finding]] | None = None  # also reads LOOKAHEAD turns ahead
    request: Callable[[Request], Iterable[Finding]] | None = None  # reads anything, and always runs


class FamilyRunner:
    def __init__(self, families: Sequence[Family]) -> None:
        self._families = families
        self._context: object = None
        self._on_tools: list[Finding] = []
        self._on_parameters: list[Finding] = []
        self._on_messages: list[tuple[int, Finding]] = []
        self._on_turns: list[tuple[int, Finding]] = []

    def run(self, request: Request) -> list[Finding]:
        families = self._families
        context = (request.model_id, request.betas, request.betas_known, request.version, request.fragment)
        afresh = context != self._context or not request.changed <= VOLATILE_FIELDS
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
        self._on_messages += [
            (message.index, found)
            for message in request.messages[start:]
            for check in checks
            for found in check(request, message)
        ]

    def _check_turns(self, request: Request, resume: int) -> None:
        checks = [family.turn for family in self._families if family.turn]
        start = max(0, bisect_left(request.turns, resume, key=lambda turn: turn.end) - LOOKAHEAD)
        del self._on_turns[bisect_left(self._on_turns, start, key=itemgetter(0)) :]
        self._on_turns += [
            (turn.number, found) for turn in request.turns[start:] for check in checks for found in check(request, turn)
        ]
