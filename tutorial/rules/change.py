"""Name the place where two requests differ, and show both sides."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

from tutorial.rules.paths import prompt_order
from tutorial.rules.values import Json, JsonObject, compact_json, shared_length

_LEAD, _LENGTH = 30, 100
_SEARCHED = 400  # characters on each side of the difference that are searched for secrets


class Change:
    """`before` and `after` are short excerpts with credentials masked. An empty side was not there."""

    def __init__(self, path: str, old: Json = None, new: Json = None) -> None:
        self._sides = path, old, new

    @property
    def path(self) -> str:
        return self._sides[0]

    @property
    def kind(self) -> str:
        _, old, new = self._sides
        return "removed" if new is None else "inserted" if old is None else "edited"

    @property
    def before(self) -> str:
        return self._excerpts[0]

    @property
    def after(self) -> str:
        return self._excerpts[1]

    @cached_property
    def _excerpts(self) -> tuple[str, str]:
        from tutorial.rules.removals import without_removals
        from tutorial.rules.secrets import mask_excerpt

        _, was, now = self._sides
        old, new = _text_of(was), _text_of(now)
        if old == new:  # they differ in another field
            old, new = _json_of(was), _json_of(now)
        place = shared_length(old, new)
        start = max(0, place - _SEARCHED)
        old, new = (mask_excerpt(text[start : place + _SEARCHED]) for text in (old, new))
        old = without_removals(old, new)
        place = min(place - start, shared_length(old, new))
        return _excerpt(old, place), _excerpt(new, place)

    def at(self, path: str) -> "Change":
        return Change(path, *self._sides[1:])

    def to_dict(self) -> JsonObject:
        return {"path": self.path, "before": self.before, "after": self.after}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Change) and self.to_dict() == other.to_dict()

    def __hash__(self) -> int:
        return hash(self.path)

    def __repr__(self) -> str:
        return f"Change({self.path!r}, {self.before!r}, {self.after!r})"


class PendingChange(Change):
    """Found only when it is looked at. A long log can hold thousands, and a report shows a few."""

    def __init__(self, find: Callable[[], Change | None]) -> None:
        self._find = find

    @cached_property
    def _sides(self) -> tuple[str, Json, Json]:  # type: ignore[override]
        found = self._find()
        self._find = lambda: found  # the first one holds both histories
        return (found or Change("messages"))._sides


class Items(NamedTuple):
    """One side of a comparison. Only the keys are listed, since few of the items are looked at."""

    keys: Sequence[object]  # equal for equal content
    at: Callable[[int], tuple[str, Json]]  # an item's path and value


def first_difference(old: Items, new: Items) -> Change | None:
    """The first item that was edited, inserted or removed."""
    place = shared_length(old.keys, new.keys)
    removed = Change(old.at(place)[0], old=_shown(old, place, new)) if place < len(old.keys) else None
    inserted = Change(new.at(place)[0], new=_shown(new, place, old)) if place < len(new.keys) else None
    if not removed or not inserted:
        return removed or inserted
    old_survives, new_existed = old.keys[place] in new.keys[place:], new.keys[place] in old.keys[place:]
    shift = prompt_order(inserted.path) - prompt_order(removed.path)
    if shift > 0 or (not shift and new_existed and not old_survives):
        return removed
    if shift < 0 or (old_survives and not new_existed):
        return inserted
    return Change(inserted.path, old.at(place)[1], new.at(place)[1])


def _shown(items: Items, place: int, other: Items) -> Json:
    """A message's settings stand before its blocks. If the whole message came or went, its text says more."""
    path, value = items.at(place)
    if place + 1 < len(items.keys):
        inner_path, inner = items.at(place + 1)
        if inner_path.startswith(f"{path}.") and items.keys[place + 1] not in other.keys[place : place + 1]:
            return inner
    return value


def _json_of(value: Json) -> str:
    if isinstance(value, dict):
        value = {name: item for name, item in value.items() if name != "cache_control"}
    return "" if value is None else compact_json(value)


def _text_of(value: Json) -> str:
    text = value.get("text", value.get("content")) if isinstance(value, dict) else value
    return text if isinstance(text, str) and text else _json_of(value)


def _excerpt(text: str, place: int) -> str:
    start = 0 if len(text) <= _LENGTH else max(0, place - _LEAD)
    cut = text[start : start + _LENGTH].encode(errors="replace").decode()  # a lone surrogate cannot be printed
    return "…" * (start > 0) + cut + "…" * (start + _LENGTH < len(text))
