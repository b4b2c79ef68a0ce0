import json
import subprocess
import sys
from base64 import b64encode, encodebytes
from itertools import product
from random import Random

import pytest

from tests.rules import pictures
from tests.rules.conversations import last, request
from tutorial.formats.phrases import unestimated_note
from tutorial.rules import check
from tutorial.rules.fingerprint import Fingerprint
from tutorial.rules.tokens import UNESTIMATED, text_tokens
from tutorial.words import LANGUAGES

OLD, NEW = "claude-sonnet-4-6", "claude-opus-5-5"
PROSE = "The parcel left our depot this morning, and the driver expects to be with you before noon. "


def cache_of(*blocks, model=OLD, **fields):
    return last([request([{"role": "user", "content": list(blocks) or "Hi"}], model=model, **fields)]).cache


def added_by(model=OLD, **fields):
    return cache_of(model=model, **fields).total_tokens - cache_of(model=model).total_tokens


def image(width, height):
    return {
        "type": "image",
        "source": {"type": "base64", "media_type": "image/png", "data": pictures.png(width, height)},
    }


def test_a_token_starts_at_each_word_digit_and_mark_but_not_at_each_space_of_an_indent():
    assert text_tokens(PROSE * 10) == pytest.approx(190, rel=0.05)
    assert text_tokens("f(x[0], 12);" * 10) == pytest.approx(100, rel=0.05)
    assert text_tokens("        return total\n" * 10) == pytest.approx(30, rel=0.05)
    assert text_tokens("订单到了吗" * 10) == 50
    assert text_tokens("x" * 800) == 100


def test_italian_counts_at_the_vendors_rate_and_english_with_one_accent_does_not():
    italian = "Il pacco è partito stamattina dal nostro deposito, e il corriere prevede di arrivare presto. " * 10
    assert len(italian) / text_tokens(italian) == pytest.approx(3.4)
    assert text_tokens(f"{PROSE * 10}café") == pytest.approx(text_tokens(PROSE * 10), abs=1)


def test_the_rules_of_a_table_take_little():
    assert text_tokens(f"|{'-' * 40}|{'=' * 40}|\n") < 20


@pytest.mark.parametrize("encode", [b64encode, encodebytes])
def test_base64_takes_more_than_a_token_for_two_characters(encode):
    encoded = encode(Random(1).randbytes(3000)).decode()
    assert 1 < len(encoded) / text_tokens(f'{{"screenshot": "{encoded}"}}') < 2
    assert text_tokens("x" * len(encoded)) == len(encoded) / 8


def test_the_later_tokenizer_makes_more_of_the_same_text():
    assert added_by(NEW, system=PROSE * 50) == pytest.approx(1.3 * added_by(OLD, system=PROSE * 50), abs=2)


@pytest.mark.parametrize(("model", "usual", "forced"), [(OLD, 497, 589), ("claude-opus-4-7", 675, 804)])
def test_the_first_tool_brings_the_models_tool_prompt(model, usual, forced):
    one, two = (added_by(model, tools=tools) for tools in (["a"], ["a", "b"]))
    assert one - (two - one) == pytest.approx(usual, abs=2)
    assert added_by(model, tools=["a"], tool_choice={"type": "any"}) - one == forced - usual


def test_a_description_counts_the_same_inside_a_schema():
    def tool(outside, inside):
        return {"name": "a", "description": outside, "input_schema": {"type": "object", "description": inside}}

    assert added_by(tools=[tool("", PROSE * 20)]) == pytest.approx(added_by(tools=[tool(PROSE * 20, "")]), abs=2)


@pytest.mark.parametrize(
    ("model", "width", "height", "tokens"),
    [
        (OLD, 1920, 1080, 1560),
        (NEW, 1920, 1080, 2691),
        (OLD, 1080, 1920, 1560),
        (NEW, 29, 28, 2),
        (OLD, 8000, 1, 56),
        (NEW, 2**32 - 1, 2**32 - 1, 69 * 69),
    ],
)
def test_an_image_takes_a_token_for_each_patch_once_it_is_scaled(model, width, height, tokens):
    cache = cache_of(image(width, height), model=model)
    assert cache.total_tokens - cache_of(image(1, 1), model=model).total_tokens == tokens - 1
    assert cache.unestimated == ()


def test_a_conversation_that_changes_model_is_counted_again():
    old, new = (request([{"role": "user", "content": [image(1920, 1080)]}], model=m, system=PROSE) for m in (OLD, NEW))
    assert last([old, new]).cache.total_tokens == last([new]).cache.total_tokens


@pytest.mark.parametrize(
    ("blocks", "fields", "parts"),
    [
        ([{"type": "document", "source": {"type": "base64", "data": "JVBE"}}], {}, ("pdf",)),
        ([{"type": "document", "source": {"type": "file", "file_id": "file_1"}}], {}, ("file",)),
        ([{"type": "document", "source": {"type": "text", "data": PROSE}}], {}, ()),
        ([{"type": "tool_result", "content": [{"type": "image", "source": {"type": "url"}}]}], {}, ("image",)),
        ([], {"tools": [{"type": "web_search_20250305", "name": "web_search"}]}, ("server-tool",)),
        ([], {"tools": [{"type": "mcp_toolset", "mcp_server_name": "a"}]}, ("mcp",)),
        ([], {"tools": [{"type": "bash_20250124", "name": "bash"}, "web_search_orders"]}, ()),
        ([{"type": "thinking", "thinking": "", "signature": "E" * 900}], {}, ("hidden-thinking",)),
        ([{"type": "thinking", "thinking": PROSE, "signature": "E" * 900}], {}, ()),
    ],
)
def test_a_part_that_cannot_be_estimated_is_named(blocks, fields, parts):
    assert cache_of(*blocks, **fields).unestimated == parts


def test_the_json_and_the_totals_name_those_parts_and_each_has_words():
    report = check([request(["user: <image> https://example.com/a.png"])])
    assert report.to_dict()["requests"][0]["cache"]["unestimated"] == ["image"]
    assert report.totals.unestimated == ("image",)
    notes = {unestimated_note([part], lang) for part in UNESTIMATED for lang in LANGUAGES}
    assert len(notes) == len(UNESTIMATED) * len(LANGUAGES)
    assert unestimated_note((), "en") == ""


@pytest.mark.parametrize(("factor", "status"), [(1, 0), (2, 1)])
def test_the_benchmark_fails_when_the_estimate_misses_recorded_usage(tmp_path, factor, status):
    body = request(["user: " + PROSE], model=OLD)["body"]
    usage = {"input_tokens": 3, "cache_read_input_tokens": 24 * factor}
    lines = [json.dumps({"source": f"chat {number}", "body": body, "usage": usage}) for number in range(8)]
    (tmp_path / "calls.jsonl").write_text("\n".join(lines))
    run = subprocess.run([sys.executable, "-m", "benchmarks.tokens", tmp_path], capture_output=True, check=False)
    assert (run.returncode, b"Text and custom tools" in run.stdout) == (status, True)


VALUES = ["", " \n", "Hi", " Two words. ", "Perché no? " * 30, None, 0, {}, {"a": None}, [], [{"text": " "}]]
VALUES += [[{"type": "text", "text": text}] for text in (" ", "Hi ")]


@pytest.mark.parametrize(
    ("kind", "fields"),
    [
        ("text", ["text"]),
        ("thinking", ["thinking", "signature"]),
        ("tool_use", ["id", "name", "input"]),
        ("tool_result", ["tool_use_id", "content"]),
    ],
)
@pytest.mark.parametrize(
    "extra", [{}, {"cache_control": {"a": 1}}, {"cache_control": "ephemeral"}, {"is_error": False}]
)
def test_a_common_block_is_read_alike_with_and_without_a_field_that_says_nothing(kind, fields, extra):
    for values in product(VALUES, repeat=len(fields)):
        block = {"type": kind, **dict(zip(fields, values, strict=True)), **extra}
        bare, full = Fingerprint(block, "user"), Fingerprint(block | {"citations": None}, "user")
        assert (bare.exact, bare.loose, bare.doubts, bare.traits) == (full.exact, full.loose, full.doubts, full.traits)
        assert bare.size == pytest.approx(full.size)
