"""The facts are well formed, and know everything that the pinned SDK knows."""

import re
import tomllib
from pathlib import Path
from types import UnionType
from typing import Literal, Required, Union, get_args, get_origin

import pytest
from anthropic.types import AnthropicBetaParam, Model
from anthropic.types.beta.message_create_params import MessageCreateParamsStreaming
from typing_extensions import get_type_hints, is_typeddict

from tutorial.rules import check, facts
from tutorial.rules.facts.decoding import FactsError
from tutorial.rules.facts.tables import source, table
from tutorial.rules.shapes import shape

STALE = "The SDK knows more than our facts do. docs/facts.md says how to add these."
REQUEST = get_type_hints(MessageCreateParamsStreaming)


def leaves(hint):
    """The literal values and typed dicts that a type hint allows, through unions and lists."""
    if get_origin(hint) is Literal:
        return list(get_args(hint))
    if is_typeddict(hint):
        return [hint]
    return [leaf for part in get_args(hint) for leaf in leaves(part)]


def by_tag(hint, field="type"):
    return {tag: get_type_hints(kind) for kind in leaves(hint) for tag in leaves(get_type_hints(kind)[field])}


MESSAGES = by_tag(REQUEST["messages"], "role")
BLOCKS = by_tag(MESSAGES["user"]["content"])
SERVER_RESULTS = {
    tag: fields
    for tag, fields in by_tag(MESSAGES["assistant"]["content"]).items()
    if tag.endswith("_tool_result") and tag != "mcp_tool_result"
}


def test_every_model_of_the_sdk_is_known():
    assert len(leaves(Model)) > 10
    assert [model for model in leaves(Model) if facts.find_model(model) is None] == [], STALE


def test_every_beta_of_the_sdk_is_familiar():
    assert set(leaves(AnthropicBetaParam)) - facts.familiar_betas() == set(), STALE


def test_every_request_field_of_the_sdk_is_known():
    assert REQUEST.keys() <= shape("request").fields.keys(), STALE


@pytest.mark.parametrize(
    ("role", "name"), [("user", "message"), ("assistant", "message"), ("system", "system-message")]
)
def test_every_message_field_of_the_sdk_is_known(role, name):
    allowed = {key for key, field in shape(name).fields.items() if field.types}
    assert MESSAGES.keys() == {"user", "assistant", "system"}, STALE
    assert MESSAGES[role].keys() == allowed, STALE


@pytest.mark.parametrize(
    ("name", "hint"),
    [
        ("block", MESSAGES["user"]["content"]),
        ("block", MESSAGES["assistant"]["content"]),
        ("block", MESSAGES["system"]["content"]),
        ("result-block", BLOCKS["tool_result"]["content"]),
        ("added-tool", BLOCKS["tool_addition"]["tool"]),
        ("removed-tool", BLOCKS["tool_removal"]["tool"]),
        ("image-source", BLOCKS["image"]["source"]),
        ("document-source", BLOCKS["document"]["source"]),
        ("tool", REQUEST["tools"]),
        ("thinking", REQUEST["thinking"]),
        ("tool-choice", REQUEST["tool_choice"]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_every_type_of_the_sdk_is_known_with_all_its_fields(name, hint):
    kinds = by_tag(hint)
    assert kinds
    assert kinds.keys() - shape(name).rows.keys() == set(), STALE
    for tag, fields in kinds.items():
        faults = shape(name).faults({**dict.fromkeys(fields), "type": tag})
        assert [(tag, fault.path) for fault in faults if fault.rule == "unknown-field"] == [], STALE


JSON_TYPES = {str: "string", int: "integer", bool: "boolean", type(None): "null", dict: "object"}


def json_types(hint):
    origin = get_origin(hint) or hint
    if origin is Literal:
        return {"string"}
    if is_typeddict(hint):
        return {"object"}
    if origin in (Union, UnionType):
        return set().union(*map(json_types, get_args(hint)))
    return {JSON_TYPES.get(origin, "array")}


def assert_same_fields(row, kind):
    hints, extras = get_type_hints(kind), get_type_hints(kind, include_extras=True)
    assert row.fields.keys() == hints.keys(), kind
    for name in hints.keys() - {"type"}:
        field, types = row.fields[name], json_types(hints[name])
        assert set(field.names) == types, (kind, name)
        assert field.required == (get_origin(extras[name]) is Required and "null" not in types), (kind, name)
        if (inner := (field.items or field).shape) not in ("", "block", "marker"):
            assert_same_shape(inner, hints[name])


def assert_same_shape(name, hint):
    for kind in leaves(hint):
        tags = leaves(get_type_hints(kind).get("type")) if hasattr(shape(name), "rows") else [None]
        for tag in tags:
            if tag != "custom":
                assert_same_fields(shape(name).variant(tag) if tag else shape(name), kind)


@pytest.mark.parametrize(
    ("name", "hint"),
    [
        ("tool", REQUEST["tools"]),
        ("citation", BLOCKS["text"]["citations"]),
        *(("server-result", fields["content"]) for tag, fields in SERVER_RESULTS.items()),
    ],
    ids=["tool", "citation", *SERVER_RESULTS],
)
def test_built_in_tools_results_and_citations_have_exactly_the_fields_of_the_sdk(name, hint):
    assert leaves(hint)
    assert_same_shape(name, hint)


def test_every_row_cites_sources_that_exist():
    rows = [*table("models").values(), *table("platforms").values(), table("betas"), table("shapes"), table("built-in")]
    assert all(source(key).url.startswith("https://") for row in rows for key in row.get("sources", ()))
    assert all(model.sources and model.checked for model in facts.models().values())


@pytest.fixture
def add_model(monkeypatch):
    def add(text):
        rows = tomllib.loads(text)
        for name, row in rows.items():
            monkeypatch.setitem(table("models"), name, row)
        facts._model.cache_clear()
        return facts._model(next(iter(rows)))

    yield add
    for cached in (facts._model, facts._find_model, facts.models):
        cached.cache_clear()


def test_the_manuals_new_model_can_be_pasted_into_the_table(add_model):
    manual = (Path(__file__).parents[2] / "docs" / "facts.md").read_text(encoding="utf-8")
    row = re.search(r"```toml\n(\[claude-.*?)```", manual, re.DOTALL)[1]
    model = add_model(row)
    report = check([{"model": model.id, "max_tokens": 9, "messages": [{"role": "user", "content": "Hi"}]}])
    assert (report.requests[0].findings, report.totals.cost > 0) == ([], True)


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ('prefix_check = "alway"', "prefix_check: 'alway' is not one of 'always'"),
        ('quirks = ["acount-bound"]', "quirks: 'acount-bound' is not one of"),
        ('takes = "prefill"', "takes: 'prefill' is not of the type list"),
        ('min_cache_tokens = "512"', "is not of the type int"),
        ("prices = [1, 2, 3]", "prices: give input, write_5m"),
        ("prices = [3, 3.75, 6, 15, 0.15]", "prices: the order is input"),
        ("price = 1", "`price` is no key"),
        ('reads = ["opus-5"]', "there is no model 'opus-5'"),
    ],
)
def test_a_mistake_in_a_row_is_an_error_that_names_its_place(add_model, line, complaint):
    with pytest.raises(FactsError, match=rf"models.toml, \[claude-new\].*{complaint}"):
        add_model(f'[claude-new]\nlike = "claude-opus-5-6"\nname = "New"\nsources = []\nchecked = 2027-01-02\n{line}')


def test_a_new_model_inherits_no_date_on_which_it_was_checked(add_model):
    with pytest.raises(FactsError, match="`checked` is missing"):
        add_model('[claude-new]\nlike = "claude-opus-5-6"\nname = "New"\nsources = ["SDK"]')


def test_every_model_has_a_name_of_its_own_and_an_id_that_can_be_found():
    models = facts.models().values()
    assert len({model.name for model in models}) == len(models)
    assert [model.id for model in models if facts.find_model(model.id) != model] == []


@pytest.mark.parametrize(
    ("spelled", "plain"),
    [
        ("claude-sonnet-5", "claude-sonnet-5"),
        ("claude-sonnet-5-6", "claude-sonnet-5-6"),
        ("claude-haiku-4-5@20251001", "claude-haiku-4-5"),
        ("anthropic.claude-opus-4-6-v1", "claude-opus-4-6"),
        ("us-gov.anthropic.claude-sonnet-4-5-20250929-v1:0", "claude-sonnet-4-5"),
        ("arn:aws:bedrock:us-east-1:1:inference-profile/global.anthropic.claude-fable-5-2", "claude-fable-5-2"),
        ("claude-sonnet-5-7", None),
        ("claude-opus-5-5-20260101", None),
        ("Claude-Opus-5", None),
        (["claude-opus-5"], None),
    ],
)
def test_a_model_id_is_matched_exactly_in_any_platforms_spelling(spelled, plain):
    model = facts.find_model(spelled)
    assert (model and model.id) == plain


def test_a_long_prompt_costs_more_only_on_the_model_that_says_so():
    haiku, sonnet = facts.find_model("claude-haiku-5-5"), facts.find_model("claude-sonnet-5-5")
    assert (haiku.prices_for(100_000).input, haiku.prices_for(100_001).input) == (0.10, 0.50)
    assert sonnet.prices_for(500_000) == (2, 2.50, 4, 0.10, 10)


@pytest.mark.parametrize(
    ("reader", "producer", "expected"),
    [
        ("opus-5-5", "haiku-5-5", True),
        ("fable-5-1", "haiku-5-5", False),
        ("haiku-5-5", "opus-4-8", True),
        ("opus-5-6", "opus-5-5", None),
    ],
)
def test_who_reads_whose_thinking(reader, producer, expected):
    assert facts.find_model(f"claude-{reader}").reads_thinking_of(facts.find_model(f"claude-{producer}")) is expected
