"""A curl command -> its request. `shlex` knows neither here-documents nor `$'...'`, and hides expansions."""

import json
import re
from itertools import pairwise
from typing import Any, NamedTuple

from tutorial.formats.envelope import BETA, api_headers
from tutorial.formats.errors import ParseError
from tutorial.formats.literals import Parser
from tutorial.formats.strict import whole_json
from tutorial.formats.tokens import unescape

_GAP = re.compile(r"(?:[^\S\n]|[\\`^][^\S\n]*\n)*")  # with the line continuations of sh, PowerShell and cmd
_PIECE = re.compile(
    r"""(?P<heredoc>(?P<cat>"\$\(\s*cat\s*)?<<-?[ ]*(?P<quote>['"\\]?)(?P<delimiter>\w+)['"]?)
      | '(?P<single>[^']*)'
      | \$'(?P<ansi>[^'\\]*(?:\\.[^'\\]*)*)'
      | "(?P<double>[^"\\]*(?:\\.[^"\\]*)*)"
      | \\(?![^\S\n]*\n)(?P<escaped>.)
      | (?P<bare>(?:[^\s'"\\|;&<>`$]|\$(?!'))+)""",
    re.VERBOSE | re.DOTALL,
)
_EXPANSION = re.compile(r"\\([$`\"\\\n])|(\$[\w{(]|`)")
_OPTION = re.compile(r"(-[sSvikLfN]*[Hd]|--(?:header|json|data(?:-raw|-binary|-ascii)?)(?:=|\Z))(.*)", re.DOTALL)


class _Word(NamedTuple):
    text: str
    start: int
    expands: bool = False  # the shell would put something in that the input does not give
    is_stdin: bool = False


def read_curl(text: str, start: int) -> tuple[dict[str, Any] | None, int]:
    """The request of the command at `start` (None if it sends no data), and where the command ends."""
    words, end = _words(text, start)
    headers: list[_Word] = []
    data = None
    for word, following in pairwise([*words, _Word("", end)]):
        if option := _OPTION.match(word.text):
            value = word._replace(text=option[2]) if option[2] else following
            if option[1].endswith("H") or "header" in option[1]:
                headers.append(value)
            else:
                data = value
    if data is None:
        return None, end
    if data.text in ("@-", "@/dev/stdin"):
        data = next((word for word in words if word.is_stdin), data)
    if data.expands or data.text.startswith("@"):
        raise ParseError("computed", data.start)
    url = next((word.text for word in words if word.text.startswith("http")), "")
    return {"url": url, "headers": _known(headers), "body": _body(data)}, end


def _known(headers: list[_Word]) -> dict[str, str] | None:
    if any(word.text.startswith(("@", "$")) or (word.expands and BETA in word.text.lower()) for word in headers):
        return None
    return api_headers(*(dict([word.text.partition(":")[::2]]) for word in headers if not word.expands))


def _body(data: _Word) -> Any:
    """curl sends its data as it stands, so only strict JSON will do."""
    try:
        return whole_json(data.text)
    except ParseError as error:
        cause, offset = error.cause, error.offset
    except json.JSONDecodeError as error:
        cause, offset = "syntax", error.pos
        try:
            Parser(data.text).at(0).primary()
        except ParseError as closer_look:
            cause, offset = closer_look.cause, closer_look.offset
    except ValueError:
        cause, offset = "number", 0
    raise ParseError(cause, data.start + offset)


def _words(text: str, position: int) -> tuple[list[_Word], int]:
    words: list[_Word] = []
    document_end = 0  # a here-document starts on the line after its marker
    while True:
        position = start = _skip_gap(text, position)
        pieces, expands = [], False
        while (piece := _PIECE.match(text, position)) and not piece["heredoc"]:
            content, is_open = _content(piece)
            pieces.append(content)
            expands |= is_open
            position = piece.end()
        if pieces:
            words.append(_Word("".join(pieces), start + (text[start] in "'\""), expands))
        if piece and not document_end:
            word, document_end = _here_document(text, piece)
            words.append(word)
            if piece["cat"]:
                closing = re.compile(r'\s*\)"').match(text, document_end)
                position, document_end = closing.end() if closing else document_end, 0
            else:
                position = piece.end()
        elif text.startswith(("'", '"', "$'"), position):
            raise _unclosed(text, position, start)
        elif not pieces or piece:
            return words, max(position, document_end)


def _skip_gap(text: str, position: int) -> int:
    gap = _GAP.match(text, position)
    return gap.end() if gap else position


def _unclosed(text: str, quote: int, word_start: int) -> ParseError:
    """A quote left open at the start of a word is a cut; later in the word it is usually an apostrophe."""
    return ParseError("cut-off", len(text)) if quote == word_start else ParseError("syntax", quote)


def _content(piece: re.Match[str]) -> tuple[str, bool]:
    if piece["ansi"] is not None:
        return unescape(piece["ansi"]), False
    if piece["double"] is not None:
        return _expanded(piece["double"], escapable='$`"\\')
    return piece["single"] or piece["escaped"] or piece["bare"] or "", "$" in (piece["bare"] or "")


def _expanded(text: str, escapable: str) -> tuple[str, bool]:
    def resolve(found: re.Match[str]) -> str:
        return "" if found[1] == "\n" else found[1] if found[1] and found[1] in escapable else found[0]

    return _EXPANSION.sub(resolve, text), any(found[2] for found in _EXPANSION.finditer(text))


def _here_document(text: str, marker: re.Match[str]) -> tuple[_Word, int]:
    line_end = re.compile(r"(?<!\\)\n").search(text, marker.end())
    last_line = re.compile(rf"^[^\S\n]*{marker['delimiter']}(?=[^\S\n]*$|\))", re.MULTILINE)
    closing = line_end and last_line.search(text, line_end.end())
    start = line_end.end() if line_end else len(text)
    stop, end = closing.span() if closing else (len(text), len(text))
    content, expands = (text[start:stop], False) if marker["quote"] else _expanded(text[start:stop], "$`\\")
    return _Word(content, start, expands, is_stdin=not marker["cat"]), end
