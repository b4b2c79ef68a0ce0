"""How many tokens each part of a request takes. No tokenizer is published, so all of it is an estimate.

Counts are those of the tokenizer before Opus 4.7, which a model's `token_rate` scales, unless a function takes the
model. The rates were fitted to recorded calls, and `python -m benchmarks.tokens` measures their error.
"""

import re
from bisect import bisect_right
from functools import lru_cache
from typing import Literal, get_args
from zlib import adler32

from tutorial.rules import facts
from tutorial.rules.values import Json

# Parts whose size the request does not show. Each is counted at about the least that it takes.
Unestimated = Literal["pdf", "file", "image", "server-tool", "mcp", "hidden-thinking", "thread"]
UNESTIMATED: tuple[Unestimated, ...] = get_args(Unestimated)

# The real count, as a share of the estimate. A word takes at least one token, so prose is seldom counted too high;
# the vendor's own rate for it lies near the upper end.
LEAST, MOST = 0.92, 1.4

# What the API puts around a block of each type.
FRAMES = {"text": 3.3, "tool_use": 31.0, "tool_result": 30.0, "thinking": 15.0, "document": 35.0, "image": 4.0}
TOOL_FRAME = 17.0
PDF_PAGE = 1500.0
# The instructions that the API adds for a request, and for settings of it.
REQUEST_FRAME, THINKING_BUDGET_PROMPT, FORMAT_PROMPT, CITATIONS_PROMPT = 4.4, 29.0, 114.0, 550.0
# Fields that the model does not read as text.
UNREAD_FIELDS = frozenset({
    "type", "id", "tool_use_id", "file_id", "media_type", "signature", "encrypted_content", "encrypted_index",
    "cited_text", "clear_at",
})  # fmt: skip

# The API's own tools, by the start of their type.
_BUILT_IN: dict[str, tuple[float, Unestimated | None]] = {
    "bash_2": (244, None),
    "text_editor_2": (745, None),
    "memory_2": (1060, None),
    "computer_2": (1320, None),
    "computer_toolset_": (3250, None),
    "browser_toolset_": (4860, None),
    "web_search_2": (1700, "server-tool"),
    "web_fetch_2": (0, "server-tool"),
    "code_execution_2": (0, "server-tool"),
    "tool_search_tool_": (0, "server-tool"),
    "advisor_2": (0, "server-tool"),
    "server_tool_use": (FRAMES["tool_use"], "server-tool"),
    "mcp_toolset": (0, "mcp"),
}

SHORT_TEXT = 40  # characters, below which a text is counted by its length
_PER_SHORT_CHARACTER, _PER_JSON_CHARACTER, PER_MARK = 0.2, 0.335, 1.04
_LONGEST_TOKEN = 8  # letters
# 1 for every byte but letters, what is not ASCII, and the quotation mark, which joins the marks beside it.
_IS_MARK = bytes(byte < 128 and not chr(byte).isalpha() and chr(byte) != '"' for byte in range(256))
_ADLER_MODULUS = 65521
_RUNS = ("    ", "----", "====")  # of indents, rules and tables
# Rough rates for text that the recordings lack. The first is the vendor's own for any text.
_PER_ACCENTED_CHARACTER, _PER_ENCODED_CHARACTER = 1 / 3.4, 0.7
_ACCENT, _MOST_BETWEEN_ACCENTS = 0xC3, 500  # the first byte of à, é, ñ or ü
_LONG_TEXT = 2000
_BASE64 = re.compile(r"(?=[A-Za-z0-9+/\n]{200})(?=\D{,99}\d)(?=[^a-z]{,99}[a-z])[^A-Z]{,99}[A-Z]")
_LONGEST_PIECES = r"[a-zA-Z]{1,16}|[0-9]{1,3}|[^\W\x00-\x7f]{1,4}|[^\w\s]+"
_SEAL_BYTES, _PER_SEALED_BYTE = 200, 0.28
_PATCH = 28  # pixels a side


def text_tokens(text: str) -> float:
    """A token starts at about every space, digit and punctuation mark, which tells prose from code and figures."""
    length = len(text)
    if length < SHORT_TEXT and text.isascii():
        return length * _PER_SHORT_CHARACTER
    encoded = text.encode("utf-8", "replace")
    ones = encoded.translate(_IS_MARK)
    # The lower half of this checksum is the sum of the bytes, which it finds in a third of the time that `count` takes.
    marks: float = adler32(ones, 0) & 0xFFFF if length < _ADLER_MODULUS else ones.count(1)
    if marks * 4 > length:  # denser than prose, so worth a search for runs, which take next to nothing
        for run in _RUNS:
            marks -= 3.5 * text.count(run) if run[0] in text else 0
    tokens = marks * PER_MARK
    if added := len(encoded) - length:
        tokens += added / 2  # other scripts take one for every two bytes they add
        if encoded.count(_ACCENT) * _MOST_BETWEEN_ACCENTS > length:  # not English, so a word takes several tokens
            tokens = max(tokens, length * _PER_ACCENTED_CHARACTER)
    elif length > _LONG_TEXT and all(_BASE64.match(text, length * quarter // 4) for quarter in (1, 2, 3)):
        return length * _PER_ENCODED_CHARACTER
    return tokens if tokens * _LONGEST_TOKEN > length else length / _LONGEST_TOKEN


def fewest_tokens(text: str) -> int:
    """What it takes if every word, group of digits and run of marks is one token. Slower than the estimate."""
    return re.subn(_LONGEST_PIECES, "", text)[1]


def json_tokens(value: Json, length: int) -> float:
    """Of a schema or a tool's input, which takes `length` characters when it is written out."""
    tokens = length * _PER_JSON_CHARACTER
    waiting = [value] if length > 3 * SHORT_TEXT else []
    for item in waiting:
        if type(item) is str:
            if len(item) >= SHORT_TEXT:
                tokens += text_tokens(item) - len(item) * _PER_JSON_CHARACTER
        elif type(item) in (dict, list):
            waiting += item.values() if type(item) is dict else item
    return tokens


def sealed_tokens(sealed: str) -> float:
    """Of the text inside a signature or other encrypted field, going by its length."""
    size = len(sealed) * 0.75 - _SEAL_BYTES
    return size * _PER_SEALED_BYTE if size > 0 else 0


@lru_cache(maxsize=64)
def built_in_tokens(kind: str) -> tuple[float, Unestimated | None]:
    """What a tool of this type adds, and what it adds beyond that without showing it."""
    return next((row for start, row in _BUILT_IN.items() if kind.startswith(start)), (0, None))


def image_tokens(width: int, height: int, model: facts.Model) -> int:
    """One for each patch, once the image is scaled down to the model's limits."""
    long, short = max(width, height), min(width, height)

    def patches(side: int) -> int:
        return -(-side // _PATCH) * -(-max(round(short * side / long), 1) // _PATCH)

    sides = range(1, min(long, model.image_limits.side) + 1)
    return patches(bisect_right(sides, model.image_limits.tokens, key=patches))


def fits_unscaled(width: int, height: int, model: facts.Model) -> bool:
    patches = -(-width // _PATCH) * -(-height // _PATCH)
    return max(width, height) <= model.image_limits.side and patches <= model.image_limits.tokens


def is_near(tokens: int, limit: int, *, is_partial: bool = False) -> bool:
    """Whether the real count may lie on the other side of `limit`. A partial estimate may be any amount too low."""
    return tokens * LEAST < limit and (is_partial or tokens * MOST >= limit)
