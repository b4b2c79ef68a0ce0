"""The words of a Python or JavaScript literal. The two agree closely enough to share one reader."""

import re
import unicodedata
from contextlib import suppress

from tutorial.formats.errors import CODE_LIMIT, ParseError

TRIPLE_QUOTED = "|".join(rf"{q * 3}[^{q}\\]*(?:(?:\\.|{q}(?!{q * 2}))[^{q}\\]*)*{q * 3}" for q in "\"'")
QUOTED = "|".join(rf"{q}(?!{q * 2})[^{q}\\\n]*(?:\\.[^{q}\\\n]*)*{q}" for q in "\"'")
TEMPLATE = r"`(?!``)[^`\\]*(?:\\.[^`\\]*)*`"
COMMENT = r"(?:\#|//)[^\n]*|/\*(?:.*?\*/|.*)"
_ELLIPSIS_COMMENT = r"(?:\#|//|/\*)[ \t]*(?:\.\.\.|…)(?!\w)"

_TOKEN = re.compile(
    rf"""(?:[\s\ufeff\u200b]+|\\\n|(?!{_ELLIPSIS_COMMENT})(?:{COMMENT}))*(?:
        (?P<string>[rRfFuUbB]{{0,2}}(?:{TRIPLE_QUOTED}|{QUOTED})|{TEMPLATE})
      | (?P<number>[-+]?(?:0[xX][\da-fA-F]+|(?:\d[\d_]*(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?))
      | (?P<end>\Z|```)
      | (?P<unclosed>[rRfFuUbB]{{0,2}}["'`])
      | (?P<name>(?:[^\W\d]|\$)[\w$]*(?:\.[\w$]+)*)
      | (?P<spread>\.\.\.(?=[^\W\d]|[\[{{(])|\*\*?)
      | (?P<elided>{_ELLIPSIS_COMMENT}|\.\.\.|…|\[(?:Object|Array|Circular[^\]\n]{{0,9}})\])
      | (?P<mark>.)
    )""",
    re.VERBOSE | re.DOTALL,
)
_ESCAPE = re.compile(
    r"\\(?:u\{([\da-fA-F]{1,6})\}|u([\da-fA-F]{4})|U([\da-fA-F]{8})|x([\da-fA-F]{2})|([0-7]{1,3})|N\{([\w -]+)\}|(.))",
    re.DOTALL,
)
_SHORT_ESCAPES = dict(zip("abfnrtv\\'\"`$/", "\a\b\f\n\r\t\v\\'\"`$/", strict=True)) | {"\n": ""}
_LAST_LINE = re.compile(r"[^\n]*\s*(?:\Z|```)")


class Tokens:
    """A cursor with one token of lookahead: its `kind`, its `word` and where it starts."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.kind = self.word = ""
        self.start = self.end = self.previous_end = self._origin = self._checkpoint = 0

    def seek(self, offset: int) -> None:
        self.end = self._origin = offset
        self._checkpoint = offset + CODE_LIMIT // 100
        self.advance()

    def advance(self) -> str:
        """Step over the current token and return it."""
        word, self.previous_end = self.word, self.end
        if self.end > self._checkpoint:
            self._enforce_limit()
        found = _TOKEN.match(self.text, self.end)
        assert found  # the pattern ends in a catch-all
        self.kind = found.lastgroup or ""
        self.word = found[self.kind]
        self.start, self.end = found.span(self.kind)
        return word

    def _enforce_limit(self) -> None:
        """A long value whose line alone passes the limit is refused without reading up to it."""
        self._checkpoint = limit = self._origin + CODE_LIMIT
        if len(self.text) > limit and self.text.find("\n", self.end, limit + 1) < 0:
            raise ParseError("code-too-large", self._origin)

    def take(self, word: str) -> bool:
        return self.word == word and bool(self.advance())

    def on_new_line(self) -> bool:
        return "\n" in self.text[self.previous_end : self.start].replace("\\\n", "")

    def unexpected(self) -> ParseError:
        if self.kind == "elided":
            return ParseError("elided", self.start)
        if self.kind == "end":
            return ParseError("cut-off", self.previous_end)
        if self.kind == "unclosed" and (
            self.word == "`" or self.text.startswith(self.word[-1] * 2, self.end) or self._is_on_last_line()
        ):
            return ParseError("cut-off", self.start)
        return ParseError("syntax" if self.text[self.end : self.end + 9].strip() else "cut-off", self.start)

    def _is_on_last_line(self) -> bool:
        line_end = self.text.find("\n", self.end)
        return line_end < 0 or bool(_LAST_LINE.match(self.text, line_end))


def unescape(text: str) -> str:
    if "\\" not in text:
        return text
    # JavaScript spells a character beyond U+FFFF as two escapes; the round trip joins them.
    return _ESCAPE.sub(_character, text).encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")


def _character(escape: re.Match[str]) -> str:
    if letter := escape[7]:
        return _SHORT_ESCAPES.get(letter, escape[0])
    *codes, octal, name, _ = escape.groups()
    with suppress(KeyError, ValueError, OverflowError):
        if name:
            return unicodedata.lookup(name)
        return chr(int(octal, 8) if octal else int(next(filter(None, codes)), 16))
    return escape[0]
