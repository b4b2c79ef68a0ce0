"""Masking must take linear time on text that keeps almost matching. Exits 1 when it does not.

Run: python -m benchmarks.masking
"""

import sys
from functools import partial

from benchmarks.checker import best_ms
from tutorial.rules.secrets import mask

SHORT, LONG = 4000, 40_000  # characters
TARGET = 25  # times as long; linear is 10, and quadratic 100
# Each is repeated to fill the text, so that a pattern starts to match again and again.
NAMES = ["token", "password", "_KEY", "_key", "Bearer ", "<token>", "token: ", "token='", "token=\\"]
KEYS = ["-----BEGIN PRIVATE KEY-----", "sk-ant-api03-a1", "sk-", "sk_test_a", "eyJ-", "eyJaaaaaaaa.", "abc123", "a1"]
ADDRESSES = ["://", "://a:", "/mcp/", "/1a", "&a", "@", "?"]
CHARACTERS = [":", "=", " ", '"', "'", "\\", "\n", "è", "</", "--"]


def growth(piece: str) -> tuple[float, float, str]:
    short, long = best_ms(*(partial(mask, piece * (length // len(piece))) for length in (SHORT, LONG)), runs=3)
    return long / short, long, piece


def main() -> int:
    ratio, ms, piece = max(map(growth, [*NAMES, *KEYS, *ADDRESSES, *CHARACTERS]))
    print(f"Ten times the text takes at most {ratio:.1f} times as long (target {TARGET}): {ms:.0f} ms for {piece!r}")
    return 0 if ratio <= TARGET else 1


if __name__ == "__main__":
    sys.exit(main())
