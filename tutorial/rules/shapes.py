"""Compares JSON values with the shapes in facts/shapes.toml and facts/built-in.toml."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

from tutorial.rules.facts.tables import table
from tutorial.rules.values import Json, JsonObject

_TYPES: dict[str, tuple[type, ...]] = {
    "string": (str,),
    "integer": (int,),
    "number": (int, float),
    "boolean": (bool,),
    "object": (dict,),
    "array": (list,),
    "null": (type(None),),
    "any": (str, int, float, bool, dict, list, type(None)),
    "never": (),
}
_LIMITS = {"min", "max", "shortest", "longest", "pattern"}
_TYPE_NAMES = {str: "string", int: "integer", float: "number", bool: "boolean", dict: "object", list: "array"}


class Fault(NamedTuple):
    """Paths are relative to the value checked. The API's own path also names each `type` on the way."""

    rule: str
    params: JsonObject
    certain: bool = True
    path: str = ""
    api_path: str = ""

    def under(self, key: object) -> "Fault":
        return self._replace(path=f".{key}{self.path}", api_path=f".{key}{self.api_path}")


def wrong_type(value: Json, expected: str) -> Fault:
    params = {"expected": expected, "found": _TYPE_NAMES.get(type(value), "null")}
    return Fault("wrong-type", params | ({"variant": "object"} if expected == "object" else {}))


class Field:
    def __init__(self, spec: str | JsonObject) -> None:
        self.limits: JsonObject = {"is": spec} if isinstance(spec, str) else spec
        self.required = self.limits["is"].endswith("!")
        self.rule: str | None = self.limits.get("rule")
        self._pattern = re.compile(self.limits["pattern"]) if "pattern" in self.limits else None
        self.choices: list[str] = []
        self.shape = ""
        self.items: Field | None = None
        self.names = [self._read(option) for option in self.limits["is"].removesuffix("!").split("|")]
        self.types = {kind for name in self.names for kind in _TYPES[name]}
        self._takes_free_text = str in self.types and not self.choices
        inspected = {kind for kind, spec in ((dict, self.shape), (list, self.items), (str, self.choices)) if spec}
        # A value of one of these types is right whatever it holds, which settles most fields at once.
        self.settled = self.types - inspected if _LIMITS.isdisjoint(self.limits) else self.types & {type(None)}

    def _read(self, option: str) -> str:
        if option.startswith("'"):
            self.choices.append(option.strip("'"))
            return "string"
        if option.startswith("["):
            self.items = Field(option[1:-1])
            return "array"
        if option not in _TYPES:
            self.shape = option
            return "object"
        return option

    def faults(self, value: Json) -> Sequence[Fault]:
        kind = type(value)
        if kind is str and self._takes_free_text:
            return self._string_faults(value)
        if kind in self.settled or (kind is str and value in self.choices):
            return ()
        if not self.types:
            # Nobody has reported what a forbidden field does when it is null.
            if value is None and not self.limits.get("even_null"):
                return [Fault("unknown-field", {}, certain=False)]
            return [self._worded(Fault(self.rule or "unknown-field", {"variant": "forbidden"}))]
        if self.choices and value not in self.choices and (kind is str or not self.shape):
            return [self._worded(_not_among(self.choices))]
        if kind not in self.types:
            return [self._worded(wrong_type(value, "array" if "array" in self.names else self.names[0]))]
        if kind is dict:
            nested: PlainShape | TaggedShape = shape(self.shape)
            return nested.faults(value)
        if self.items:
            return [fault.under(index) for index, item in enumerate(value) for fault in self.items.faults(item)]
        return () if kind is str else self._number_faults(value)

    def _worded(self, fault: Fault) -> Fault:
        variant = self.limits.get("variant")
        return fault._replace(params=fault.params | {"variant": variant}) if variant and not self.rule else fault

    def _string_faults(self, value: str) -> Sequence[Fault]:
        limits = self.limits
        if self._pattern:
            if self._pattern.fullmatch(value):
                return ()
            params = {"pattern": limits["pattern"], "variant": limits.get("variant")}
            return [Fault(self.rule or "name-malformed", params)]
        if "shortest" in limits and len(value) < limits["shortest"]:
            return [Fault("out-of-range", {"variant": "shortest", "limit": limits["shortest"]})]
        if "longest" in limits and len(value) > limits["longest"]:
            return [Fault("out-of-range", {"variant": "longest", "limit": limits["longest"]})]
        return ()

    def _number_faults(self, value: float) -> Sequence[Fault]:
        least, most = self.limits["min"], self.limits.get("max")
        if value == self.limits.get("unset") or (value >= least and (most is None or value <= most)):
            return ()
        if most is None:
            return [Fault("out-of-range", {"limit": least})]
        return [Fault("out-of-range", {"variant": "range", "range": f"{least:,}..{most:,}"})]


class PlainShape:
    def __init__(self, row: JsonObject) -> None:
        self.fields: dict[str, Field] = {}
        for names, spec in row.items():
            self.fields |= shape(spec).fields if names == "+" else dict.fromkeys(names.split(), Field(spec))
        self._open = self.fields.pop("*", None) is not None
        self._required = [name for name, field in self.fields.items() if field.required]

    def faults(self, value: Json) -> Sequence[Fault]:
        if type(value) is not dict:
            return [wrong_type(value, "object")]
        found: list[Fault] = []
        lacking = len(self._required)
        for name in value:
            try:
                field = self.fields[name]
            except KeyError:
                found += [] if self._open else [Fault("unknown-field", {}, certain=False).under(name)]
                continue
            if field.required:
                lacking -= 1
            if type(value[name]) not in field.settled and (faults := field.faults(value[name])):
                found += self._placed(faults, name, value[name])
        return self._missing(value) + found if lacking else found

    def _missing(self, value: JsonObject) -> list[Fault]:
        absent = [name for name in self._required if name not in value]
        return [Fault(self.fields[name].limits.get("if_missing", "missing-field"), {}).under(name) for name in absent]

    def _placed(self, faults: Sequence[Fault], name: str, item: Json) -> list[Fault]:
        refuses_null = name in self._required or name in _setting("never_null") or not self.fields[name].types
        doubtful = item is None and not refuses_null
        return [fault._replace(certain=fault.certain and not doubtful).under(name) for fault in faults]


class TaggedShape:
    """An object whose `type` says which fields it has."""

    def __init__(self, name: str, rows: JsonObject) -> None:
        self.rows = {tag: row for tags, row in rows.items() for tag in tags.split()}
        self._default = _setting("default_tag").get(name)
        self._closed = name in _setting("closed")
        self._foreign = _setting("foreign").get(name, ())
        self._variants: dict[str, PlainShape] = {}

    def variant(self, tag: str) -> PlainShape:
        if tag not in self._variants:
            row = self.rows[tag]
            self._variants[tag] = (
                shape(row).variant(tag) if isinstance(row, str) else PlainShape({"type": "any", **row})
            )
        return self._variants[tag]

    def faults(self, value: Json) -> Sequence[Fault]:
        if type(value) is not dict:
            return [wrong_type(value, "object")]
        tag = value.get("type") or self._default
        try:
            variant = self._variants[tag]
        except (KeyError, TypeError):
            if type(tag) is not str or tag not in self.rows:
                return [self._tag_fault(tag)]
            variant = self.variant(tag)
        faults = variant.faults(value)
        return faults and self._named(faults, tag)

    def _named(self, faults: Sequence[Fault], tag: str) -> Sequence[Fault]:
        if len(self.rows) == 1 and self._closed:  # the API names the type only where there is a choice
            return faults
        return [fault._replace(api_path=f".{tag}{fault.api_path}") for fault in faults]

    def _tag_fault(self, tag: Json) -> Fault:
        if tag is None:
            return Fault("missing-field", {}).under("type")
        if type(tag) is not str:
            return wrong_type(tag, "string").under("type")
        if self._closed:
            return _not_among(list(self.rows)).under("type")
        tags = ", ".join(f"'{known}'" for known in sorted(self.rows))
        if tag in self._foreign:
            return Fault("unknown-type", {"tag": tag, "tags": tags, "variant": "foreign"})
        return Fault("unknown-type", {"tag": tag[:80], "tags": tags}, certain=False)


def _setting(name: str) -> Any:
    return table("shapes")["settings"][name]


def _not_among(choices: list[str]) -> Fault:
    *others, last = (f"'{choice}'" for choice in choices)
    as_the_api_says = f"{', '.join(others)} or {last}" if others else last
    return Fault("value-not-allowed", {"choices": as_the_api_says, "listed": f"`{'`, `'.join(choices)}`"})


@cache
def shape(name: str) -> Any:
    """A PlainShape or a TaggedShape, compiled when first needed."""
    if found := find_shape(name):
        return found
    raise KeyError(name)


def find_shape(name: str) -> PlainShape | TaggedShape | None:
    for shapes in map(table, ("shapes", "built-in")):
        if name in shapes["plain"]:
            return PlainShape(shapes["plain"][name])
        if name in shapes["tagged"]:
            return TaggedShape(name, shapes["tagged"][name])
    return None
