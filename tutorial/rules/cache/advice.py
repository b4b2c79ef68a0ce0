"""Advice on breakpoints. It is given only where the log shows a long prefix that was sent, and then paid for again."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import NamedTuple

from tutorial.rules import facts
from tutorial.rules.cache.layout import Layout, Place, total_tokens
from tutorial.rules.cache.lifetimes import SECONDS
from tutorial.rules.cache.prompts import Likeness, Prompts, SentPrompt, text_of
from tutorial.rules.cache.store import CacheUse, Prefix, prefix_at, priced
from tutorial.rules.conversation import Position
from tutorial.rules.report import CacheReport, Finding, RequestReport
from tutorial.rules.request import Request
from tutorial.rules.tokens import LEAST, text_tokens

WORTH_TELLING = 1000  # tokens that one request pays for again
PROMPT_VARIES = "cache-prompt-varies"
_LIFETIME = timedelta(seconds=SECONDS["5m"])
_LEFT_BEHIND = "cache-breakpoint-left-behind"


class _Tail(NamedTuple):
    """A request that left much of its prompt uncached."""

    end: Prefix
    breakpoints: tuple[str, ...]
    uncached_tokens: int
    sent_at: datetime | None
    balance: float  # what a breakpoint at the end would have saved since the last advice; below 0 until it is read
    rule: str | None  # of the advice on its history


class _Opening(NamedTuple):
    """The latest request that began with some prefix and did not read it."""

    whole: int  # the key of all its prompt, which a retry has too
    sent_at: datetime | None
    is_paid_for: bool  # writing the prefix would have cost nothing more, or that has been counted


class _Sent(NamedTuple):
    request: Request
    model: facts.Model
    cache: CacheReport
    use: CacheUse
    at: datetime | None

    def tokens(self, prefix: Prefix) -> int:
        """In the report's own count, which may be a recorded one."""
        return round(prefix.tokens * self.cache.total_tokens / max(total_tokens(self.use.layout), 1))

    def can_cache(self, prefix: Prefix) -> bool:
        return prefix.tokens * LEAST >= self.model.min_cache_tokens

    def writes(self, prefix: Prefix) -> bool:
        return self.tokens(prefix) <= self.cache.total_tokens - self.cache.uncached_tokens

    def unshared(self, prefix: Prefix, last: Place) -> int:
        """The tokens of a prefix that lie beyond what it read, and beyond its breakpoints up to `last`."""
        marked = [self.tokens(entry) for entry in self.use.entries if entry.place <= last]
        return self.tokens(prefix) - max([self.cache.read_tokens, *marked])

    def saving_by_sharing(self, tokens: int, *, is_paid_for: bool) -> float:
        return self.saving(read=tokens) + (0 if is_paid_for else self.saving(written=tokens))

    def is_soon_after(self, earlier: datetime | None) -> bool:
        return self.at is None or earlier is None or abs(self.at - earlier) <= _LIFETIME

    def saving(self, *, read: int = 0, written: int = 0) -> float:
        """Had it written so many of its uncached tokens, and then read so many more of all that it did not."""
        cache = self.cache
        written = min(written, cache.uncached_tokens)
        other = cache._replace(
            written_tokens=cache.written_tokens + written,
            uncached_tokens=cache.uncached_tokens - written,
            lost_tokens=read,
        )
        other = priced(other, self.request)
        return (cache.cost or 0) - (other.append_cost or other.cost or 0)

    def advice(self, rule: str, path: str, tokens: int, saving: float, variant: str | None = None) -> Finding:
        percent = max(1, round(100 * saving / (self.cache.cost or 1)))
        params = {"tokens": tokens, "percent": percent, "variant": variant, "path": path}  # a thread may hold it
        return Finding(rule, "advice", path, params, extra_cost=round(saving, 8))


class CacheAdviser:
    """A saving is net of what the writes would have cost."""

    def __init__(self) -> None:
        self._tails: dict[Position | None, _Tail] = {}
        self._openings: dict[tuple[str, int], _Opening] = {}
        self._prompts = Prompts()

    def advise(
        self, report: RequestReport, request: Request, use: CacheUse, position: Position, answered: Position | None
    ) -> Finding | None:
        """Take in a request that was answered. `answered` is the one whose reply it continues."""
        cache, tail = report.cache, self._tails.get(answered)
        is_opening = answered is None or not position.entry.last_reply
        if not (tail or cache.uncached_tokens + cache.written_tokens * is_opening >= WORTH_TELLING):
            return None
        if report.verdict != "accepted" or not request.model:
            return None
        if report.recorded and report.recorded.cache_agrees is False:
            return None  # its breakpoints do not explain what the API did
        recording = position.entry.envelope.recording
        sent = _Sent(request, request.model, cache, use, recording.timestamp if recording else None)
        is_plain = report.cache_state in ("off", "cold", "kept")  # a loss has a finding of its own
        found, balance = None, sent.saving(written=cache.uncached_tokens)
        if is_plain and is_opening:
            by_blocks, by_text = self._on_opening(sent), self._on_prompt(sent)
            # Moving a marker is the smaller change, so splitting the prompt must gain more.
            found, shared = by_text if by_text[1] >= by_blocks[1] + WORTH_TELLING else by_blocks
            balance = sent.saving(read=shared, written=cache.uncached_tokens) - sent.saving(read=shared)
        elif is_plain and tail and (again := _paid_again(sent, tail)):
            balance = tail.balance + sent.saving(read=again, written=cache.uncached_tokens)
            if again >= WORTH_TELLING and balance > 0:
                found, balance = _on_history(sent, tail, again, balance), 0
        if cache.uncached_tokens >= WORTH_TELLING and (end := _end(request, use.layout)) and sent.can_cache(end):
            rule = found.rule if found else None
            self._tails[position] = _Tail(end, cache.breakpoints, cache.uncached_tokens, sent.at, balance, rule)
        return found

    def _on_opening(self, sent: _Sent) -> tuple[Finding | None, int]:
        """Advice if another conversation began alike and no breakpoint stands where they part, and its tokens."""
        cache, whole = sent.cache, sent.use.layout[2].key(-1)
        longest: tuple[Prefix, _Opening] | None = None
        for prefix in _shareable(sent.use.layout):
            if sent.tokens(prefix) <= cache.read_tokens or not sent.can_cache(prefix):
                continue
            key = sent.request.platform, prefix.key
            earlier = self._openings.get(key)
            is_shared = earlier is not None and earlier.whole != whole and sent.is_soon_after(earlier.sent_at)
            if earlier and is_shared:
                longest = prefix, earlier
            self._openings[key] = _Opening(whole, sent.at, is_shared or sent.writes(prefix))
        if longest is None:
            return None, 0
        prefix, earlier = longest
        again = sent.unshared(prefix, prefix.place)
        saving = sent.saving_by_sharing(again, is_paid_for=earlier.is_paid_for)
        if again < WORTH_TELLING or saving <= 0:
            return None, 0
        if cache.breakpoints:
            return sent.advice("cache-prefix-not-shared", prefix.path, again, saving), again
        return sent.advice("cache-not-in-use", prefix.path, again, saving, "shared"), again

    def _on_prompt(self, sent: _Sent) -> tuple[Finding | None, int]:
        """Advice if one stretch of `system` keeps changing between conversations, and the tokens around it."""
        cache, level, platform = sent.cache, sent.use.layout[1], sent.request.platform
        end = prefix_at(sent.use.layout, (1, len(level.steps.parts) - 1))
        if sent.tokens(end) - cache.read_tokens < WORTH_TELLING or not (text := text_of(level)):
            return None, 0
        like = self._prompts.latest_like(platform, level, text)
        like = like if like and sent.is_soon_after(like.earlier.sent_at) else None
        again = _common_tokens(sent, like, end) if like else 0
        has_varied = again >= WORTH_TELLING
        keeps_varying = has_varied and like is not None and like.earlier.has_varied  # once may be a new version
        self._prompts.note(platform, SentPrompt(level, text, sent.at, has_varied, sent.writes(end) or keeps_varying))
        if like is None or not keeps_varying:
            return None, 0
        saving = sent.saving_by_sharing(again, is_paid_for=like.earlier.is_paid_for)
        advice = sent.advice(PROMPT_VARIES, like.change.path, again, saving)._replace(change=like.change)
        return (advice, again) if saving > 0 else (None, 0)


def _common_tokens(sent: _Sent, like: Likeness, end: Prefix) -> int:
    """Those that a prompt shares with an earlier one, beyond any breakpoint that lies ahead of their difference."""
    common = round(sent.use.layout[1].size_before + text_tokens(like.common) * sent.model.token_rate)
    stable = end._replace(tokens=min(common, end.tokens))
    return sent.unshared(stable, (1, like.first - 1)) if sent.can_cache(stable) else 0


def _paid_again(sent: _Sent, tail: _Tail) -> int:
    """The tokens that it would have read, had the request before it ended in a breakpoint."""
    messages, index = sent.use.layout[2], tail.end.place[1]
    if index >= len(messages.steps.parts) - 1 or messages.key(index) != tail.end.key:
        return 0  # a retry, or the ending was replaced
    if not sent.is_soon_after(tail.sent_at) or bool(sent.cache.breakpoints) != bool(tail.breakpoints):
        return 0
    return max(0, min(tail.uncached_tokens, sent.tokens(tail.end) - sent.cache.read_tokens))


def _on_history(sent: _Sent, tail: _Tail, again: int, saving: float) -> Finding:
    if not sent.cache.breakpoints:
        return sent.advice("cache-not-in-use", "messages", again, saving)
    has_caught_up = bool(sent.use.entries) and sent.use.entries[-1].place >= tail.end.place
    # One that was left behind may jump ahead at a user's turn, and is still the same fault.
    if has_caught_up and tail.rule != _LEFT_BEHIND:
        return sent.advice("cache-breakpoint-late", tail.breakpoints[-1], again, saving)
    return sent.advice(_LEFT_BEHIND, (tail if has_caught_up else sent.cache).breakpoints[-1], again, saving)


def _end(request: Request, layout: Layout) -> Prefix | None:
    """The prompt up to the last block that can carry a marker."""
    parts, last = layout[2].steps.parts, request.last_cacheable
    index = next((index for index in range(len(parts) - 1, 0, -1) if parts[index][1] is last), None)
    return prefix_at(layout, (2, index)) if index else None


def _shareable(layout: Layout) -> Iterator[Prefix]:
    """Shortest first: all the tools, each block of `system`, and each block of the first message."""
    tools, system, messages = (level.steps.parts for level in layout)
    if len(tools) > 1:
        yield prefix_at(layout, (0, len(tools) - 1))
    for index in range(1, len(system)):
        yield prefix_at(layout, (1, index))
    for index in range(1, len(messages)):
        if messages[index][1].message != 0:
            return
        yield prefix_at(layout, (2, index))
