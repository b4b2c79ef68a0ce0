"""What a check returns. A finding holds a rule id and parameters; its words are looked up only when asked for."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Literal, NamedTuple

from tutorial.rules.causes import Cause, causes_of
from tutorial.rules.change import Change as Change
from tutorial.rules.recorded.agreement import Agreement, Recorded
from tutorial.rules.recording import Usage
from tutorial.rules.tokens import UNESTIMATED, Unestimated
from tutorial.rules.values import JsonObject

if TYPE_CHECKING:
    from tutorial.rules.catalogue import Rule

Verdict = Literal["accepted", "rejected", "uncertain"]
Outcome = Literal["rejected", "uncertain", "thinking-lost", "cache-lost", "advice"]
BlockState = Literal["valid", "invalid", "unreadable", "unknown"]
CacheState = Literal["off", "cold", "kept", "lost", "expired", "uncertain"]
# The features that a remedy may rely on, and that some models, platforms or kinds of request lack.
Advised = Literal[
    "system-messages",
    "tool-changes",
    "effort-messages",
    "inline-tools",
    "file-sources",
    "context-editing",
    "output-format",
    "other-endpoint",
]

OUTCOMES: tuple[Outcome, ...] = ("rejected", "uncertain", "thinking-lost", "cache-lost", "advice")  # worst first
MOST_LISTED = 100  # findings of one request in the JSON
_BLOCK_STATES: tuple[BlockState, ...] = ("invalid", "unreadable", "unknown", "valid")


class Finding(NamedTuple):
    rule: str
    outcome: Outcome
    path: str
    params: Mapping[str, object] = {}
    change: Change | None = None
    lacking: frozenset[Advised] = frozenset()  # where the request goes
    extra_cost: float = 0  # estimated dollars that following this advice, or avoiding a recorded miss, would save

    @property
    def _entry(self) -> "Rule":
        from tutorial.rules.catalogue import rule

        return rule(self.rule)

    @property
    def shown_path(self) -> str:
        """A path holds the user's own field names, and so may hold a credential."""
        from tutorial.rules.secrets import mask

        return mask(self.path)

    @property
    def _words(self) -> dict[str, object]:
        from tutorial.rules.secrets import mask

        params = {name: mask(value) if isinstance(value, str) else value for name, value in self.params.items()}
        return {"path": self.shown_path} | params

    @property
    def lesson(self) -> str | None:
        return self._entry.lesson

    @property
    def error_code(self) -> str | None:
        return self._entry.code(self.params)

    @property
    def api_error(self) -> str | None:
        error = self._entry.error(self._words) if self.outcome in ("rejected", "uncertain") else None
        return error and f"{error}{self.params.get('ending', '')}"

    def problem(self, lang: str = "en") -> str:
        """What is wrong. A `sequel` parameter names a second wording, which says what the API then does."""
        words = self._words
        wordings = [words, words | {"variant": words["sequel"]}] if "sequel" in words else [words]
        return " ".join(self._entry.problem(lang, each) for each in wordings)

    def remedy(self, lang: str = "en") -> str:
        """A `way_out` parameter names a wording whose remedy replaces the variant's own."""
        words = self._words
        return self._entry.remedy(lang, words | {"variant": words.get("way_out") or words.get("variant")}, self.lacking)

    def masking_note(self, lang: str = "en") -> str:
        """Why its excerpts show dots, if they do."""
        from tutorial.rules.catalogue import WORDS
        from tutorial.rules.secrets import MASK

        is_masked = self.change and MASK in self.change.before + self.change.after
        return WORDS.say("masked", lang, mask=MASK) if is_masked else ""

    def to_dict(self, lang: str = "en") -> JsonObject:
        return {
            "rule": self.rule,
            "outcome": self.outcome,
            "path": self.shown_path,
            "message": self.problem(lang),
            "remedy": self.remedy(lang),
            "api_error": self.api_error,
            "error_code": self.error_code,
            "lesson": self.lesson,
            "change": self.change and self.change.to_dict(),
        }


class CacheReport(NamedTuple):
    """Token counts are estimates unless `is_recorded`, and dollars follow from them. Costs cover the input only."""

    first_change: str | None = None
    read_tokens: int = 0
    written_tokens: int = 0
    uncached_tokens: int = 0
    breakpoints: tuple[str, ...] = ()
    read_through: str | None = None
    written_through: str | None = None
    cost: float | None = None
    append_cost: float | None = None  # had the edit been an append; None when nothing was lost
    written_1h_tokens: int = 0  # the part of `written_tokens` that is kept for an hour
    lost_tokens: int = 0  # what an append would have read and this request does not
    unestimated: tuple[Unestimated, ...] = ()  # the kinds of part that may take far more than they are counted at
    is_recorded: bool = False  # the tokens read, written and uncached are the API's own counts
    expired_tokens: int = 0  # what it would have read but for the time that has passed
    within_hour_tokens: int | None = None  # the part of those that a one-hour lifetime keeps; None without a time
    hour_cost: float | None = None  # had every entry been written for an hour

    @property
    def total_tokens(self) -> int:
        return self.read_tokens + self.written_tokens + self.uncached_tokens


class ThinkingBlock(NamedTuple):
    path: str
    state: BlockState
    cause: Change | None = None  # an edit to `system` is only named here, and the finding quotes it


class RequestReport(NamedTuple):
    verdict: Verdict
    findings: list[Finding]  # worst first
    cache: CacheReport
    cache_state: CacheState
    thinking: list[ThinkingBlock]
    conversation: str = ""  # its id, or a number after `#`
    is_detour: bool = False  # a side request, which the next one is not compared with
    ignored: tuple[Finding, ...] = ()  # left out of `findings`, and of a predicted `verdict`, at the caller's wish
    recorded: Recorded | None = None

    @property
    def went_unjudged(self) -> bool:
        """The API failed it for a reason of its own, such as a rate limit, so the verdict is only predicted."""
        recorded = self.recorded
        return bool(recorded and (recorded.status or 0) >= 300 and not recorded.was_refused)

    @property
    def has_recorded_verdict(self) -> bool:
        return bool(self.recorded and self.recorded.status) and not self.went_unjudged

    @property
    def was_answered(self) -> bool:
        """Otherwise it cost nothing, wrote no cache and produced no reply, whatever is ignored."""
        if self.ignored and verdict_of(self.ignored) == "rejected":
            return False
        return self.verdict != "rejected" and not (self.recorded and self.went_unjudged)

    @property
    def shown_conversation(self) -> str:
        from tutorial.rules.secrets import mask_id

        return mask_id(self.conversation)

    @property
    def thinking_state(self) -> BlockState | Literal["none"]:
        states = {block.state for block in self.thinking}
        return next((state for state in _BLOCK_STATES if state in states), "none")

    @property
    def listed_findings(self) -> list[Finding]:
        """At most `MOST_LISTED`, in their order. The rules take turns, so that a frequent one hides no other."""
        if len(self.findings) <= MOST_LISTED:
            return self.findings
        seen: Counter[str] = Counter()
        turns = []
        for place, finding in enumerate(self.findings):
            seen[finding.rule] += 1
            if seen[finding.rule] <= MOST_LISTED:
                turns.append((seen[finding.rule], place))
        return [self.findings[place] for place in sorted(place for _, place in sorted(turns)[:MOST_LISTED])]

    def to_dict(self, lang: str = "en") -> JsonObject:
        listed = self.listed_findings
        lists = {"breakpoints": list(self.cache.breakpoints), "unestimated": list(self.cache.unestimated)}
        return {
            "verdict": self.verdict,
            "conversation": self.shown_conversation,
            "findings": [finding.to_dict(lang) for finding in listed],
            "unlisted_findings": len(self.findings) - len(listed),
            "ignored_findings": len(self.ignored),
            "cache": self.cache._asdict() | lists | {"state": self.cache_state},
            "thinking": [{"path": block.path, "state": block.state} for block in self.thinking],
            "recorded": self.recorded and self.recorded.to_dict(),
        }


class Totals(NamedTuple):
    """A cost is None if any of the requests has no price."""

    read_tokens: int
    written_tokens: int
    uncached_tokens: int
    cost: float | None
    append_cost: float | None  # had every edit been an append
    unestimated: tuple[Unestimated, ...]
    basis: Literal["estimated", "recorded", "mixed"] = "estimated"
    hour_cost: float | None = None  # with the one-hour lifetime throughout; None unless some entry expired

    @classmethod
    def of(cls, caches: list[CacheReport]) -> "Totals":
        costs = [cache.cost for cache in caches if cache.cost is not None]
        appended = [cache.append_cost or cache.cost or 0 for cache in caches]
        is_priced = len(costs) == len(caches)
        recorded = sum(cache.is_recorded for cache in caches)
        has_expiry = is_priced and any(cache.expired_tokens for cache in caches)
        return cls(
            sum(cache.read_tokens for cache in caches),
            sum(cache.written_tokens for cache in caches),
            sum(cache.uncached_tokens for cache in caches),
            sum(costs) if is_priced else None,
            sum(appended) if is_priced else None,
            tuple(name for name in UNESTIMATED if any(name in cache.unestimated for cache in caches)),
            "estimated" if not recorded else "recorded" if recorded == len(caches) else "mixed",
            sum(cache.hour_cost or cache.cost or 0 for cache in caches) if has_expiry else None,
        )


class Report(NamedTuple):
    requests: list[RequestReport]

    @property
    def causes(self) -> list[Cause]:
        return causes_of(self.requests)

    @property
    def totals(self) -> Totals:
        return Totals.of([request.cache for request in self.requests if request.was_answered])

    @property
    def agreement(self) -> Agreement | None:
        return Agreement.of(self.requests)

    def previous(self, index: int) -> int | None:
        """The index of the request before this one in the same conversation, side requests aside."""
        name, earlier = self.requests[index].conversation, reversed(list(enumerate(self.requests[:index])))
        return next((place for place, each in earlier if each.conversation == name and not each.is_detour), None)

    def to_dict(self, lang: str = "en") -> JsonObject:
        requests = [request.to_dict(lang) for request in self.requests]
        agreement = self.agreement
        return {
            "requests": requests,
            "causes": [cause.to_dict(lang) for cause in self.causes],
            "agreement": agreement and agreement.to_dict(),
        }


def state_shown_by(counts: CacheReport | Usage) -> CacheState:
    """As far as token counts alone tell."""
    return "kept" if counts.read_tokens else "cold" if counts.written_tokens else "off"


def verdict_of(findings: Iterable[Finding]) -> Verdict:
    outcomes = {finding.outcome for finding in findings}
    if "rejected" in outcomes:
        return "rejected"
    return "uncertain" if "uncertain" in outcomes else "accepted"
