"""How a family of single-request rules is declared, and how its results are reused from request to request."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from importlib import import_module
from operator import itemgetter
from typing import NamedTuple

from tutorial.rules.history import Message, Turn
from tutorial.rules.report import Finding
from tutorial.rules.request import Parameters, Request, Setup

REACH = 3  # turns on each side


class Nearby(NamedTuple):
    """The turns within REACH of one, the nearest first."""

    before: list[Turn]
    after: list[Turn]


class Family(NamedTuple):
    """Each check is optional. It runs again when what it is given changes, so choose the narrowest that will do."""

    tools: Callable[[Setup], Iterable[Finding]] | None = None
    parameters: Callable[[Parameters], Iterable[Finding]] | None = None
    message: Callable[[Setup, Message], Iterable[Finding]] | None = None
    turn: Callable[[Setup, Turn, Nearby], Iterable[Finding]] | None = None
    request: Callable[[Request], Iterable[Finding]] | None = None


def on_demand(module: str, **needed: Callable[..., object]) -> Family:
    """A family for a feature that most requests lack. Its module is loaded once a check's condition holds.

    Each keyword names one of the module's checks, and its condition takes that check's arguments.
    """

    def check(name: str, is_needed: Callable[..., object]) -> Callable[..., Iterable[Finding]]:
        return lambda *given: getattr(import_module(module).FAMILY, name)(*given) if is_needed(*given) else ()

    return Family(**{name: check(name, is_needed) for name, is_needed in needed.items()})


class FamilyRunner:
    def __init__(self, families: Sequence[Family], on_tools: dict[Setup, list[Finding]]) -> None:
        """`on_tools` is shared by the conversations of a log, which mostly have the same tools."""
        self._families = families
        self._parameters: Parameters | None = None
        self._on_tools = on_tools
        self._on_parameters: list[Finding] = []
        self._on_messages: list[tuple[int, Finding]] = []
        self._on_turns: list[tuple[int, Finding]] = []

    def run(self, request: Request, unchanged: int) -> list[Finding]:
        families, setup, parameters = self._families, request.setup, request.parameters
        if setup not in self._on_tools:
            self._on_tools[setup] = [found for family in families if family.tools for found in family.tools(setup)]
        if parameters is not self._parameters:
            self._on_parameters = [
                found for each in families if each.parameters for found in each.parameters(parameters)
            ]
        start = unchanged if self._parameters and self._parameters.setup is setup else 0
        self._parameters = parameters
        self._check_messages(setup, request.messages, start)
        self._check_turns(setup, request.turns, start)
        return [
            *self._on_parameters,
            *self._on_tools[setup],
            *map(itemgetter(1), self._on_messages),
            *map(itemgetter(1), self._on_turns),
            *(found for family in families if family.request for found in family.request(request)),
        ]

    def _check_messages(self, setup: Setup, messages: list[Message], start: int) -> None:
        checks = [family.message for family in self._families if family.message]
        del self._on_messages[bisect_left(self._on_messages, start, key=itemgetter(0)) :]
        for message in messages[start:]:
            if message.memo.passed_as_message is not setup:
                findings = [(message.index, found) for check in checks for found in check(setup, message)]
                message.memo.passed_as_message = None if findings else setup
                self._on_messages += findings

    def _check_turns(self, setup: Setup, turns: list[Turn], unchanged: int) -> None:
        checks = [family.turn for family in self._families if family.turn]
        start = max(0, bisect_left(turns, unchanged, key=lambda turn: turn.end) - REACH)
        del self._on_turns[bisect_left(self._on_turns, start, key=itemgetter(0)) :]
        for turn, around in zip(turns[start:], _surroundings(turns, start), strict=True):
            memo, number = turn.messages[0].memo, turn.number
            if memo.passed_as_turn != (setup, around):
                nearby = Nearby(turns[max(0, number - REACH) : number][::-1], turns[number + 1 : number + 1 + REACH])
                findings = [(number, found) for check in checks for found in check(setup, turn, nearby)]
                memo.passed_as_turn = None if findings else (setup, around)
                self._on_turns += findings


def _surroundings(turns: list[Turn], start: int) -> Iterator[tuple[object, ...]]:
    """For each turn from `start` on, what tells the content of the turns within reach."""
    serials = [
        turn.messages[0].memo.serial if len(turn.messages) == 1 else [each.memo.serial for each in turn.messages]
        for turn in turns[max(0, start - REACH) :]
    ]
    padded = [*[None] * (REACH - start), *serials, *[None] * REACH]
    return zip(*(padded[offset:] for offset in range(2 * REACH + 1)), strict=False)
