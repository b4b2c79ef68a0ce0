"""Reads the text in which a draft travels, and in which a practice URL's `GET /calls` gives its calls.

`builder/draft.py` describes that text, and writes it.
"""

import json
from collections.abc import Callable
from typing import Any

from tutorial.formats.compression import Allowance
from tutorial.formats.errors import ParseError, ReadError
from tutorial.formats.strict import whole_json
from tutorial.rules.envelope import PLATFORM
from tutorial.rules.recording import STATUS
from tutorial.rules.values import JsonObject

SHARED_FIELDS = ("tools", "system")
REFUSED = "practice_refused"  # beside the body of a call that the practice endpoint answered with an error
MOST_CHARACTERS = 256_000_000  # once every repeated value is written out
SMALLEST_VALUE = 200  # what a value counts for at least, so that a million tiny ones are refused too
UNPACKING_ERRORS = (ValueError, LookupError, TypeError, AttributeError)


class Unpacker:
    """Requests that repeat a value share one object, so memory follows the text and not the conversation."""

    def __init__(self, text: str, parse: Callable[[str], Any] = json.loads) -> None:
        lines = text.split("\n")
        self.outline = parse(lines[0])
        self._values = {number: parse(line) for number, line in enumerate(lines[1:], 1)}
        self._sizes = [max(len(line), SMALLEST_VALUE) for line in lines]
        self.size = 0  # of the requests so far, written out

    def requests(self) -> list[JsonObject]:
        """Raises OverflowError if they are too large."""
        return [{**request, "body": self._body(request["body"])} for request in self.outline["requests"]]

    def _body(self, outline: JsonObject) -> JsonObject:
        body = {**outline}
        for key in (*SHARED_FIELDS, "messages"):
            if key in body:
                body[key] = self._look_up(body[key]) if isinstance(body[key], list) else self._look_up([body[key]])[0]
        return body

    def _look_up(self, numbers: list[int]) -> list[Any]:
        self.size += sum(map(self._sizes.__getitem__, numbers))
        if self.size > MOST_CHARACTERS:
            raise OverflowError
        return list(map(self._values.__getitem__, numbers))


def practice_calls(state: JsonObject, line: int, allowance: Allowance) -> list[JsonObject] | ReadError:
    """The calls as lines of a log. Only the latest are listed with their status."""
    if state["draft"] is None:
        return ReadError("no-traffic", line)
    try:
        unpacker = Unpacker(state["draft"], whole_json)
        statuses = {call["number"]: call["status"] for call in state["latest"]}
        platform, calls = unpacker.outline[PLATFORM], unpacker.requests()
    except OverflowError:
        return ReadError("too-large", line)
    except (*UNPACKING_ERRORS, ParseError):
        return ReadError("damaged-recording", line)
    allowance.spend(unpacker.size)
    for number, call in enumerate(calls, 1):
        status = 400 if call.pop(REFUSED, False) else 200
        call |= {PLATFORM: platform, STATUS: statuses.get(number, status)}
    return calls
