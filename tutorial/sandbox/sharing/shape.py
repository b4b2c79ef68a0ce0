"""A conversation's shape without its text. Only the API's own words stay, and only in their own places."""

import re
from collections.abc import Iterator, Mapping, Sequence

from tutorial.rules import facts
from tutorial.rules.aliases import FAST
from tutorial.rules.blocks import ATTRIBUTION
from tutorial.rules.values import Json, JsonObject, as_text, dig
from tutorial.sandbox.sharing import vocabulary
from tutorial.sandbox.sharing.files import file_stand_in
from tutorial.sandbox.sharing.pictures import blank_header
from tutorial.sandbox.sharing.stand_ins import StandIns
from tutorial.sandbox.sharing.vocabulary import Place, places_in, undated

# The parts of a string that the API gives a meaning to, by its shape. What lies between them is replaced.
_MARKS = {
    "address": re.compile(r"(^(?ai:https?)://|\?)"),
    "bytes": re.compile("^(data:)"),
    "regex": re.compile(r"(\\[1-9bB]|\(\?<?[=!])"),
    "signature": re.compile(r"^([{\[])"),
    "media-type": re.compile("^(image/)"),
    "pointer": re.compile(r"^(#/(?:\$defs|definitions)/|#$)"),
    "model": re.compile(r"(^anthropic\.|-v1(?::0)?$)"),
}
_PREFIXES = re.compile(f"^({ATTRIBUTION}|srvtoolu_)")  # in any place, so that a text equals itself wherever it is
_VERSION = re.compile(r"(?:bedrock-|vertex-)?20\d\d-[01]\d-[0-3]\d", re.ASCII)
_REGIONS = ("", "global.", "us.", "us-gov.", "eu.", "apac.", "jp.", "au.", "ca.")
# Objects whose keys are the user's, and the shape of their values.
_MAPS = {"schemas": Place("schema"), "tool-configs": Place("switches")}
_NOWHERE = Place()
_LABEL = 8  # the characters at the start of a stand-in that tell it from others


class Shaper:
    def __init__(self, requests: Sequence[JsonObject], phrases: Mapping[str, str]) -> None:
        self.renamed: dict[str, str] = {}  # what each replaced field was called
        self._stand_ins = StandIns(phrases)
        self._api_tools = vocabulary.tool_names().intersection(_names_of_api_tools(requests, set()))
        self._regions: dict[str, str] = {}
        self._files: dict[str, str | None] = {}
        self._done: dict[tuple[int, Place], Json] = {}  # by identity: requests share their messages
        self.requests: list[JsonObject] = [self._value(request, Place("envelope")) for request in requests]

    def _value(self, value: Json, place: Place) -> Json:
        if value is None or isinstance(value, bool):
            return value
        if isinstance(value, int | float):
            return value if place.holds_number else self._stand_ins.number(value)
        key = id(value), place
        if key not in self._done:
            if isinstance(value, str):
                self._done[key] = self._string(value, place)
            elif isinstance(value, list):
                self._done[key] = [self._value(item, place) for item in value]
            else:
                self._done[key] = self._object(value, place.shape)
        return self._done[key]

    def _object(self, value: JsonObject, shape: str) -> JsonObject:
        known, shaped = places_in(shape), {}
        if shape == "document-source" and value.get("type") == "base64":
            known = known | {"data": Place("file")}
        for name, item in value.items():
            if name in known:
                shaped[name] = self._value(item, known[name])
            else:
                stand_in = self._stand_ins.text(name)
                self.renamed[stand_in] = name
                shaped[stand_in] = self._value(item, _MAPS.get(shape, _NOWHERE))
        return shaped

    def _string(self, text: str, place: Place) -> str:
        if place.shape == "betas":
            return ",".join(map(self._beta, text.split(",")))
        if place.shape == "model" and facts.find_model(text.removesuffix(FAST)):
            return self._known_model(text)
        if self._is_api_word(text, place):
            return text
        if place.shape == "file" and (header := blank_header(text)):
            stand_in = self._stand_ins.text(text)
            return header + stand_in[: max(len(text) - len(header), _LABEL)]
        if place.shape == "file":
            if text not in self._files:
                self._files[text] = file_stand_in(text, len(self._files))
            return self._files[text] or self._string(text, Place("bytes"))
        parts = _MARKS.get(place.shape, _PREFIXES).split(text, maxsplit=2)
        parts[::2] = map(self._stand_ins.text, parts[::2])
        return "".join(parts)

    def _is_api_word(self, text: str, place: Place) -> bool:
        match place.shape:
            case "tool-name":
                return text in self._api_tools
            case "version":
                return bool(_VERSION.fullmatch(text))
            case "caller-type":
                return undated(text) in ("direct", "code_execution_")
        return bool(place.words) and undated(text) in place.words

    def _beta(self, name: str) -> str:
        return name if undated(name.strip()) in vocabulary.betas() else self._stand_ins.text(name)

    def _known_model(self, spelled: str) -> str:
        """An ARN holds an account's id, and any word passes for a region."""
        arn, _, rest = spelled.rpartition("/")
        region, vendor, rest = rest.rpartition("anthropic.")
        if region not in _REGIONS:
            region = self._regions.setdefault(region, "x" * (len(self._regions) + 2) + ".")
        return (arn and f"arn:{self._stand_ins.text(arn.removeprefix('arn:'))}/") + region + vendor + rest


def _names_of_api_tools(value: Json, seen: set[int]) -> Iterator[str]:
    """A tool of the user's may be called `web_search` too. Its name stays only beside the API's tool of that name."""
    if isinstance(value, dict | list) and id(value) not in seen:
        seen.add(id(value))
        kind = undated(as_text(dig(value, "type")))
        if kind == "server_tool_use" or (kind != "custom" and kind in places_in("tool")["type"].words):
            yield as_text(dig(value, "name")) or kind.partition("_")[0]  # a toolset has no name
        for item in value.values() if isinstance(value, dict) else value:
            yield from _names_of_api_tools(item, seen)
