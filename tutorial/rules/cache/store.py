"""Read and write cache entries as the API does. They expire only where the log says how much time passed."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from tutorial.rules.cache.clearing import Clearing
from tutorial.rules.cache.departure import Departure, departures, first_change
from tutorial.rules.cache.layout import (
    RUN_TYPES,
    Layout,
    LayoutBuilder,
    Place,
    Steps,
    model_for_estimates,
    total_tokens,
    unestimated,
)
from tutorial.rules.cache.lifetimes import HOUR, SECONDS, Lifetimes
from tutorial.rules.history import Turn
from tutorial.rules.paths import prompt_order, section_of
from tutorial.rules.recording import Recording
from tutorial.rules.report import CacheReport, CacheState, Finding
from tutorial.rules.request import Request
from tutorial.rules.tokens import is_near
from tutorial.rules.values import dig

LOOKBACK = 20


class Prefix(NamedTuple):
    """The prompt up to and including one block."""

    place: Place
    key: int
    tokens: int
    path: str


class Lookup(NamedTuple):
    """What is noted for a request that has a record. Entries are named by their keys."""

    time: float | None
    lifetimes: dict[int, int]  # in seconds, of the entries that it writes or renews
    hit: int | None
    missed: int | None  # the entry that an edit or a pause keeps it from reading


class CacheUse(NamedTuple):
    """One request's dealings with the cache."""

    layout: Layout
    entries: list[Prefix]  # its breakpoints that are long enough to be cached
    summary: str | None  # its latest compaction summary
    clearings: list[Clearing]
    lookup: Lookup | None = None


class Earlier(NamedTuple):
    """What a request is compared with."""

    previous: CacheUse  # the request before it in its conversation
    answered: CacheUse | None  # the request that it follows or, if that was rejected, the last one that was not
    afresh: bool  # this one starts over, with nothing of their history
    aside: bool  # this one is a side request


class _Cleared(NamedTuple):
    path: str
    variant: str | None


class CacheResult(NamedTuple):
    report: CacheReport
    state: CacheState
    findings: list[Finding]
    cache_use: CacheUse


class CacheStore:
    def __init__(self) -> None:
        self._keys: set[int] = set()
        self._lifetimes = Lifetimes()

    def commit(self, cache_use: CacheUse) -> None:
        for entry in cache_use.entries:
            self._keys.add(entry.key)
        if cache_use.lookup:
            self._lifetimes.renew(cache_use.lookup.lifetimes, cache_use.lookup.time)
        elif self._lifetimes.uses:
            self._lifetimes.renew({entry.key: 0 for entry in cache_use.entries}, None)

    def recall(self, keys: Iterable[int]) -> None:
        """Take entries for written, though their requests were not replayed."""
        self._keys.update(keys)

    def look(
        self,
        request: Request,
        builder: LayoutBuilder,
        layout: Layout,
        earlier: Earlier | None,
        recording: Recording | None = None,
    ) -> CacheResult:
        """What the request reads and writes if the API accepts it, and what it loses of its `earlier` one."""
        model = model_for_estimates(request)
        marked = [(prefix_at(layout, place), ttl) for place, ttl in sorted(self._breakpoints(request, builder))]
        entries = [prefix for prefix, _ in marked if prefix.tokens >= model.min_cache_tokens]
        summaries = request.blocks_of("compaction")
        summary = summaries[-1].string("content") if summaries else None
        cache_use = CacheUse(layout, entries, summary, builder.clearings)

        now = recording.timestamp.timestamp() if recording and recording.timestamp else None
        hit = timeless = _best_hit(request, cache_use, self._keys.__contains__)
        if hit and now is not None and self._lifetimes.has_expired(hit.key, now):
            hit = _best_hit(request, cache_use, self._lifetimes.alive(self._keys, now))
        read = hit.tokens if hit else 0
        cached = entries[-1].tokens if entries else 0
        for_an_hour = read
        for prefix, ttl in marked:
            if ttl == "1h" and prefix in entries:
                for_an_hour = max(for_an_hour, prefix.tokens)
        found = departures(earlier.previous.layout, layout) if earlier else []
        total = total_tokens(layout)
        lost, findings = _loss(request, earlier, cache_use, timeless, total, found) if earlier else (0, [])
        compared = earlier and earlier.previous
        if lost and earlier and earlier.answered and earlier.answered is not compared:
            compared = earlier.answered  # whose entry is lost, whatever was sent in between
            found = departures(compared.layout, layout)
        cleared = compared and _newly_cleared(compared, cache_use, found)
        report = CacheReport(
            first_change=section_of(cleared.path) if cleared else first_change(found),
            read_tokens=read,
            written_tokens=cached - read,
            uncached_tokens=total - cached,
            breakpoints=tuple([prefix.path for prefix, _ in marked]),
            read_through=hit.path if hit else None,
            written_through=entries[-1].path if cached > read else None,
            written_1h_tokens=for_an_hour - read,
            lost_tokens=lost,
            unestimated=unestimated(layout),
        )
        state: CacheState = "lost" if lost else "kept" if hit else "cold" if entries else "off"
        if recording:
            wanted = earlier.answered.entries[-1] if lost and earlier and earlier.answered else timeless
            lifetimes = {prefix.key: SECONDS[ttl] for prefix, ttl in marked if prefix in entries}
            renewed = {hit.key: SECONDS["5m"]} if hit else {}
            lookup = Lookup(now, renewed | lifetimes, hit.key if hit else None, wanted.key if wanted else None)
            cache_use = cache_use._replace(lookup=lookup)
            report = self._timed(request, report, cache_use, lookup, timeless)
            if timeless and now is not None and report.expired_tokens:
                findings.append(self._lifetimes.expiry(timeless.key, now, timeless.path, report.expired_tokens))
                state = "lost" if lost else "expired"
        if request.model and marked:
            deciding, minimum = hit or marked[-1][0], model.min_cache_tokens
            params = {"tokens": deciding.tokens, "minimum": minimum, "model": model.name}
            is_partial = bool(report.unestimated and unestimated(layout, deciding.place))
            if is_near(deciding.tokens, minimum, is_partial=is_partial):
                state = state if state in ("lost", "expired") else "uncertain"
                variant = {"variant": "partial" if is_partial else None}
                findings.append(Finding("cache-prefix-near-minimum", "advice", deciding.path, params | variant))
            elif not entries and request.markers:
                findings.append(Finding("cache-prefix-too-short", "advice", deciding.path, params))
        return CacheResult(priced(report, request), state, findings, cache_use)

    def _timed(
        self, request: Request, report: CacheReport, cache_use: CacheUse, lookup: Lookup, timeless: Prefix | None
    ) -> CacheReport:
        """`timeless` is what the request would read if entries never expired."""
        if lookup.time is None:
            return report
        if lookup.missed is not None and self._lifetimes.has_expired(lookup.missed, lookup.time):
            report = report._replace(lost_tokens=0)  # an append would not have read it either
        expired = timeless.tokens - report.read_tokens if timeless else 0
        for_an_hour = self._lifetimes.alive(self._keys, lookup.time, HOUR)
        kept = _best_hit(request, cache_use, for_an_hour) if expired else None
        return report._replace(
            expired_tokens=expired, within_hour_tokens=kept.tokens - report.read_tokens if kept else 0
        )

    def _breakpoints(self, request: Request, builder: LayoutBuilder) -> Iterator[tuple[Place, str]]:
        # The API takes four. Past that the request is rejected, and looking at more would only take time.
        markers = {builder.locate(block): block.marker for block in request.markers[-LOOKBACK:]}
        if (automatic := request.get("cache_control")) is not None and (last := request.last_cacheable):
            markers.setdefault(builder.locate(last), automatic)
        summary = request.threshold_summary
        restart = summary and builder.locate(summary)
        for place, marker in markers.items():
            if place and not (restart and (2, 0) < place < restart):  # the API drops the messages before a summary
                yield place, "1h" if dig(marker, "ttl") == "1h" else "5m"


def _best_hit(request: Request, cache_use: CacheUse, is_cached: Callable[[int], bool]) -> Prefix | None:
    layout = cache_use.layout
    for entry in reversed(cache_use.entries):
        for place in _within_reach(layout, entry.place, joins_runs=request.platform == "claude-api"):
            if is_cached(layout[place[0]].key(place[1])):
                return prefix_at(layout, place)
    return None


def _loss(
    request: Request, before: Earlier, cache_use: CacheUse, hit: Prefix | None, total: int, found: list[Departure]
) -> tuple[int, list[Finding]]:
    """What the earlier request had cached and this one does not read, and why."""
    earlier = before.answered
    if not earlier or not earlier.entries or (hit and hit.key == earlier.entries[-1].key):
        return 0, []
    wanted = earlier.entries[-1]
    number, index = wanted.place
    level, old = cache_use.layout[number], earlier.layout[number]
    if end := _before_new_turn(request, level.steps, old.steps, wanted.place, hit):  # what follows was never cached
        total = prefix_at(cache_use.layout, end).tokens
    lost = min(wanted.tokens, total) - (hit.tokens if hit else 0)
    if lost <= 0:
        return 0, []
    if level.root == old.root and old.steps.digests[index] in level.steps.digests:
        beyond = [entry for entry in cache_use.entries if entry.tokens >= wanted.tokens]
        rule = "cache-out-of-reach" if beyond else "cache-breakpoint-removed"
        params = {"tokens": lost, "entry": wanted.path}
        return lost, [Finding(rule, "cache-lost", beyond[0].path if beyond else wanted.path, params)]
    found = found if earlier is before.previous else departures(earlier.layout, cache_use.layout)
    if cleared := _newly_cleared(earlier, cache_use, found):
        finding = Finding(
            "cache-content-cleared", "cache-lost", cleared.path, {"tokens": lost, "variant": cleared.variant}
        )
        return (0, []) if before.aside or not cache_use.entries else (lost, [finding])
    if not found:
        return 0, []  # rewound
    if hit and hit.place >= found[0].place and (before.afresh or not _pays_again(earlier, cache_use, hit)):
        return 0, []  # back on a branch that is cached too
    cause = found[0]
    if cause.rule == "cache-history-changed" and cache_use.summary not in (None, earlier.summary):
        return 0, []  # replacing the history is what compaction is for
    if cause.rule == "cache-history-changed" and before.afresh:
        return 0, []  # a new start, such as a subagent's, edits nothing
    if before.aside or not cache_use.entries or _lies_after_last_reply(request, cause.change.path):
        return 0, []  # a side request or another branch, which costs its conversation nothing
    details = {"tokens": lost, "variant": cause.variant}
    return lost, [Finding(cause.rule, "cache-lost", cause.change.path, details, cause.change)]


def _before_new_turn(request: Request, steps: Steps, old: Steps, cached: Place, hit: Prefix | None) -> Place | None:
    """Where the last block that the earlier request cached now stands, if that is clear."""
    number, index = cached
    if steps.digests[index : index + 1] == [old.digests[index]]:
        return cached
    reply = _last_reply(request)
    if number < 2 or reply is None or not reply.blocks:
        return None
    # The history was edited. The block may have twins, so it must stand straight before a reply that is new.
    end = next((at for at in reversed(range(len(steps.parts))) if 0 <= steps.parts[at][1].message < reply.start), 0)
    is_found = end and steps.sent[end] == old.sent[index] and steps.sent[end + 1] not in old.sent
    is_past_the_hit = hit is None or hit.place < (number, end)  # or else that reply is the edit
    return (number, end) if is_found and is_past_the_hit else None


def _pays_again(earlier: CacheUse, cache_use: CacheUse, hit: Prefix) -> bool:
    """Whether a block that the earlier request had cached now lies beyond the hit.

    Past a hit in the messages only replies count, since two branches may well hold the same question or reminder.
    """
    last, end = earlier.entries[-1].place
    cached = set(earlier.layout[last].steps.sent[1 : end + 1])
    cached.update(*(level.steps.sent[1:] for level in earlier.layout[:last]))
    number, index = hit.place
    unread = [cache_use.layout[number].steps.parts[index + 1 :]]
    unread += [level.steps.parts[1:] for level in cache_use.layout[number + 1 :]]
    return any(each.exact in cached and (number < 2 or each.role == "assistant") for each, _ in chain(*unread))


def _newly_cleared(earlier: CacheUse, cache_use: CacheUse, found: list[Departure]) -> _Cleared | None:
    """The first block of their shared prefix that the API clears in this request and did not in the earlier one."""
    if not cache_use.clearings:
        return None
    end = found[0].place if found else (2, len(earlier.layout[2].steps.parts))
    known = {block.path for clearing in earlier.clearings for block in clearing.blocks}
    edits = {block: each.edit for each in cache_use.clearings for block in each.blocks if block.path not in known}
    for _, block in cache_use.layout[2].steps.parts[: end[1]] if edits and end[0] == 2 else ():
        if block in edits:
            return _Cleared(block.path, None if edits[block] else "stripped")
    return None


def _last_reply(request: Request) -> Turn | None:
    return next((turn for turn in reversed(request.turns) if turn.role == "assistant"), None)


def _lies_after_last_reply(request: Request, path: str) -> bool:
    reply = _last_reply(request)
    return reply is not None and prompt_order(path) >= reply.end


def prefix_at(layout: Layout, place: Place) -> Prefix:
    level, index = layout[place[0]], place[1]
    tokens = round(level.size_before + level.steps.sizes[index])
    return Prefix(place, level.key(index), tokens, level.steps.parts[index][1].path)


def _within_reach(layout: Layout, start: Place, *, joins_runs: bool) -> Iterator[Place]:
    """The blocks at which a breakpoint looks for an entry, nearest first.

    With `joins_runs`, a run of calls or of results takes one position.
    """
    positions = 0
    for number in range(start[0], -1, -1):
        parts, digests = layout[number].steps.parts, layout[number].steps.digests
        for index in range(start[1] if number == start[0] else len(parts) - 1, 0, -1):
            if digests[index] == digests[index - 1]:  # the model does not read this block
                continue
            yield number, index
            block = parts[index][1]
            is_joined = joins_runs and block.type in RUN_TYPES and block.type == parts[index - 1][1].type
            positions += block.index >= 0 and not is_joined
            if positions == LOOKBACK:
                return


def priced(report: CacheReport, request: Request) -> CacheReport:
    """A model that we do not know has no price."""
    if not (model := request.model):
        return report
    prices, factor = model.prices_for(report.total_tokens), model.fast_price_factor if request.is_fast else 1

    def cost(moved: int, for_an_hour: int = report.written_1h_tokens) -> float:
        """With the first `moved` tokens that were not read being read after all."""
        dollars = (report.read_tokens + moved) * prices.read
        for tokens, price in (
            (for_an_hour, prices.write_1h),
            (report.written_tokens - for_an_hour, prices.write_5m),
            (report.uncached_tokens, prices.input),
        ):
            if tokens > moved:
                dollars += (tokens - moved) * price
                moved = 0
            else:
                moved -= tokens
        return round(dollars * factor / 1e6, 8)

    return report._replace(
        cost=cost(0),
        append_cost=cost(report.lost_tokens) if report.lost_tokens else None,
        hour_cost=None if report.within_hour_tokens is None else cost(report.within_hour_tokens, report.written_tokens),
    )
