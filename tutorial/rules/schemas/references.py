"""Follows the `$ref`s of a schema: what its root reaches, how often, and whether it reaches itself."""

from collections import Counter
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple
from urllib.parse import unquote

from tutorial.rules.schemas.draft import DEFINITIONS, subschemas
from tutorial.rules.values import Json, JsonObject, as_text

_MANY = 10_000  # references can double the count at each step, and every limit is far lower


class Reach(NamedTuple):
    uses: Counter[int]  # by the identity of each schema that is reached: how many copies inlining would make
    cycle: list[str]  # the names along a circle of references, if there is one


def resolve(root: JsonObject, reference: str) -> Json:
    """What a reference points at inside the root; None if that is nothing."""
    start, *steps = unquote(reference).split("/")
    value: Json = root if start == "#" else None
    for step in steps:
        if type(value) is list:
            value = value[int(step)] if step.isdecimal() and len(step) < 9 and int(step) < len(value) else None
        else:
            value = value.get(step.replace("~1", "/").replace("~0", "~")) if type(value) is dict else None
    return value


def reach_of(root: JsonObject) -> Reach:
    names = {id(root): "#"}
    members: dict[int, list[JsonObject]] = {}
    referrers: dict[int, list[int]] = {id(root): []}
    waiting = [root]
    while waiting:
        target = waiting.pop()
        members[id(target)] = [schema for _, schema in subschemas(target, "", skip=DEFINITIONS)]
        for reference in (as_text(schema.get("$ref")) for schema in members[id(target)]):
            if type(found := resolve(root, reference)) is dict:
                if id(found) not in names:
                    names[id(found)] = reference.rpartition("/")[2]
                    waiting.append(found)
                referrers.setdefault(id(found), []).append(id(target))
    try:
        order = list(TopologicalSorter(referrers).static_order())
    except CycleError as error:
        reached = {id(schema) for schemas in members.values() for schema in schemas}
        return Reach(Counter(reached), [names[key] for key in error.args[1]])
    copies: dict[int, int] = {}
    uses: Counter[int] = Counter()
    for key in order:
        copies[key] = min(_MANY, sum(copies[referrer] for referrer in referrers[key])) or 1
        uses.update(dict.fromkeys(map(id, members[key]), copies[key]))
    return Reach(uses, [])
