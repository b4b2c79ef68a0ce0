"""Shorter versions of a scenario that failed. Each is named by the numbers of the events that it keeps."""

from collections.abc import Iterable, Iterator
from itertools import combinations

from tutorial.labs.events import REQUESTS, Scenario, possible_part, with_tool_changes

Kept = tuple[int, ...]

_FEW_EVENTS = 9  # up to here every subset is tried, so the story is the shortest that the scenario holds
_MOST_REQUESTS = 100  # in one round, which bounds its time and its size


def part(scenario: Scenario, kept: Kept) -> Scenario:
    return with_tool_changes(scenario._replace(events=tuple(possible_part(scenario, kept).values())))


def reductions(scenario: Scenario, kept: Kept) -> tuple[list[Kept], bool]:
    """Shortest first, and whether they are all that there are."""
    is_few = len(kept) <= _FEW_EVENTS
    subsets = (each for size in range(2, len(kept)) for each in combinations(kept, size))
    ordered = _possible(scenario, subsets if is_few else _cuts(scenario, kept))
    stride = 1 + sum(_weight(scenario, each) for each in ordered) // _MOST_REQUESTS
    # A sample would seldom hold the most promising ones: those without some kind of event.
    methods = {scenario.events[number].method for number in kept}
    kinds = (tuple(number for number in kept if scenario.events[number].method != method) for method in methods)
    chosen = [each for each in _possible(scenario, [*ordered[::stride], *kinds]) if each != kept]
    return chosen, is_few and stride == 1


def _possible(scenario: Scenario, subsets: Iterable[Kept]) -> list[Kept]:
    possible = {tuple(possible_part(scenario, each)) for each in subsets}
    return sorted(possible - {()}, key=lambda each: (len(each), each))


def _weight(scenario: Scenario, kept: Kept) -> int:
    """Its requests. Each repeats the history, so those of a long scenario count for more."""
    requests = sum(scenario.events[number].method in REQUESTS for number in kept)
    return requests + requests * len(kept) // 60


def _cuts(scenario: Scenario, kept: Kept) -> Iterator[Kept]:
    methods = [scenario.events[number].method for number in kept]
    # The bare conversation, with no interruption or with one.
    plain = {number for number, each in zip(kept, methods, strict=True) if each in ("user", "request", "reply")}
    for extra in kept:
        yield tuple(sorted({*plain, extra}))
    requests = [place for place, method in enumerate(methods) if method == "request"]
    for first, last in combinations(requests, 2):
        yield kept[:first] + kept[last:]
    size = len(kept) // 2
    while size:
        for first in range(0, len(kept), size):
            yield kept[:first] + kept[first + size :]
        size //= 2
