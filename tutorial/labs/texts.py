"""What scenarios are made of, in one language."""

from functools import cache
from pathlib import Path

import rtoml

from tutorial.rules.values import JsonObject
from tutorial.words import known_language


@cache
def texts(lang: str) -> JsonObject:
    tables = rtoml.load(Path(__file__).with_name("texts.toml"))
    return tables[known_language(lang)]  # type: ignore[no-any-return]
