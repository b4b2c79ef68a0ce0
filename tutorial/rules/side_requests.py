"""Recognise a side request, such as one for a title, that by itself looks like an edit.

Its main request may have come before the log began, or none may come after it. The rest of the log can show what it is.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator

from tutorial.rules.conversation import Conversation, Position


def set_side_requests_apart(positions: list[Position]) -> None:
    """A prompt or a last message marks one if a conversation passed it over, and none ever went on from it."""
    continued: list[Position] = []
    others: list[Position] = []
    for position in positions:
        (continued if position.is_continued else others).append(position)
    points, overtaken = set(map(_point, continued)), set(_overtaken(positions))
    passed = {each for each in others if _point(each) in points}
    if not passed and not overtaken:
        return
    usual, usual_setups = {trait for each in continued for trait in _traits(each)}, {each.setup for each in continued}
    passed_over: defaultdict[Hashable, set[Conversation]] = defaultdict(set)
    left_behind: set[Hashable] = set()  # the kinds of request that a conversation went on without
    for position in others:
        if position in passed:
            for trait in _traits(position) - usual:
                passed_over[trait].add(position.conversation)
        went_on = position in overtaken or (position in passed and position.conversation.latest is not position)
        if went_on and position.setup not in usual_setups and usual.isdisjoint(_ending(position)):
            left_behind.add(_kind(position))
    main: dict[Position | None, Position | None] = {}  # each request or, for a side request, the one that it left
    for position in positions if passed_over or left_behind else ():
        own, traits = {position.conversation}, _traits(position)
        position.is_like_a_side_request = _kind(position) in left_behind
        position.is_side_request = any(not passed_over[trait] <= own for trait in traits)
        before = position.before
        main[position] = main.get(before, before) if position.is_side_request else position
        if not position.is_side_request:
            position.before = main.get(before, before)


def _overtaken(positions: list[Position]) -> Iterator[Position]:
    """Those that nothing follows, where a later request went on from the same one under another setup."""
    for fork in (each for each in positions if len(each.followers) > 1):
        later_setups: set[Hashable] = set()
        for position in reversed(fork.followers):
            later_setups.add(position.setup)
            if len(later_setups) > 1 and not position.followers:
                yield position


def _point(position: Position) -> Hashable:
    """The reply after which it was sent."""
    return position.conversation, position.entry.digests[position.entry.last_reply.stop]


def _traits(position: Position) -> set[Hashable]:
    return {("setup", position.entry.fields.head.key), *_ending(position)}


def _ending(position: Position) -> list[Hashable]:
    return [("last", last.digest) for last in position.entry.messages[-1:]]


def _kind(position: Position) -> Hashable:
    """Its setup with its last message. A match on one alone may be chance, as with "continue"."""
    return position.setup, *_ending(position)
