"""Where one request's cached prefix first departs from another's, and which rule that breaks."""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

from tutorial.rules.cache.layout import Layout, Level
from tutorial.rules.change import Change, Items, first_difference
from tutorial.rules.paths import section_of
from tutorial.rules.prompt import items_of
from tutorial.rules.values import shared_length

_SETTING_PATHS = {"effort": "output_config.effort", "format": "output_config.format", "web_search": "tools"}
# These follow from what the messages hold, so an append can change them.
_TRAITS = frozenset({"tool_definition", "citations", "images"})
_SECTION_RULES = {"tools": "cache-tools-changed", "system": "cache-system-changed"}
_LOOKED_AHEAD = 200  # blocks searched to tell an insertion or a removal from an edit


class Departure(NamedTuple):
    section: str  # `model`, `tools`, `system`, `output_config` or `messages.N`
    rule: str
    variant: str | None
    change: Change
    place: tuple[int, int]  # the level and index of the first block that is cached differently


def departures(old: Layout, new: Layout) -> list[Departure]:
    """Earliest first. Empty when one request only extends the other."""
    found = []
    for number, after in enumerate(new):
        before = old[number]
        if before.root != after.root:
            changed = [name for name, value in after.settings.items() if repr(value) != repr(before.settings[name])]
            found += [_of_setting(name, before, after, number) for name in changed]
        if before.steps is not after.steps and (departure := _of_content(before, after, number)):
            found.append(departure)
    return found


def first_change(found: list[Departure]) -> str | None:
    edits = [departure for departure in found if departure.variant not in _TRAITS]
    if not edits:
        return None
    return next(departure.section for departure in found if departure.variant not in _TRAITS - {"citations"})


def _of_setting(name: str, before: Level, after: Level, number: int) -> Departure:
    old, new = before.settings[name], after.settings[name]
    if name == "model":
        return Departure("model", "cache-model-changed", None, Change("model", old, new), (0, 0))
    if name == "web_search":
        old, new = ("web_search" if searches else None for searches in (old, new))
    path = "messages" if name in _TRAITS else _SETTING_PATHS.get(name, name)
    section = "output_config" if name == "format" else "messages.0" if after.name == "messages" else after.name
    return Departure(section, "cache-setting-changed", name, Change(path, old, new), (number, 0))


def _of_content(before: Level, after: Level, number: int) -> Departure | None:
    was, now = before.steps.sent, after.steps.sent
    if after.name == "messages" and was[: len(now)] == now[: len(was)]:
        return None
    index = shared_length(was, now)
    old, new = _items(before, index), _items(after, index)
    if after.name == "messages" and any(side.keys and section_of(side.at(0)[0]) == "tools" for side in (old, new)):
        # A deferred tool stands ahead of the block that names it. If that block differs too, it is the edit.
        blocks = _items(before, index, with_tools=False), _items(after, index, with_tools=False)
        if not (blocks[0].keys and blocks[0].keys[:1] == blocks[1].keys[:1]):
            old, new = blocks
    change = first_difference(old, new)
    if change is None:
        return None
    rule = _SECTION_RULES.get(section_of(change.path), "cache-history-changed")
    variant = None
    if after.name == "tools" and set(old.keys) == set(new.keys):
        variant = "reordered"
    elif old.keys and new.keys and old.keys[0] == ~after.steps.sent[index]:
        variant, change = "dropped", Change(change.path, old=old.at(0)[1])
    return Departure(section_of(change.path), rule, variant, change, (number, index))


def _items(level: Level, start: int, *, with_tools: bool = True) -> Items:
    window = slice(start, start + _LOOKED_AHEAD if level.name == "messages" else None)
    sent, parts = level.steps.sent[window], level.steps.parts[window]
    wanted: Sequence[object] = sent if with_tools else [not block.is_tool for _, block in parts]
    return items_of(list(compress(sent, wanted)), list(compress(parts, wanted)))
