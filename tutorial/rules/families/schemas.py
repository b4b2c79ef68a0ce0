"""The schemas of custom tools, and the limits on the schemas that the API enforces."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tutorial.rules.facts.tables import table
from tutorial.rules.family import Family
from tutorial.rules.report import Finding
from tutorial.rules.request import Request, Setup
from tutorial.rules.schemas.draft import invalid_keywords, subschemas
from tutorial.rules.schemas.enforced import Review, review
from tutorial.rules.target import rejected, rejected_if, uncertain
from tutorial.rules.toolbox import definitions
from tutorial.rules.values import JsonObject, as_object, dig

_KEY = re.compile(r"[a-zA-Z0-9_.-]{1,64}")
_MAY_BE_NULL = ("properties", "required")  # at the root, by the SDK's types


class _Enforced(NamedTuple):
    path: str
    review: Review
    is_tool: bool = False
    is_loaded: bool = True  # no source says whether a tool counts before the model sees it


def _tools(setup: Setup) -> Iterator[Finding]:
    for tool in setup.tools:
        yield from _input_schema(tool.raw, tool.path)
    yield from _format_schema(setup)
    enforced = _declared(setup)
    yield from (finding for each in enforced for finding in each.review.findings)
    yield from _totals(enforced)


def _request(request: Request) -> Iterator[Finding]:
    """The tools that messages define."""
    latest: dict[str, _Enforced] = {}
    for holder, tool in definitions(request):
        if holder.type == "tool_addition":
            path = f"{holder.path}.tool.definition"
            yield from _input_schema(tool, path)
            for each in _strict_tool(request, tool, path):
                yield from each.review.findings
                latest[holder.name] = each._replace(is_loaded=False)
    if latest and not any(_totals(declared := _declared(request))):
        yield from _totals([*declared, *latest.values()])


def _schema_of(tool: JsonObject) -> JsonObject:
    return as_object(tool.get("input_schema")) if tool.get("type") in (None, "custom") else {}


def _input_schema(tool: JsonObject, tool_path: str) -> Iterator[Finding]:
    root, root_path = _schema_of(tool), f"{tool_path}.input_schema"
    for word in ("oneOf", "allOf", "anyOf"):
        if root.get(word) is not None:
            yield rejected("schema-root-union", f"{root_path}.{word}", tool=tool_path, keyword=word)
    for path, schema in subschemas(root, root_path):
        is_root = schema is root
        for word in invalid_keywords(schema):
            is_unset = is_root and schema[word] is None
            if not (is_root and word == "type") and not (is_unset and word in _MAY_BE_NULL):
                yield rejected_if(not is_unset, "schema-invalid", f"{path}.{word}", tool=tool_path, keyword=word)
        for key in as_object(schema.get("properties")):
            if not _KEY.fullmatch(key):
                params = {"tool": tool_path, "key": key[:80], "variant": None if is_root else "nested"}
                yield rejected_if(is_root, "schema-key-malformed", f"{path}.properties", **params)


def _format_schema(setup: Setup) -> Iterator[Finding]:
    """The reports of an invalid schema are all about tools."""
    format_path, output_format = setup.output_format
    for path, schema in subschemas(dig(output_format, "schema"), f"{format_path}.schema"):
        for word in invalid_keywords(schema):
            yield uncertain("schema-invalid", f"{path}.{word}", variant="format", keyword=word)


def _declared(setup: Setup) -> list[_Enforced]:
    enforced = [each for tool in setup.tools for each in _strict_tool(setup, tool.raw, tool.path)]
    path, output_format = setup.output_format
    if type(schema := dig(output_format, "schema")) is dict:
        enforced.append(_Enforced(f"{path}.schema", review(schema, f"{path}.schema", setup.model)))
    return enforced


def _strict_tool(setup: Setup, tool: JsonObject, tool_path: str) -> Iterator[_Enforced]:
    if tool.get("strict") is True and (schema := _schema_of(tool)):
        path = f"{tool_path}.input_schema"
        yield _Enforced(path, review(schema, path, setup.model), True, tool.get("defer_loading") is not True)


def _totals(enforced: list[_Enforced]) -> Iterator[Finding]:
    limits = table("schemas")["enforced"]["most"]
    tools = [each for each in enforced if each.is_tool]
    if len(tools) > limits["tools"]:
        certain = sum(each.is_loaded for each in tools) > limits["tools"]
        yield rejected_if(certain, "too-many-strict-tools", "tools", count=len(tools), limit=limits["tools"])
    for name in ("optional", "unions") if enforced else ():
        limit, largest = limits[name], max(enforced, key=lambda each: each.review.most[name])
        least = sum(each.review.least[name] for each in enforced if each.is_loaded)
        most = sum(each.review.most[name] for each in enforced)
        if most > limit:
            params = {"variant": name, "count": least if least > limit else most, "limit": limit}
            yield rejected_if(least > limit, "schema-too-complex", largest.path, **params)
        elif (
            largest.review.most[name] > limit / 2
        ):  # one schema at the limit was refused, and where that starts is unknown
            yield uncertain("schema-too-complex", largest.path)


FAMILY = Family(tools=_tools, request=_request)
