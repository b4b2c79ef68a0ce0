"""How a family of single-request rules is declared, and how its results are reused from request to request."""

from collections.abc import Callable, Iterable, Sequence
from importlib import import_module
from operator import attrgetter, itemgetter
from typing import Any, NamedTuple

from tutorial.rules.blocks import Block
from tutorial.rules.history import Message, Turn, shared_turns
from tutorial.rules.report import Finding
from tutorial.rules.request import Parameters, Request, Setup

REACH = 3  # turns on each side
_WINDOW = 2 * REACH + 1
_SERIAL, _FINDING = attrgetter("serial"), itemgetter(1)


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

    def at(self, distance: int) -> Turn | None:
        """So many turns later, or earlier if negative."""
        number = self.number + distance
        return self._turns[number] if 0 <= number < len(self._turns) else None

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
    skips_routine: bool = False  # they can find nothing in a routine message, or in a turn that is just that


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
        # By role, where None stands for one that no family names, and then by whether they get a routine message.
        by_role = {
            role: [family for family in families if family.role in (None, role)]
            for role in {None, *(family.role for family in families)}
        }
        self.message = {role: _of_kind("message", some) for role, some in by_role.items()}
        self.turn = {role: _of_kind("turn", some) for role, some in by_role.items()}
        self._on_tools: dict[Setup, list[Finding]] = {}
        self._on_system: dict[tuple[Block, ...], list[Finding]] = {}
        self._on_parameters: dict[Parameters, list[Finding]] = {}

    def run(self, jobs: Sequence[tuple["FamilyRunner", Request, int]]) -> list[list[Finding]]:
        """The findings on each request, given with its runner and how many of its messages that has seen already."""
        found = [self._of_parameters(request.parameters).copy() for _, request, _ in jobs]
        for findings, (runner, request, unchanged) in zip(found, jobs, strict=True):
            findings += runner.on_messages(request, unchanged)
        for findings, (runner, request, unchanged) in zip(found, jobs, strict=True):
            findings += runner.on_turns(request, unchanged)
        requests = [(findings, request) for findings, (_, request, _) in zip(found, jobs, strict=True)]
        for check in self.request:
            for findings, request in requests:
                findings += check(request)
        return found

    def _of_parameters(self, parameters: Parameters) -> list[Finding]:
        if parameters not in self._on_parameters:
            if (setup := parameters.setup) not in self._on_tools:
                self._on_tools[setup] = [found for check in self.tools for found in check(setup)]
            if (system := tuple(parameters.system)) not in self._on_system:
                self._on_system[system] = [found for check in self.system for found in check(parameters.system)]
            own = [found for check in self.parameters for found in check(parameters)]
            self._on_parameters[parameters] = own + self._on_system[system] + self._on_tools[setup]
        return self._on_parameters[parameters]


def _of_kind(kind: str, families: list[Family]) -> tuple[list[Any], list[Any]]:
    """The checks of any message or turn, and those of a routine one."""
    having = [(check, family.skips_routine) for family in families if (check := getattr(family, kind))]
    return [check for check, _ in having], [check for check, skips_routine in having if not skips_routine]


class FamilyRunner:
    """Runs the checks of messages and turns on what differs from the last request that it ran them on."""

    def __init__(self, checks: Checks) -> None:
        self._checks = checks
        self._setup_of_messages: Setup | None = None
        self._setup_of_turns: Setup | None = None
        self._turns: list[Turn] = []
        self._on_messages: list[tuple[int, Finding]] = []
        self._on_turns: list[tuple[int, Finding]] = []

    def on_messages(self, request: Request, unchanged: int) -> Iterable[Finding]:
        checks, findings, setup = self._checks.message, self._on_messages, request.setup
        start = unchanged if setup is self._setup_of_messages else 0
        self._setup_of_messages = setup
        while findings and findings[-1][0] >= start:
            findings.pop()
        for message in request.messages[start:]:
            memo = message.memo
            if memo.passed_as_message is not setup:
                passed: Setup | None = setup
                for check in (checks.get(message.role) or checks[None])[memo.is_routine]:
                    for found in check(setup, message):
                        findings.append((message.index, found))
                        passed = None
                memo.passed_as_message = passed
        return map(_FINDING, findings)

    def on_turns(self, request: Request, unchanged: int) -> Iterable[Finding]:
        checks, findings, setup, turns = self._checks.turn, self._on_turns, request.setup, request.turns
        start = max(0, shared_turns(self._turns, turns, unchanged) - REACH) if setup is self._setup_of_turns else 0
        self._setup_of_turns, self._turns = setup, turns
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
                for check in (checks.get(turn.role) or checks[None])[turn.routine is not None]:
                    for found in check(setup, turn, nearby):
                        findings.append((turn.number, found))
                        around = None
                memo.passed_as_turn = around
        return map(_FINDING, findings)
