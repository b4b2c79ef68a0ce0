"""Which scenarios a builder meets, and which goals follow from them."""

from dataclasses import dataclass, field

from tutorial.labs.events import METHODS
from tutorial.rules.values import JsonObject

SYNTAXES = {"python": "Python", "typescript": "TypeScript"}
SUFFIXES = {"python": "py", "typescript": "ts"}

# Beside the keys of METHODS: replies with `redacted_thinking`, and a caller's key that a gateway must keep to itself.
FEATURES = (*METHODS, "redacted_thinking", "caller_key")
GATEWAY_FEATURES = ("tool_result", "notice", "remind_once", "tool_added", "tool_removed", "redacted_thinking")

# Each goal with the features that call for it. Causes come before their effects: the first unmet goal is explained.
_GOALS = {
    "runs": (),
    "start": (),
    "forwarded": (),
    "key": ("caller_key",),
    "summary": ("summary",),
    "replies": (),
    "accepted": (),
    "user": (),
    "results": ("tool_result",),
    "notices": ("notice", "released"),
    "date": ("date_changed",),
    "reminders": ("remind_once",),
    "pages": ("page_fetched",),
    "tools": ("tool_added", "tool_removed"),
    "cache": (),
}


@dataclass(frozen=True, kw_only=True)
class Suite:
    features: frozenset[str]
    gateway: bool = False
    start: JsonObject = field(default_factory=dict)  # fields that replace those of the usual one
    runs: int = 30
    longest: int = 12  # requests in the longest scenario
    rounds: int = 6  # the first, and those that shorten a failure
    betas: tuple[str, ...] | None = ()  # sent beside a request's own; None if the client may add any
    ignore: frozenset[str] = frozenset()  # ids of rules

    def __post_init__(self) -> None:
        known = (*GATEWAY_FEATURES, "caller_key") if self.gateway else FEATURES[:-1]
        if unknown := sorted(self.features.difference(known)):
            raise ValueError(f"there is no event `{unknown[0]}` here; the events are: {', '.join(known)}")
        if self.runs < 1:
            raise ValueError("`runs` must be 1 or more")
        if "messages" in self.start:
            raise ValueError("`start` must be a request body without `messages`")

    @property
    def entry(self) -> str:
        """The name that the code under test defines."""
        return "forward" if self.gateway else "Builder"

    @property
    def goals(self) -> tuple[str, ...]:
        wanted = (goal for goal, features in _GOALS.items() if not features or self.features.intersection(features))
        return tuple(goal for goal in wanted if goal != ("start" if self.gateway else "forwarded"))
