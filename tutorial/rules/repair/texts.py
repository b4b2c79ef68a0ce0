"""What a repair does to the text that the model reads. One that does nothing to it is safe to apply unasked."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from tutorial.rules.values import Json, JsonObject, as_list, dig, plain

_PARTS = ("tools", "system", "messages")
_NOT_TEXT = frozenset(
    {"type", "role", "cache_control", "clear_at", "output_config", "media_type", "id", "tool_use_id", "tool_id"}
)
_FREE_FORM = frozenset({"input", "input_schema"})  # here any name may hold anything
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n")


class TextChange(NamedTuple):
    adds: bool = False
    removes: bool = False
    returning: tuple[str, ...] = ()  # the sentences that an earlier request had, this one lacks, and the repair has


def text_change(given: JsonObject, repaired: JsonObject, earlier: JsonObject) -> TextChange:
    """Of three bodies. Moving a text changes nothing, and nor does dropping a second copy of it."""
    before, after = texts_in(given), texts_in(repaired)
    added = after - before
    returning = []
    if restored := [text for text in texts_in(earlier) if text in added]:
        present = {sentence for text in before for sentence in _SENTENCE_END.split(text)}
        returning = [each for text in restored for each in _SENTENCE_END.split(text) if each and each not in present]
    return TextChange(bool(added), not before.keys() <= after.keys(), tuple(dict.fromkeys(returning)))


def reorders_instructions(given: JsonObject, repaired: JsonObject) -> bool:
    """Of two system messages the later one wins, so they must not change places."""
    before, after = _instructions(given), _instructions(repaired)
    counts = Counter(before), Counter(after)
    before, after = ([each for each in said if counts[0][each] == counts[1][each]] for said in (before, after))
    return before != after


def _instructions(body: JsonObject) -> list[str]:
    messages = (message for message in as_list(body.get("messages")) if dig(message, "role") == "system")
    return [text for message in messages for text in strings_in([message, message.get("output_config")])]


def parsed_input(value: Json) -> Json:
    """Other APIs carry a call's input as a string of JSON, which says the same as the object."""
    with suppress(ValueError, RecursionError):
        if type(value) is str and type(parsed := json.loads(value.strip() or "{}", parse_constant=str)) is dict:
            return plain(parsed)
    return value


def texts_in(body: JsonObject) -> Counter[str]:
    """A signature counts, since it stands for the reasoning that it hides."""
    return Counter(filter(None, (text.strip() for part in _PARTS for text in strings_in(body.get(part)))))


def strings_in(value: Json) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from strings_in(item)
    elif isinstance(value, dict):
        for field, item in value.items():
            if field in _FREE_FORM:
                yield json.dumps(parsed_input(item), ensure_ascii=False, sort_keys=True)
            elif field == "data" and value.get("type") == "base64" and isinstance(item, str):
                yield item.rpartition(",")[2]  # the same bytes, with or without the start of a `data:` URL
            elif field not in _NOT_TEXT:
                yield from strings_in(item)
