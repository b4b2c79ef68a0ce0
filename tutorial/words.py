"""The languages, and the words of the packages that run without Django. Each keeps its own in a `words.toml`."""

from functools import cached_property
from pathlib import Path

import rtoml

LANGUAGE_NAMES = {"en": "English", "it": "Italiano"}
LANGUAGES = tuple(LANGUAGE_NAMES)


class Words:
    """The file holds `KEY.en` and `KEY.it`. Text in braces is filled in, so a literal brace is doubled."""

    def __init__(self, beside: str) -> None:
        self._file = Path(beside).with_name("words.toml")

    @cached_property
    def entries(self) -> dict[str, dict[str, str]]:
        return rtoml.load(self._file)

    def say(self, key: str, lang: str, /, **values: object) -> str:
        return self.entries[key][lang].format_map(values)


def known_language(code: object) -> str:
    return next((each for each in LANGUAGES if each == code), LANGUAGES[0])
