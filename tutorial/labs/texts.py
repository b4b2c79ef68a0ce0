"""What scenarios are made of, in one language."""

import tomllib
from functools import cache
from pathlib import Path

from tutorial.rules.values import JsonObject
from tutorial.words import known_language


@cache
def texts(lang: str) -> JsonObject:
    tables = tomllib.loads(Path(__file__).with_name("texts.toml").read_text(encoding="utf-8"))
    return tables[known_language(lang)]  # type: ignore[no-any-return]
