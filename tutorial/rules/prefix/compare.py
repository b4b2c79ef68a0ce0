"""Compare what precedes a thinking block now with what preceded it when it was produced."""

from typing import NamedTuple

from tutorial.rules.change import Change, Item, first_difference
from tutorial.rules.prefix.trail import Link
from tutorial.rules.prompt import Head, Part, tool_name
from tutorial.rules.values import shared_length


class Mismatch(NamedTuple):
    kind: str  # picks the wording of the finding
    change: Change
    certain: bool = True


class Comparison:
    """Against one `system` and `tools`. Blocks that follow the same edit share the work of finding it."""

    def __init__(self, head: Head) -> None:
        self.head = head
        self._heads: dict[Head, tuple[Mismatch | None, dict[str, Change]]] = {}
        self._last_edit: tuple[Link, Link, Mismatch] | None = None

    def mismatch(self, head: Head, then: Link, now: Link) -> Mismatch | None:
        if head is self.head and then.digest == now.digest and then.notes is now.notes:
            return None
        if head not in self._heads:
            self._heads[head] = _head_mismatch(head, self.head), _deferred_changes(head, self.head)
        mismatch, deferred = self._heads[head]
        return (
            mismatch
            or _summary_mismatch(head, then, now)
            or self._history_mismatch(then, now)
            or (_deferred_mismatch(deferred, now) if deferred else None)
            or _url_mismatch(then, now)
        )

    def _history_mismatch(self, then: Link, now: Link) -> Mismatch | None:
        if then.digest == now.digest:
            return None
        if self._last_edit:
            old, new, mismatch = self._last_edit
            if then.back_to(old.depth).digest == old.digest and now.back_to(new.depth).digest == new.digest:
                self._last_edit = then, now, mismatch
                return mismatch
        old_items, new_items = ([Item(x.piece.loose, x.path, x.piece.raw) for x in end.since(0)] for end in (then, now))
        change = first_difference(old_items, new_items)
        if change is None:
            return None
        mismatch = Mismatch("history", change)
        self._last_edit = then, now, mismatch
        return mismatch


def _head_mismatch(old: Head, new: Head) -> Mismatch | None:
    if old.system_text != new.system_text:
        change = first_difference(_items(old.system), _items(new.system))
        return Mismatch("system", change) if change else None
    if old.tool_set == new.tool_set:
        return None
    gone = {tool_name(block): block for piece, block in old.loaded if piece.loose not in new.tool_set}
    for piece, block in new.loaded:
        if piece.loose not in old.tool_set:
            was = gone.get(tool_name(block))
            return Mismatch("tools", Change(block.path, was and was.raw, block.raw))
    return Mismatch("tools", Change("tools", old=next(iter(gone.values())).raw))


def _items(parts: list[Part]) -> list[Item]:
    return [Item(piece.loose, block.path, block.raw) for piece, block in parts if piece.loose is not None]


def _deferred_changes(old: Head, new: Head) -> dict[str, Change]:
    changes = {}
    for name in old.deferred.keys() | new.deferred.keys():
        was, now = old.deferred.get(name), new.deferred.get(name)
        if not was or not now or was[0].loose != now[0].loose:
            changes[name] = Change(now[1].path if now else "tools", was and was[1].raw, now and now[1].raw)
    return changes


def _deferred_mismatch(changes: dict[str, Change], trail: Link) -> Mismatch | None:
    names = (name for link in trail.notable() for name in link.piece.references)
    return next((Mismatch("deferred", changes[name]) for name in names if name in changes), None)


def _summary_mismatch(head: Head, then: Link, now: Link) -> Mismatch | None:
    old, new = then.notes.summaries, now.notes.summaries
    if not old and not new:
        return None
    shared = shared_length([summary.signature for summary in old], [summary.signature for summary in new])
    since = new[shared:]
    if since and since[0].head is None:
        return Mismatch("unseen-summary", Change(since[0].path), certain=False)
    if shared < len(old):
        return Mismatch("summary-removed", Change(old[shared].path))
    for summary in since:
        if not summary.keeps_thinking or (summary.head and _head_mismatch(head, summary.head)):
            return Mismatch("compaction", Change(new[-1].path))
    return None


def _url_mismatch(then: Link, now: Link) -> Mismatch | None:
    if then.notes.latest is now.notes.latest:
        return None
    for old, new in zip(then.notable(), now.notable(), strict=False):
        for was, is_now in zip(old.piece.urls, new.piece.urls, strict=False):
            if was.partition("?")[0] != is_now.partition("?")[0]:  # a new query is a renewed signature for one file
                return Mismatch("url", Change(new.path, was, is_now), certain=False)
    return None
