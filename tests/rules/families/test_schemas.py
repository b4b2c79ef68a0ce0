import pytest
from hypothesis import given
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from tests.rules.families.notation import ASK, defining, faults, findings
from tutorial.rules.schemas.draft import invalid_keywords, keywords, subschemas

STRING = {"type": "string"}
UNSUPPORTED = "schema-feature-unsupported"
METASCHEMA = Draft202012Validator(Draft202012Validator.META_SCHEMA)


def closed(properties, **more):
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    } | more


def tool(schema, name="find", **fields):
    return {"name": name, "input_schema": schema, **fields}


def strict(schema, name="find", **fields):
    return tool(schema, name, strict=True, **fields)


def as_format(schema):
    return {"format": {"type": "json_schema", "schema": schema}}


def optional(count):
    return closed({f"p{number}": STRING for number in range(count)}, required=[])


def unions(count):
    return closed({f"p{number}": {"type": ["string", "null"]} for number in range(count)})


def tools_of(*schemas, **fields):
    return [strict(schema, f"tool_{number}", **fields) for number, schema in enumerate(schemas)]


VALUES = [None, True, 0, 1, -1, 2.0, 1.5, "", "string", "a#b", "a#", [], ["a"], ["a", "a"], ["null", "array"], [{}], {}]
VALUES += [[1], {"a": True}, {"a": ["b"]}, {"a": 1}, {"a": {"type": "text"}}, {"type": "text"}]


def is_valid(schema):
    return not any(invalid_keywords(each) for _, each in subschemas(schema, ""))


def test_the_keywords_are_those_of_the_draft():
    from jsonschema_specifications import REGISTRY

    parts = [REGISTRY.contents(uri) for uri in REGISTRY if "2020-12" in uri]
    assert set(keywords()) == {word for part in parts for word in part["properties"]}


@pytest.mark.parametrize("keyword", keywords())
def test_each_keyword_takes_the_values_that_jsonschema_allows(keyword):
    assert [value for value in VALUES if is_valid({keyword: value}) != METASCHEMA.is_valid({keyword: value})] == []


@given(
    st.recursive(
        st.sampled_from(VALUES),
        lambda inner: (
            st.dictionaries(st.sampled_from([*keywords(), "other"]), inner, max_size=2) | st.lists(inner, max_size=2)
        ),
    )
)
def test_a_nested_schema_is_valid_exactly_when_jsonschema_says_so(value):
    for schema in ({"properties": {"a": value}}, {"anyOf": value}, {"items": value}, {"other": value}):
        assert is_valid(schema) == METASCHEMA.is_valid(schema)


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"properties": None, "required": None}, []),
        ({"$schema": "http://json-schema.org/draft-07/schema#", "nullable": True}, []),
        ({"properties": {"a.b-c_": {"oneOf": [STRING], "minimum": 1}, "x" * 64: True}}, []),
        ({"properties": {"anyOf": STRING, "items": STRING, "type": {"default": {"type": 7}}}}, []),
        ({"properties": {"next": {"$ref": "#"}}}, []),
        ({"allOf": [{}]}, ["schema-root-union"]),
        ({"properties": {"x" * 65: STRING}}, ["schema-key-malformed"]),
        ({"properties": {"$top": STRING}}, ["schema-key-malformed"]),
        ({"properties": {"query": {"properties": {"$top": STRING}}}}, ["schema-key-malformed?"]),
        ({"properties": {"a": {"type": "str"}}}, ["schema-invalid"]),
        ({"properties": {"a": {"required": True}}}, ["schema-invalid"]),
        ({"$defs": {"a": {"exclusiveMinimum": True}}}, ["schema-invalid"]),
        ({"description": None}, ["schema-invalid?"]),
    ],
)
def test_the_schema_of_any_custom_tool(fields, expected):
    given = tool({"type": "object"} | fields)
    assert faults(tools=[given]) == expected
    assert faults(ASK, defining(given), tools=["get_order"], betas=["inline-tools"]) == expected


@pytest.mark.parametrize(
    ("part", "expected"),
    [
        ({"type": "array", "items": STRING, "minItems": 1}, []),
        ({"type": "string", "format": "uuid", "default": "", "title": "Id"}, []),
        ({"enum": ["a", 1, None, True]}, []),
        ({"const": {"minimum": 1}}, []),
        ({"allOf": [STRING, {"enum": ["a"]}]}, []),
        ({"$ref": "#/$defs/a~1b"}, []),
        (closed({"minimum": STRING, "nullable": STRING}), []),
        ({"type": "string", "pattern": r"^(?:a|b)[\b(?=]\\b\d{1,3}(?<name>x)$"}, []),
        ({"type": ["integer", "null"], "maximum": 9}, [UNSUPPORTED]),
        ({"type": "number", "multipleOf": 2}, [UNSUPPORTED]),
        ({"type": "string", "minimum": 1}, [f"{UNSUPPORTED}?"]),
        ({"type": "string", "maxLength": 9}, [f"{UNSUPPORTED}?"]),
        ({"type": "array", "minItems": 2}, [UNSUPPORTED]),
        ({"type": "array", "maxItems": 2}, [UNSUPPORTED]),
        ({"type": "array", "uniqueItems": False}, [f"{UNSUPPORTED}?"]),
        ({"type": "string", "format": "regex"}, [UNSUPPORTED]),
        ({"type": "integer", "format": "int32"}, [f"{UNSUPPORTED}?"]),
        ({"enum": [["a"]]}, [UNSUPPORTED]),
        ({"type": "string", "pattern": r"(a)\1"}, [UNSUPPORTED]),
        ({"type": "string", "pattern": "(?<!a)b"}, [UNSUPPORTED]),
        ({"type": "string", "pattern": r"[a]\bword"}, [UNSUPPORTED]),
        ({"$ref": "https://example.com/a.json"}, [UNSUPPORTED]),
        ({"$ref": "#/$defs/missing"}, [f"{UNSUPPORTED}?"]),
        ({"allOf": [{"$ref": "#/$defs/a~1b"}, STRING]}, [UNSUPPORTED]),
        ({"allOf": [{"$ref": "#/$defs/a~1b"}]}, [f"{UNSUPPORTED}?"]),
        ({"oneOf": [STRING]}, [UNSUPPORTED]),
        (True, [UNSUPPORTED]),
        ({}, [UNSUPPORTED]),
        ({"type": "string", "nullable": True}, [UNSUPPORTED]),
        ({"type": "string", "x-order": 1}, [f"{UNSUPPORTED}?"]),
        ({"type": "array", "items": {"type": "object"}}, ["schema-not-closed"]),
        (closed({}, additionalProperties=STRING), ["schema-not-closed"]),
        ({"anyOf": [{"$ref": "#"}, {"type": "null"}]}, ["schema-recursive"]),
    ],
)
def test_a_schema_that_the_api_enforces(part, expected):
    schema = closed({"value": part}) | {"$defs": {"a/b": STRING}}
    assert faults(tools=[strict(schema)]) == faults(output_config=as_format(schema)) == expected
    assert faults(tools=[tool(schema)]) == []


def test_only_the_newest_models_refuse_keywords_from_outside_json_schema():
    assert faults(model="claude-opus-5-5", tools=[strict(closed({"a": STRING | {"nullable": True}}))]) == []


def test_a_fault_in_a_definition_that_nothing_uses_is_uncertain():
    unused = {"$defs": {"open": {"type": "object"}, "loop": {"$ref": "#/$defs/loop"}}}
    assert faults(tools=[strict(closed({}) | unused)]) == ["schema-not-closed?"]


def test_a_circle_of_references_is_named_as_the_api_names_it():
    schema = closed({"next": {"$ref": "#/$defs/Node"}})
    (found,) = findings(tools=[strict(schema | {"$defs": {"Node": closed({"next": {"$ref": "#/$defs/Node"}})}})])
    assert found.api_error.endswith("definitions: Node -> Node.")


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"tools": [*tools_of(*[closed({})] * 20), tool({"type": "object"})]}, []),
        ({"tools": tools_of(*[closed({})] * 21)}, ["too-many-strict-tools"]),
        (
            {"tools": [*tools_of(*[closed({})] * 20), strict(closed({}), defer_loading=True)]},
            ["too-many-strict-tools?"],
        ),
        ({"tools": tools_of(optional(12), optional(12))}, []),
        (
            {"tools": tools_of(optional(12), optional(12)), "output_config": as_format(optional(1))},
            ["schema-too-complex"],
        ),
        ({"tools": tools_of(optional(24))}, ["schema-too-complex?"]),
        ({"tools": tools_of(unions(8), unions(8))}, []),
        ({"tools": tools_of(unions(8), unions(8), closed({"a": {"anyOf": [STRING]}}))}, ["schema-too-complex"]),
        ({"tools": [tool(optional(99))]}, []),
    ],
)
def test_the_limits_are_summed_over_the_request(fields, expected):
    assert faults(**fields) == expected


def test_a_strict_tool_that_a_message_defines_may_count_too():
    fields = {"tools": tools_of(*[closed({})] * 20), "betas": ["inline-tools"]}
    assert faults(ASK, defining(strict(closed({}))), **fields) == ["too-many-strict-tools?"]


def test_references_that_double_at_each_step_are_counted_without_being_followed():
    levels = {f"d{n}": closed({side: {"$ref": f"#/$defs/d{n + 1}"} for side in "ab"}) for n in range(2000)}
    schema = closed({"a": {"$ref": "#/$defs/d0"}}) | {"$defs": levels | {"d2000": optional(1)}}
    assert faults(tools=[strict(schema)]) == ["schema-too-complex?"]


@pytest.mark.parametrize("schema", [{"type": "str"}, {"type": "array", "items": [STRING]}, STRING | {"required": True}])
def test_an_output_format_that_is_no_valid_schema_is_in_doubt(schema):
    output_config = {"format": {"type": "json_schema", "schema": closed({"a": schema})}}
    assert faults(output_config=output_config) == ["schema-invalid?"]
