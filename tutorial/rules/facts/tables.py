"""Reads the TOML tables of facts, each at most once and only when asked."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple


class Source(NamedTuple):
    title: str
    url: str


@cache
def table(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))


def source(key: str) -> Source:
    """The source that a row cites, by its key in sources.toml or by its address."""
    if key.startswith("https://"):
        return Source(key.removeprefix("https://"), key)
    return Source(*table("sources")[key])
