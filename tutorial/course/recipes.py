"""A recipe is a function of a runnable file in a lesson's `recipes` folder, with its claimed verdicts."""

import re
from collections.abc import Mapping
from pathlib import Path

import msgspec

from tutorial.course import schema
from tutorial.course.conditions import parse_condition
from tutorial.course.excerpts import definition
from tutorial.course.files import read_text
from tutorial.course.parts import RecipePart
from tutorial.course.scenario import Json
from tutorial.labs.suite import SUFFIXES

_TESTED = re.compile(r"(?:#|//) Tested with: (.+)")


def read_recipes(file: Path, table: Json) -> list[RecipePart]:
    """The whole file, and then each function that `table` makes a claim about."""
    syntax = next((syntax for syntax, suffix in SUFFIXES.items() if file.suffix == f".{suffix}"), None)
    if syntax is None:
        raise ValueError("a file of recipes must end in `.py` or `.ts`")
    code = f"{read_text(file).rstrip()}\n"
    if not (tested := _TESTED.match(code)):
        raise ValueError("the file must open with a comment such as `# Tested with: langchain==1.7.1`")
    claims: Mapping[str, schema.Claim] = msgspec.convert(table, dict[str, schema.Claim])
    for source in (source for claim in claims.values() for source in claim.also):
        parse_condition(source)

    def part(name: str, listing: str, claim: schema.Claim | None) -> RecipePart:
        id = re.sub(r"\W+", "-", f"{file.name} {name}".strip())
        return RecipePart(id, {syntax: listing}, file=file, name=name, tested=tuple(tested[1].split()), claim=claim)

    functions = (part(name, definition(code, syntax, name, file.name), claim) for name, claim in claims.items())
    return [part("", code, None), *functions]
