"""How a family of single-request rules is declared, and how its results are reused from request to request."""

from collections.abc import Callable, Iterable, Sequence
from importlib import import_module
from operator import attrgetter
from typing import Any, NamedTuple

from tutorial.rules.blocks import Block
from tutorial.rules.history import Message, Turn, shared_turns
from tutorial.rules.report import Finding
from tutorial.rules.request import Parameters, Request, Setup

REACH = 3  # turns on each side
_WINDOW = 2 * REACH + 1
_SERIAL = attrgetter("serial")


class Nearby:
    """The turns within REACH of one, the nearest first."""

    __slots__ = ("_turns", "number")

    def __init__(self, turns: list[Turn]) -> None:
        self._turns = turns
        self.number = 0  # of the turn being checked

    @property
    def before(self) -> list[Turn]:
        number = self.number
        return self._turns[number - REACH if number > REACH else 0 : number][::-1]

    @property
    def after(self) -> list[Turn]:
        return self._turns[self.number + 1 : self.number + 1 + REACH]


class Family(NamedTuple):
    """Each check is optional. It runs again when what it is given changes, so choose the narrowest that will do."""

    tools: Callable[[Setup], Iterable[Finding]] | None = None
    parameters: Callable[[Parameters], Iterable[Finding]] | None = None
    system: Callable[[list[Block]], Iterable[Finding]] | None = None
    message: Callable[[Setup, Message], Iterable[Finding]] | None = None
    turn: Callable[[Setup, Turn, Nearby], Iterable[Finding]] | None = None
    request: Callable[[Request], Iterable[Finding]] | None = None
    role: str | None = None  # `message` and `turn` are given no other


def on_demand(module: str, **needed: Callable[..., object]) -> Family:
    """A family for a feature that most requests lack. Its module is loaded once a check's condition holds.

    Each keyword names one of the module's checks, and its condition takes that check's arguments.
    """

    def check(name: str, is_needed: Callable[..., object]) -> Callable[..., Iterable[Finding]]:
        return lambda *given: getattr(import_module(module).FAMILY, name)(*given) if is_needed(*given) else ()

    checks: dict[str, Any] = {name: check(name, is_needed) for name, is_needed in needed.items()}
    return Family(**checks)


class Checks:
    """The families' checks by kind. The conversations of a log share them, and mostly have one prompt and tools."""

    def __init__(self, families: Sequence[Family]) -> None:
        self.tools = [family.tools for family in families if family.tools]
        self.parameters = [family.parameters for family in families if family.parameters]
        self.system = [family.system for family in families if family.system]
        self.request = [family.request for family in families if family.request]
        # By role. Under None are those for a role that no family names.
        by_role = {
            role: [family for family in families if family.role in (None, role)]
            for role in {None, *(family.role for family in families)}
        }
        self.message = {role: [each.message for each in some if each.message] for role, some in by_role.items()}
        self.turn = {role: [each.turn for each in some if each.turn] for role, some in by_role.items()}
        self.on_tools: dict[Setup, list[Finding]] = {}
        self.on_system: dict[tuple[Block, ...], list[Finding]] = {}


class FamilyRunner:
    def __init__(self, checks: Checks) -> None:
        self._checks = checks
        self._parameters: Parameters | None = None
        self._turns: list[Turn] = []
        self._on_parameters: list[Finding] = []
        self._on_messages: list[tuple[int, Finding]] = []
        self._on_turns: list[tuple[int, Finding]] = []

    def run(self, request: Request, unchanged: int) -> list[Finding]:
        checks, setup, parameters = self._checks, request.setup, request.parameters
        if setup not in checks.on_tools:
            checks.on_tools[setup] = [found for check in checks.tools for found in check(setup)]
        if parameters is not self._parameters:
            if (system := tuple(request.system)) not in checks.on_system:
                checks.on_system[system] = [found for check in checks.system for found in check(request.system)]
            self._on_parameters = [found for check in checks.parameters for found in check(parameters)]
            self._on_parameters += checks.on_system[system]
        start = unchanged if self._parameters and self._parameters.setup is setup else 0
        self._check_messages(setup, request.messages, start)
        self._check_turns(setup, request.turns, shared_turns(self._turns, request.turns, start))
        self._parameters, self._turns = parameters, request.turns
        findings = self._on_parameters + checks.on_tools[setup]
        for _, found in self._on_messages + self._on_turns:
            findings.append(found)
        for check in checks.request:
            findings += check(request)
        return findings

    def _check_messages(self, setup: Setup, messages: list[Message], start: int) -> None:
        checks, findings = self._checks.message, self._on_messages
        while findings and findings[-1][0] >= start:
            findings.pop()
        for message in messages[start:]:
            memo = message.memo
            if memo.passed_as_message is not setup:
                passed: Setup | None = setup
                for check in checks.get(message.role) or checks[None]:
                    for found in check(setup, message):
                        findings.append((message.index, found))
                        passed = None
                memo.passed_as_message = passed

    def _check_turns(self, setup: Setup, turns: list[Turn], shared: int) -> None:
        checks, findings = self._checks.turn, self._on_turns
        start = max(0, shared - REACH)
        while findings and findings[-1][0] >= start:
            findings.pop()
        # From REACH turns before `start` to as many after the last.
        serials = (*[None] * (REACH - start), *map(_SERIAL, turns[max(0, start - REACH) :]), *[None] * REACH)
        nearby = Nearby(turns)
        for offset, turn in enumerate(turns[start:]):
            memo = turn.messages[0].memo
            around: object = setup, serials[offset : offset + _WINDOW]
            if memo.passed_as_turn != around:
                nearby.number = turn.number
                for check in checks.get(turn.role) or checks[None]:
                    for found in check(setup, turn, nearby):
                        findings.append((turn.number, found))
                        around = None
                memo.passed_as_turn = around
