"""The part of JSON Schema that the API can enforce, for strict tools and output formats."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple

from tutorial.rules.facts import Model
from tutorial.rules.facts.tables import table
from tutorial.rules.report import Finding
from tutorial.rules.schemas.draft import keywords, subschemas
from tutorial.rules.schemas.references import reach_of, resolve
from tutorial.rules.target import rejected, rejected_if, uncertain
from tutorial.rules.values import Json, JsonObject, as_list, as_object, as_text, dig

_RULE = "schema-feature-unsupported"
_SAYS_WHAT_IT_IS = frozenset({"type", "enum", "const", "$ref", "anyOf", "allOf", "oneOf", "not"})
# Escapes and classes are matched only to be stepped over.
_PATTERN_PARTS = re.compile(r"(\\[1-9bB]|\\k<|\(\?<?[=!]|\(\?P=)|\\.|\[(?:\\.|[^\]\\])*+\]?", re.DOTALL)


class Review(NamedTuple):
    """No source says how parameters behind a reference are counted, so each count has two bounds."""

    findings: list[Finding]
    least: Counter[str]  # of `optional` parameters and `unions`, with each definition that is used counted once
    most: Counter[str]  # with every reference inlined, and the unused definitions too


def review(root: JsonObject, root_path: str, model: Model | None) -> Review:
    reach = reach_of(root)
    result = Review([], Counter(), Counter())
    if reach.cycle:
        result.findings.append(rejected("schema-recursive", root_path, cycle=" -> ".join(reach.cycle)[:200]))
    for path, schema in subschemas(root, root_path):
        uses = reach.uses[id(schema)]
        found = [*_structure(schema, path), *_keywords(schema, path, model), *_values(root, schema, path)]
        result.findings.extend(found if uses else (each._replace(outcome="uncertain") for each in found))
        for name, count in _parameters(schema).items():
            result.least[name] += count * bool(uses)
            result.most[name] += count * max(uses, 1)
    return result


def _parameters(schema: JsonObject) -> dict[str, int]:
    properties, required = as_object(schema.get("properties")), set(map(as_text, as_list(schema.get("required"))))
    unions = [each for each in properties.values() if dig(each, "anyOf") or len(as_list(dig(each, "type"))) > 1]
    return {"optional": len(properties.keys() - required), "unions": len(unions)}


def _types(schema: JsonObject) -> list[Json]:
    return as_list(schema.get("type")) or [schema.get("type")]


def _structure(schema: JsonObject, path: str) -> Iterator[Finding]:
    if "object" in _types(schema) and schema.get("additionalProperties") is not False:
        is_composed = "additionalProperties" not in schema and not schema.keys().isdisjoint({"$ref", "allOf", "anyOf"})
        yield rejected_if(not is_composed, "schema-not-closed", path)
    if _SAYS_WHAT_IT_IS.isdisjoint(schema):
        yield rejected_if(not schema and not path.endswith("items"), _RULE, path, variant="untyped")
    for name, value in as_object(schema.get("properties")).items():
        if type(value) is bool:
            yield rejected_if(value, _RULE, f"{path}.properties.{name}", variant="untyped")
    if "anyOf" in schema and not schema.keys().isdisjoint({"type", "properties"}):
        yield uncertain(_RULE, f"{path}.anyOf", variant="beside")
    branches = as_list(schema.get("allOf"))
    if any(dig(branch, "$ref") for branch in branches):  # newer pages allow it when it stands alone
        yield rejected_if(len(branches) > 1, _RULE, f"{path}.allOf", variant="merged")


def _keywords(schema: JsonObject, path: str, model: Model | None) -> Iterator[Finding]:
    limits, types = table("schemas")["enforced"], _types(schema)
    for word, value in schema.items():
        at = f"{path}.{word}"
        if word in _refused():
            beside = _refused()[word]
            kind = next((each for each in beside if each in types), beside[0])
            certain = (kind in types or kind == "any") and value is not False
            yield rejected_if(
                certain, _RULE, at, keyword=word, kind=kind, variant="anywhere" if kind == "any" else None
            )
        elif word in _doubted():
            yield uncertain(_RULE, at, keyword=word, variant="doubted")
        elif word not in keywords() and model and "standard-keywords-only" in model.quirks:
            params = {"variant": "nonstandard", "keyword": word[:80], "model": model.name}
            yield rejected_if(word in limits["nonstandard"], _RULE, at, **params)


def _values(root: JsonObject, schema: JsonObject, path: str) -> Iterator[Finding]:
    types, formats = _types(schema), table("schemas")["enforced"]["formats"]
    if schema.get("minItems") not in (None, 0, 1):
        yield rejected_if("array" in types, _RULE, f"{path}.minItems", variant="least")
    if schema.get("format") not in (None, *formats):
        yield rejected_if("string" in types, _RULE, f"{path}.format", variant="format", formats=", ".join(formats))
    if any(type(each) in (dict, list) for each in as_list(schema.get("enum"))):
        yield rejected(_RULE, f"{path}.enum", variant="enum")
    if any(_PATTERN_PARTS.findall(as_text(schema.get("pattern")))):
        yield rejected_if("string" in types, _RULE, f"{path}.pattern", variant="pattern")
    if (reference := as_text(schema.get("$ref"))) and resolve(root, reference) is None:
        is_external = not reference.startswith("#") and "$id" not in root
        yield rejected_if(is_external, _RULE, f"{path}.$ref", variant="reference")


@cache
def _refused() -> Mapping[str, list[str]]:
    rows = table("schemas")["enforced"]["refused"]
    return {word: types.split() for types, words in rows.items() for word in words.split()}


@cache
def _doubted() -> frozenset[str]:
    return frozenset(table("schemas")["enforced"]["doubted"].split())
