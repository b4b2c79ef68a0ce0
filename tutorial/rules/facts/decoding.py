"""TOML rows as typed values, so that a mistyped key or value is an error that names its place.

msgspec would do this, but importing it would add a quarter to the command's start-up.
"""

from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin

Row = TypeVar("Row")


class FactsError(ValueError):
    pass


def decode(kind: type[Row], value: Any, where: str) -> Row:
    """`kind` is a NamedTuple. Its value is a table, or a list of its fields in order."""
    fields: dict[str, Any] = kind.__annotations__
    if isinstance(value, list) and len(value) == len(fields):
        value = dict(zip(fields, value, strict=True))
    if not isinstance(value, dict):
        raise FactsError(f"{where}: give {', '.join(fields)}.")
    for key in value.keys() - fields.keys():
        raise FactsError(f"{where}: `{key}` is no key; the keys are {', '.join(fields)}.")
    for key in fields.keys() - value.keys() - vars(kind)["_field_defaults"].keys():
        raise FactsError(f"{where}: `{key}` is missing.")
    return kind(**{key: _value(fields[key], item, f"{where}, {key}") for key, item in value.items()})


def _value(hint: Any, value: Any, where: str) -> Any:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):  # TOML has no null, so an optional value that is given is of the other type
        return _value(next(each for each in arguments if each is not NoneType), value, where)
    if origin is Literal:
        if value not in arguments:
            raise FactsError(f"{where}: {value!r} is not one of {', '.join(map(repr, arguments))}.")
        return value
    if origin in (tuple, frozenset) and isinstance(value, list):
        return origin(_value(arguments[0], item, where) for item in value)
    if origin is dict and isinstance(value, dict):
        return {key: _value(arguments[1], item, f"{where}.{key}") for key, item in value.items()}
    if hasattr(hint, "_fields"):
        return decode(hint, value, where)
    if type(value) is hint or (hint is float and type(value) is int):
        return value
    raise FactsError(
        f"{where}: {value!r} is not of the type {'list' if origin in (tuple, frozenset) else hint.__name__}."
    )
