"""Compare what precedes a thinking block now with what preceded it when it was produced."""

from typing import NamedTuple

from tutorial.rules.change import Change, Items, PendingChange, first_difference
from tutorial.rules.prefix.chain import Link
from tutorial.rules.prompt import Head, loose_items
from tutorial.rules.values import shared_length


class Mismatch(NamedTuple):
    kind: str  # picks the wording of the finding
    change: Change
    certain: bool = True


class Comparison:
    """Against one `system` and `tools`. Blocks that follow the same edit share the work of finding it."""

    def __init__(self, head: Head) -> None:
        self.head = head
        self._heads: dict[Head, tuple[Mismatch | None, _DeferredChanges | None]] = {}
        self._last_edit: tuple[Link, Link, Mismatch] | None = None
        self._last_run: tuple[object, object, bool] = (None, None, True)

    def mismatch(self, head: Head, then: Link, now: Link) -> Mismatch | None:
        if head is self.head and then.digest == now.digest and then.notes is now.notes:
            return None
        if head not in self._heads:
            mismatch = _head_mismatch(head, self.head)
            self._heads[head] = mismatch, None if mismatch else _DeferredChanges(head, self.head)
        mismatch, deferred = self._heads[head]
        return (
            mismatch
            or _summary_mismatch(head, then, now)
            or self._history_mismatch(then, now)
            or (deferred.named_in(now) if deferred else None)
            or _url_mismatch(then, now)
            or _doubtful_mismatch(head, self.head, then, now)
        )

    def is_whole(self, produced: list[str], sent: list[str]) -> bool:
        """Whether blocks that came side by side are all there, in order."""
        if produced is not self._last_run[0] or sent is not self._last_run[1]:
            members = set(produced)
            kept = [each for each in dict.fromkeys(sent) if each in members]
            self._last_run = produced, sent, kept == list(dict.fromkeys(produced))
        return self._last_run[2]

    def _history_mismatch(self, then: Link, now: Link) -> Mismatch | None:
        if then.digest == now.digest:
            return None
        if self._last_edit:
            old, new, mismatch = self._last_edit
            if then.passes(old) and now.passes(new):
                self._last_edit = then, now, mismatch
                return mismatch
        mismatch = Mismatch("history", PendingChange(lambda: first_difference(_links(then), _links(now))))
        self._last_edit = then, now, mismatch
        return mismatch


def _links(end: Link) -> Items:
    links = end.since(0)
    return Items(
        [link.fingerprint.loose for link in links], lambda at: (links[at].block.path, links[at].fingerprint.raw)
    )


def _head_mismatch(old: Head, new: Head) -> Mismatch | None:
    if old.system_text != new.system_text:
        change = PendingChange(lambda: first_difference(loose_items(old.system), loose_items(new.system)))
        return Mismatch("system", change)
    if old.tool_set != new.tool_set:
        return Mismatch("tools", PendingChange(lambda: _tool_change(old, new)))
    return _pin_mismatch(old, new) if old.doubts and old.doubts != new.doubts else None


def _pin_mismatch(old: Head, new: Head) -> Mismatch | None:
    """Pinning an MCP server's tools may change nothing, but changing a pinned list does."""
    pinned = {block.name: block.raw for _, block in old.loaded if block.raw.get("tools") is not None}
    for _, block in new.loaded:
        is_pinned = block.name in pinned and block.raw.get("tools") is not None
        if is_pinned and old.doubts.get(block.name) != new.doubts.get(block.name):
            return Mismatch("tools", Change(block.path, pinned[block.name], block.raw))
    return None


def _tool_change(old: Head, new: Head) -> Change:
    gone = {block.name: block for fingerprint, block in old.loaded if fingerprint.loose not in new.tool_set}
    for fingerprint, block in new.loaded:
        if fingerprint.loose not in old.tool_set:
            was = gone.get(block.name)
            return Change(block.path, was and was.raw, block.raw)
    return Change("tools", old=next(iter(gone.values())).raw)


class _DeferredChanges:
    """Deferred tools that differ between two requests. One matters only after a message has named it."""

    def __init__(self, old: Head, new: Head) -> None:
        self._changes: dict[str, Mismatch] = {}
        self._found: dict[Link, Mismatch | None] = {}
        for name in old.deferred.keys() | new.deferred.keys():
            was, now = old.deferred.get(name), new.deferred.get(name)
            if not was or not now or was[0].loose != now[0].loose:
                change = Change(now[1].path if now else "tools", was and was[1].raw, now and now[1].raw)
                self._changes[name] = Mismatch("deferred", change)

    def named_in(self, chain: Link) -> Mismatch | None:
        if not self._changes or chain.notes.latest is None:
            return None
        found = None
        for link in chain.naming_tools():
            named = (self._changes[name] for name in link.fingerprint.references if name in self._changes)
            found = self._found[link] if link in self._found else next(named, None)
            if found or link in self._found:
                break
        self._found[chain.notes.latest] = found
        return found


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
    if then.digest != now.digest:
        return None  # an edit among the kept turns is the more telling cause
    for summary in since:
        if not summary.keeps_thinking or (summary.head and _head_mismatch(head, summary.head)):
            return Mismatch("compaction", Change(new[-1].path))
    return None


def _url_mismatch(then: Link, now: Link) -> Mismatch | None:
    if then.notes.urls == now.notes.urls:
        return None
    return Mismatch("url", PendingChange(lambda: first_difference(_urls(then), _urls(now))), certain=False)


def _urls(end: Link) -> Items:
    urls = [(link.block.path, url) for link in end.since(0) for url in link.fingerprint.urls]
    return Items([url for _, url in urls], urls.__getitem__)


def _doubtful_mismatch(old: Head, new: Head, then: Link, now: Link) -> Mismatch | None:
    if old.doubts != new.doubts:
        differing = (block for _, block in new.loaded if old.doubts.get(block.name) != new.doubts.get(block.name))
        return Mismatch("detail", Change(next((block.path for block in differing), "tools")), certain=False)
    if then.notes.doubts == now.notes.doubts:
        return None
    return Mismatch("detail", PendingChange(lambda: _first_doubt(then, now)), certain=False)


def _first_doubt(then: Link, now: Link) -> Change:
    """For a block that is no link, this names the link before it."""
    pairs = zip(then.since(0), now.since(0), strict=True)
    return Change(next((new.block.path for old, new in pairs if old.notes.doubts != new.notes.doubts), "messages"))
