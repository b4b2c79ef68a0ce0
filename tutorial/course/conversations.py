"""A conversation in the reader's language. A script is written once, and its texts are exchanged on show."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

_SAID_UNDER = frozenset({"system", "content", "text", "thinking", "query", "description"})  # the fields that hold prose


@dataclass(frozen=True, eq=False)
class Phrasebook:
    """A shared text is looked up whole, and so is each passage beside it."""

    shared: tuple[str, ...] = ()
    phrases: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # by language, then by the script's text
    fragments: tuple[str, ...] = ()  # looked up wherever they stand, like shared texts, but never abridged

    def text(self, text: str, lang: str) -> str:
        return str(self.translated({"text": text}, lang)["text"])

    def translated(self, value: Any, lang: str) -> Any:
        known = self.phrases.get(lang)
        return self._reworded(value, lambda passage: known.get(passage, passage)) if known else value

    def passages(self, value: Any) -> list[str]:
        found: list[str] = []

        def note(passage: str) -> str:
            found.append(passage)
            return passage

        self._reworded(value, note)
        return found

    def _reworded(self, value: Any, reword: Callable[[str], str], key: str = "") -> Any:
        if isinstance(value, dict):
            return {name: self._reworded(inner, reword, name) for name, inner in value.items()}
        if isinstance(value, list | tuple):
            return [self._reworded(inner, reword) for inner in value]
        return "".join(self._pieces(value, reword)) if isinstance(value, str) and key in _SAID_UNDER else value

    def _pieces(self, text: str, reword: Callable[[str], str]) -> Iterator[str]:
        inside = "|".join(re.escape(each) for each in (*self.shared, *self.fragments) if each in text)
        for piece in re.split(f"({inside})", text) if inside else [text]:
            yield piece.replace(passage, reword(passage), 1) if (passage := piece.strip()) else piece
