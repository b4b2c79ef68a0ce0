"""Make up a small value that fits a JSON Schema. A `pattern` is met only through an example, a default or an enum."""

import math
from functools import reduce

from tutorial.rules.values import Json, JsonObject, as_list, as_object, as_text

_MAX_DEPTH, _MAX_VALUES, _MAX_LENGTH = 12, 500, 200
_FORMATS = {
    "date": "2027-01-01",
    "date-time": "2027-01-01T00:00:00Z",
    "time": "00:00:00Z",
    "duration": "PT1S",
    "email": "simulated@example.com",
    "hostname": "example.com",
    "uri": "https://example.com/simulated",
    "uuid": "00000000-0000-4000-8000-000000000000",
    "ipv4": "192.0.2.1",
    "ipv6": "2001:db8::1",
}


def example_of(schema: Json) -> Json:
    return _Maker(schema).make(schema, 0)


class _Maker:
    def __init__(self, root: Json) -> None:
        self._root = root
        self._made = 0

    def make(self, given: Json, depth: int) -> Json:
        self._made += 1
        if depth > _MAX_DEPTH or self._made > _MAX_VALUES:  # a schema may refer to itself
            return None
        schema = self._flatten(as_object(given), depth)
        if "const" in schema:
            return schema["const"]
        if listed := as_list(schema.get("enum")) or as_list(schema.get("examples")):
            return listed[0]
        if schema.get("default") is not None:
            return schema["default"]
        kinds = as_list(schema.get("type")) or [schema.get("type", "object" if "properties" in schema else "string")]
        match kinds[0]:
            case "object":
                properties = as_object(schema.get("properties"))
                names = map(as_text, as_list(schema.get("required")))
                return {name: self.make(properties.get(name), depth + 1) for name in names}
            case "array":
                return self._array(schema, depth + 1)
            case "integer" | "number":
                return _number(schema, whole=kinds[0] == "integer")
            case "boolean":
                return True
            case "null":
                return None
        word = "simulated".ljust(_size(schema, "minLength", 0), "x")[: _size(schema, "maxLength", _MAX_LENGTH)]
        return _FORMATS.get(as_text(schema.get("format")), word)

    def _flatten(self, schema: JsonObject, depth: int) -> JsonObject:
        """One schema out of a reference, every part of `allOf`, and the first of several alternatives."""
        parts = [*as_list(schema.get("allOf")), *as_list(schema.get("anyOf") or schema.get("oneOf"))[:1]]
        if reference := as_text(schema.get("$ref")):
            parts.append(reduce(lambda found, key: as_object(found).get(key), reference.split("/")[1:], self._root))
        for given in parts:
            self._made += 1
            if depth > _MAX_DEPTH or self._made > _MAX_VALUES:
                break
            part = self._flatten(as_object(given), depth + 1)
            merged = part | schema
            if "properties" in merged:
                merged["properties"] = as_object(part.get("properties")) | as_object(schema.get("properties"))
            schema = merged | {"required": as_list(part.get("required")) + as_list(schema.get("required"))}
        return schema

    def _array(self, schema: JsonObject, depth: int) -> list[Json]:
        items = as_list(schema.get("prefixItems"))
        usual = min(1 if depth < 3 else 0, _size(schema, "maxItems", 1))  # so that a tree has leaves
        missing = max(_size(schema, "minItems", 0), usual) - len(items)
        return [self.make(item, depth) for item in items + [schema.get("items")] * missing]


def _size(schema: JsonObject, name: str, default: int) -> int:
    value = schema.get(name)
    return min(max(value, 0), _MAX_LENGTH) if type(value) is int else default


def _number(schema: JsonObject, *, whole: bool) -> float:
    limits = {name: value for name, value in schema.items() if type(value) in (int, float) and abs(value) < 1e15}
    above, below = limits.get("exclusiveMinimum", -math.inf), limits.get("exclusiveMaximum", math.inf)
    low, high = max(limits.get("minimum", above), above), min(limits.get("maximum", below), below)
    step = max(limits.get("multipleOf", 1), 1e-9)
    near = math.floor(min(max(1, low), high) / step)
    candidates = [near * step, (near + 1) * step, (near - 1) * step, (low + high) / 2]
    fitting = next((value for value in candidates if low <= value <= high and above < value < below), 1)
    return int(fitting) if whole else fitting
