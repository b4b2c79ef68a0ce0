"""Reads the TOML tables of facts, each at most once and only when asked."""

from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import rtoml

from tutorial.rules.facts.decoding import FactsError


class Source(NamedTuple):
    title: str
    url: str


def read_toml(file: Path) -> dict[str, Any]:
    try:
        return rtoml.load(file)
    except rtoml.TomlParsingError as error:
        raise FactsError(f"{file.name}: {error}") from error


@cache
def table(name: str) -> dict[str, Any]:
    return read_toml(Path(__file__).with_name(f"{name}.toml"))


def source(key: str) -> Source:
    """The source that a row cites, by its key in sources.toml or by its address."""
    if key.startswith("https://"):
        return Source(key.removeprefix("https://"), key)
    if key not in table("sources"):
        raise FactsError(f"The source {key!r} is neither a key of sources.toml nor an https address.")
    return Source(*table("sources")[key])
