"""The API's own words, by the place in a request where each belongs."""

import re
from functools import cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import rtoml

from tutorial.rules import facts
from tutorial.rules.shapes import Field, PlainShape, TaggedShape, find_shape, shape

_DATE = re.compile(r"(?<=[-_])20\d\d-?[01]\d-?[0-3]\d\Z", re.ASCII)
# One field holds either shape, depending on the `type` beside it, so the first has the words of both.
_ALSO = {"block": ("server-result",), "citation": ("citing",)}


class Place(NamedTuple):
    """What may stay as it is in one field. By default, nothing."""

    shape: str = ""
    words: frozenset[str] = frozenset()  # without their dates
    holds_number: bool = False


def undated(word: str) -> str:
    """A newer version of a tool or a beta is the API's word too, and the rules read its date."""
    return _DATE.sub("", word)


@cache
def places_in(name: str) -> dict[str, Place]:
    """The fields of a shape, whatever its `type`: a field of the wrong type is a fault to be shown as it is."""
    places: dict[str, Place] = {}
    shapes = [found for each in (*_ALSO.get(name, ()), name) if (found := find_shape(each))]
    for row in (*chain.from_iterable(map(_rows, shapes)), PlainShape(_additions().get(name, {}))):
        for field_name, field in row.fields.items():
            places[field_name] = _joined(places.get(field_name, Place()), field)
    if tags := [tag for each in shapes if isinstance(each, TaggedShape) for tag in each.rows]:
        places["type"] = places["type"]._replace(words=places["type"].words.union(map(undated, tags)))
    return places


@cache
def betas() -> frozenset[str]:
    return frozenset(map(undated, facts.familiar_betas()))


@cache
def tool_names() -> frozenset[str]:
    """What the API's own tools are called."""
    results = {kind.removesuffix("_tool_result") for kind in shape("block").rows if kind.endswith("_tool_result")}
    kinds = {undated(kind).removesuffix("_").removesuffix("_toolset") for kind in shape("tool").rows}
    return places_in("tool")["name"].words | results | kinds


def _rows(found: PlainShape | TaggedShape) -> list[PlainShape]:
    return list(map(found.variant, found.rows)) if isinstance(found, TaggedShape) else [found]


def _joined(place: Place, field: Field) -> Place:
    field = field.items or field
    holds_number = not {"integer", "number"}.isdisjoint(field.names)
    words = place.words.union(map(undated, field.choices))
    return Place(field.shape or place.shape, words, place.holds_number or holds_number)


@cache
def _additions() -> dict[str, dict[str, str]]:
    return rtoml.load(Path(__file__).with_name("vocabulary.toml"))
