"""When each cache entry was last written or read, where the log has times, and so whether it is still there."""

from collections.abc import Callable, Container, Mapping
from typing import NamedTuple

from tutorial.rules.report import Finding

SECONDS = {"5m": 300, "1h": 3600}
HOUR = SECONDS["1h"]


class Use(NamedTuple):
    time: float
    lifetime: int


class Lifetimes:
    """An entry without a known last use is taken to be alive."""

    def __init__(self) -> None:
        self.uses: dict[int, Use] = {}

    def renew(self, lifetimes: Mapping[int, int], now: float | None) -> None:
        """Writing or reading an entry starts its lifetime again."""
        for key, lifetime in lifetimes.items():
            last = self.uses.pop(key, None)
            if now is not None and last and now - last.time <= last.lifetime:
                self.uses[key] = Use(max(now, last.time), max(lifetime, last.lifetime))
            elif now is not None:
                self.uses[key] = Use(now, lifetime)

    def has_expired(self, key: int, now: float, at_least: int = 0) -> bool:
        last = self.uses.get(key)
        return last is not None and now - last.time > max(last.lifetime, at_least)

    def alive(self, keys: Container[int], now: float, at_least: int = 0) -> Callable[[int], bool]:
        """Tells the keys that could be read now, had every entry lived for `at_least` seconds."""
        return lambda key: key in keys and not self.has_expired(key, now, at_least)

    def expiry(self, key: int, now: float, path: str, tokens: int) -> Finding:
        last = self.uses[key]
        idle = round(now - last.time)
        variant = None if idle <= HOUR else "hour" if last.lifetime == HOUR else "over-an-hour"
        parts = {"h": idle // HOUR, "min": idle % HOUR // 60, "s": idle % 60}
        spelled = " ".join(f"{count} {unit}" for unit, count in parts.items() if count)
        return Finding("cache-expired", "cache-lost", path, {"tokens": tokens, "idle": spelled, "variant": variant})
