"""Walks a schema, and finds what draft 2020-12 does not allow.

`jsonschema` takes longer to load than a whole check does, so it serves only the tests, which hold this to its verdicts.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import cache

from tutorial.rules.facts.tables import table
from tutorial.rules.values import TOO_DEEP, Json, JsonObject, as_list, as_object

DEFINITIONS = ("$defs", "definitions")
_TYPES = ("object", "array", "string", "integer", "number", "boolean", "null")


def _is_schema(value: Json) -> bool:
    return type(value) in (dict, bool)


def _is_number(value: Json) -> bool:
    return type(value) in (int, float)


def _are_names(value: Json) -> bool:
    return type(value) is list and all(type(each) is str for each in value) and len(set(value)) == len(value)


def _is_type(value: Json) -> bool:
    return value in _TYPES or (_are_names(value) and bool(value) and all(each in _TYPES for each in value))


def _map_of(holds: Callable[[Json], object]) -> Callable[[Json], bool]:
    return lambda value: type(value) is dict and all(map(holds, value.values()))


_KINDS: dict[str, Callable[[Json], object]] = {
    "schema": _is_schema,
    "schema-list": lambda value: type(value) is list and value and all(map(_is_schema, value)),
    "schema-map": _map_of(_is_schema),
    "dependency-map": _map_of(lambda value: _is_schema(value) or _are_names(value)),
    "type": _is_type,
    "count": lambda value: _is_number(value) and value >= 0 and value % 1 == 0,
    "number": _is_number,
    "positive": lambda value: _is_number(value) and value > 0,
    "names": _are_names,
    "names-map": _map_of(_are_names),
    "string": lambda value: type(value) is str,
    "boolean": lambda value: type(value) is bool,
    "boolean-map": _map_of(lambda value: type(value) is bool),
    "array": lambda value: type(value) is list,
    "id": lambda value: type(value) is str and "#" not in value[:-1],
    "anchor": lambda value: type(value) is str and re.fullmatch(r"[A-Za-z_][-A-Za-z0-9._]*", value),
    "any": lambda value: True,
}


@cache
def keywords() -> Mapping[str, str]:
    """Each keyword of the draft, with the kind of value that it takes."""
    return {word: kind for kind, words in table("schemas")["keywords"].items() for word in words.split()}


def subschemas(schema: Json, path: str, *, skip: tuple[str, ...] = ()) -> Iterator[tuple[str, JsonObject]]:
    """The schema and all that lie in it, with their paths, except those under the keywords in `skip`."""
    kinds = keywords()
    waiting = [(path, schema)]
    while waiting:
        path, schema = waiting.pop()
        if type(schema) is not dict:
            continue
        yield path, schema
        inner: list[tuple[str, Json]] = []
        for word, value in schema.items():
            kind = None if word in skip else kinds.get(word)
            if kind == "schema":
                inner.append((f"{path}.{word}", value))
            elif kind == "schema-list":
                inner += [(f"{path}.{word}.{index}", each) for index, each in enumerate(as_list(value))]
            elif kind in ("schema-map", "dependency-map"):
                inner += [(f"{path}.{word}.{name}", each) for name, each in as_object(value).items()]
        waiting += reversed(inner)


def invalid_keywords(schema: JsonObject) -> list[str]:
    """Of one schema, without those that lie in it."""
    kinds = keywords()
    invalid = [word for word, value in schema.items() if word in kinds and not _KINDS[kinds[word]](value)]
    return [word for word in invalid if TOO_DEEP not in repr(schema[word])]
