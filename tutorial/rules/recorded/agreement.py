"""Predicted beside actual: for one request, and how often they agree in a whole log."""

from collections.abc import Iterable
from datetime import datetime
from typing import TYPE_CHECKING, NamedTuple

from tutorial.rules.recording import is_out_of_credit
from tutorial.rules.values import JsonObject

if TYPE_CHECKING:
    from tutorial.rules.report import CacheReport, CacheState, RequestReport, Verdict


class Recorded(NamedTuple):
    """What was predicted for a request that has a record. The request's own report follows the record."""

    verdict: "Verdict"
    cache_state: "CacheState"
    cache: "CacheReport"
    timestamp: datetime | None
    status: int | None
    error: str | None  # the API's words for a refusal, with credentials masked
    was_refused: bool
    verdict_agrees: bool | None = None  # None where there is no prediction, or no record, to compare
    cache_agrees: bool | None = None

    @property
    def differs(self) -> bool:
        return False in (self.verdict_agrees, self.cache_agrees)

    def to_dict(self) -> JsonObject:
        tokens = {name: getattr(self.cache, name) for name in ("read_tokens", "written_tokens", "uncached_tokens")}
        return {
            "timestamp": self.timestamp and self.timestamp.isoformat(),
            "status": self.status,
            "error": self.error,
            "predicted": {"verdict": self.verdict, "cache": {"state": self.cache_state} | tokens},
            "verdict_agrees": self.verdict_agrees,
            "cache_agrees": self.cache_agrees,
        }


class Tally(NamedTuple):
    agreed: int
    compared: int
    undecided: int  # recorded, but the prediction left it open

    @classmethod
    def of(cls, agreements: list[bool | None]) -> "Tally":
        undecided = agreements.count(None)
        return cls(agreements.count(True), len(agreements) - undecided, undecided)


class Agreement(NamedTuple):
    verdicts: Tally
    cache: Tally

    @classmethod
    def of(cls, reports: Iterable["RequestReport"]) -> "Agreement | None":
        """None if no answer was recorded."""
        recorded = [(report, report.recorded) for report in reports if report.recorded]
        judged = [each for report, each in recorded if report.has_recorded_verdict]
        verdicts = [each.verdict_agrees for each in judged if not is_out_of_credit(each.error)]
        caches = [each.cache_agrees for report, each in recorded if report.cache.is_recorded]
        return cls(Tally.of(verdicts), Tally.of(caches)) if verdicts or caches else None

    def to_dict(self) -> JsonObject:
        return {"verdicts": self.verdicts._asdict(), "cache": self.cache._asdict()}
