"""Stand-ins for texts and numbers. They are numbered as they are met, so nothing can be worked out from them."""

import re
from collections import Counter
from collections.abc import Mapping
from string import ascii_uppercase

from tutorial.rules.tokens import PER_MARK, SHORT_TEXT, text_tokens

_NAME = re.compile(r"[a-zA-Z0-9_-]+")
_DOTTED_NAME = re.compile(r"[a-zA-Z0-9_.-]{2,}")  # as that of a parameter may be
_NOT_FOR_NAMES = "ΓΔΘΛΞΠΣΦΨΩБГДЖЗИЛПФЦЧШЩЭЮЯ"  # as many as there are capitals
_LONG_TEXT = 200  # characters
_EXACT_DIGITS = 15  # of a float


class StandIns:
    """Equal values get equal stand-ins and different values different ones, of the same length wherever it can be."""

    def __init__(self, phrases: Mapping[str, str]) -> None:
        """`phrases` holds, for some texts, fixed words that their stand-ins must have."""
        self._phrases = phrases
        self._texts: dict[str, str] = {}
        self._numbers: dict[int | str, int | float] = {}
        self._used: Counter[object] = Counter()

    def text(self, text: str) -> str:
        """Whitespace at the ends stays, because the cache sees it and the prefix check does not."""
        core = text.strip()
        if not core:
            return text
        if core not in self._texts:
            self._texts[core] = self._new_text(core)
        start = len(text) - len(text.lstrip())
        return text[:start] + self._texts[core] + text[start + len(core) :]

    def number(self, number: int | float) -> int | float:
        """1 and 1.0 stay two spellings of one number."""
        if isinstance(number, float) and number.is_integer() and abs(number) < 10**_EXACT_DIGITS:
            return float(self.number(int(number)))
        key = number if isinstance(number, int) else repr(number)
        if key not in self._numbers:
            self._numbers[key] = self._new_integer(len(str(key))) if isinstance(key, int) else self._new_float(len(key))
        return self._numbers[key]

    def _new_text(self, core: str) -> str:
        """A name stays a well-formed name, and anything else stays unfit for one."""
        is_name, length, phrase = bool(_NAME.fullmatch(core)), len(core), self._phrases.get(core)
        label = f"T{self._used['text'] + 1}" + (f" {phrase}" if phrase else "")
        dot = "." if not is_name and _DOTTED_NAME.fullmatch(core) else ""
        if length < len(label) + 2 and not phrase and (short := self._short(length - len(dot), is_name or bool(dot))):
            return short + dot
        # A long one ends in its number too, or unrelated prompts would seem to have most of their text in common.
        count = self._next("text") + 1
        ending = str(count) if length > _LONG_TEXT else "x"
        room = max(length - len(label), 2)
        breaks = "\n" * min(core.count("\n"), room - len(ending) - 1)  # in JSON, each takes two characters
        marks = round(text_tokens(core) / PER_MARK) - len(breaks) - sum(not each.isalpha() for each in label + ending)
        mark = "_" if is_name else dot or ("…" if length < SHORT_TEXT and not core.isascii() else " ")
        return f"{label}{_filler(room - len(breaks) - len(ending), marks, mark)}{breaks}{ending}"

    def _short(self, length: int, is_name: bool) -> str | None:
        """For a text with no room for a label, while there are letters enough."""
        letters = ascii_uppercase if is_name else _NOT_FOR_NAMES
        count, base = self._next((length, is_name)), len(letters)
        if count >= base**length:
            return None
        return "".join(letters[count // base**place % base] for place in reversed(range(length)))

    def _new_integer(self, digits: int) -> int:
        least: int = 10 ** (digits - 1)
        number = least + self._next(digits)
        return number if number < 10 * least else self._new_integer(digits + 1)

    def _new_float(self, length: int) -> float:
        whole = str(self._next("float"))
        return float(f"{whole}." + "5" * max(min(length, _EXACT_DIGITS) - len(whole) - 1, 1))

    def _next(self, kind: object) -> int:
        self._used[kind] += 1
        return self._used[kind] - 1


def _filler(length: int, words: int, mark: str) -> str:
    """Words of `x`, each after a mark. Their number gives a stand-in the token estimate of its text."""
    words = min(max(words, 1), length)
    width, wider = divmod(length, words)
    bare = "." if mark == " " else mark  # a run of spaces would count as one token
    return f"{mark}{'x' * width}" * wider + (f"{mark}{'x' * (width - 1)}" if width > 1 else bare) * (words - wider)
