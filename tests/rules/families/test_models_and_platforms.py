import pytest

from tests.notation import conversation
from tests.rules.families.notation import ASK, CALL, MARKER, SCREEN, WEB_SEARCH, faults, message, result, text
from tutorial.rules import check, facts

RETIRED, LACKING, FAST = "model-retired~", "feature-not-on-platform", "fast-mode-unavailable"
SENTENCE = "The order ships from the depot when the stock allows it. "  # about 12 tokens
LINKED = {"type": "image", "source": {"type": "url", "url": "https://example.com/parcel.png"}}


@pytest.mark.parametrize(
    ("model", "fields", "expected"),
    [
        ("fable-5-2", {}, []),
        ("mythos-5-2", {"platform": "vertex"}, []),
        ("opus-5-5", {}, []),
        ("opus-5-5", {"platform": "vertex"}, [f"{FAST}?"]),
        ("opus-5-5", {"platform": "bedrock"}, [f"{FAST}?"]),
        ("opus-5-5", {"platform": "foundry"}, [f"{FAST}?"]),
        ("opus-5-5-fast", {"platform": "foundry"}, []),
        ("opus-5", {"headers": False}, ["beta-needed~"]),
        ("opus-4-6", {"betas": ["speed"]}, [f"{FAST}~"]),
        ("opus-4-7", {"betas": ["speed"]}, [FAST]),
        ("opus-4-8", {"betas": ["speed"]}, [FAST]),
        ("fable-5-1", {}, [FAST]),
        ("opus-5-6", {}, [f"{FAST}?"]),
        ("sonnet-5-6", {}, [f"{FAST}?"]),
        ("haiku-4-5", {"speed": "standard"}, []),
    ],
)
def test_fast_mode(model, fields, expected):
    assert faults(model=f"claude-{model}", **{"speed": "fast"} | fields) == expected


@pytest.mark.parametrize(("model", "factor"), [("claude-opus-5-5", 2), ("claude-fable-5-2", 2), ("claude-opus-4-6", 1)])
def test_fast_mode_multiplies_the_price_where_it_works(model, factor):
    fields = {"model": model, "betas": ["speed"], "system": "$HANDBOOK", "cache_control": MARKER}
    standard, fast = (check(conversation(speed=speed, **fields)).totals.cost for speed in ("standard", "fast"))
    assert fast == pytest.approx(standard * factor, abs=1e-7)


@pytest.mark.parametrize("fields", [{"speed": "fast"}, {"max_tokens": 0}])
def test_a_batch_has_neither_fast_mode_nor_warming(fields):
    (request,) = conversation(model="claude-opus-5-5", headers=False, **fields)
    verdicts = [each.verdict for each in check([request, {"custom_id": "a", "params": request}]).requests]
    assert verdicts == ["accepted", "rejected"]


@pytest.mark.parametrize(
    ("spelled", "name"),
    [
        ("claude-sonnet-4-0", "Sonnet 4"),
        ("us.anthropic.claude-sonnet-4-20250514-v1:0", "Sonnet 4"),
        ("claude-opus-4-1@20250805", "Opus 4.1"),
        ("claude-3-7-sonnet-latest", "Sonnet 3.7"),
        ("claude-3-haiku-20240307", "Haiku 3"),
        ("claude-sonnet-4", None),
        ("claude-opus-4-1-20250514", None),
    ],
)
def test_a_retired_model_is_known_by_its_dated_id_and_its_aliases(spelled, name):
    model = facts.find_model(spelled)
    assert (model and model.name) == name


@pytest.mark.parametrize(
    ("model", "fields", "expected"),
    [
        ("sonnet-4-5", {}, []),
        ("sonnet-4-0", {"temperature": 0.5, "top_p": 0.9}, []),
        ("opus-4-1", {"temperature": 0.5, "top_p": 0.9}, ["sampling-conflict"]),
        ("opus-4-1", {"max_tokens": 32_001}, ["out-of-range"]),
        ("opus-4-0", {"thinking": {"type": "adaptive"}}, ["thinking-type-unsupported"]),
        ("3-7-sonnet-latest", {"max_tokens": 128_000}, ["out-of-range"]),
        ("3-7-sonnet-latest", {"max_tokens": 128_000, "betas": ["long-output"]}, []),
        ("3-5-haiku-latest", {"max_tokens": 8192}, []),
    ],
)
def test_a_retired_model_gets_advice_and_its_own_rules(model, fields, expected):
    assert faults(model=f"claude-{model}", **fields) == [*expected, RETIRED]


@pytest.mark.parametrize("model", facts.models())
def test_each_model_has_its_output_limit(model):
    limit = 64_000 if model.endswith("-4-5") else 128_000
    assert "out-of-range" not in faults(model=model, max_tokens=limit)
    assert "out-of-range" in faults(model=model, max_tokens=limit + 1)


@pytest.mark.parametrize(
    ("sentences", "fields", "expected"),
    [
        (9_000, {}, []),
        (16_000, {}, ["prompt-too-long?"]),
        (35_000, {}, ["prompt-too-long"]),
        (35_000, {"model": "claude-opus-5-6"}, []),
        (35_000, {"betas": ["context-1m-2025-08-07"]}, ["prompt-too-long?"]),
        (9_000, {"max_tokens": 64_000}, []),
        (9_000, {"max_tokens": 64_000, "model": "claude-sonnet-4-0"}, ["prompt-too-long?", RETIRED]),
    ],
)
def test_a_prompt_near_the_window_is_uncertain(sentences, fields, expected):
    assert faults(message("user", text(SENTENCE * sentences)), **{"model": "claude-haiku-4-5"} | fields) == expected


@pytest.mark.parametrize("line", ["20261231,104417250\n", "Contents ..........\n", "Заказ отправлен вчера "])
def test_text_whose_rate_is_not_measured_is_refused_only_when_its_words_alone_do_not_fit(line):
    def found(lines):
        note = {"type": "document", "source": {"type": "text", "media_type": "text/plain", "data": line * lines}}
        return [faults(message("user", block), model="claude-haiku-4-5") for block in (text(line * lines), note)]

    assert found(26_000) == [["prompt-too-long?"]] * 2
    assert found(110_000) == [["prompt-too-long"]] * 2


@pytest.mark.parametrize(
    ("model", "platform", "kind", "is_refused"),
    [
        ("haiku-5-5", "claude-api", "computer_20251124", True),
        ("fable-5-2", "vertex", "computer_20251124", True),
        ("fable-5-2", "bedrock", "computer_20251124", False),
        ("opus-5-5", "bedrock", "computer_20250124", True),
        ("opus-5-6", "bedrock", "computer_20251124", True),
        ("fable-5-1", "claude-api", "computer_20251124", False),
        ("opus-5", "claude-api", "computer_20251124", False),
    ],
)
def test_the_newer_models_need_the_computer_toolset(model, platform, kind, is_refused):
    found = faults(model=f"claude-{model}", platform=platform, tools=[{"type": kind, **SCREEN}])
    assert found == ["tool-type-unsupported"] * is_refused


@pytest.mark.parametrize(
    ("fields", "lacked_by"),
    [
        ({"tools": [WEB_SEARCH]}, ["bedrock"]),
        ({"tools": [{"type": "web_fetch_20250910", "name": "web_fetch"}]}, ["bedrock", "vertex"]),
        ({"tools": [{"type": "code_execution_20260120", "name": "code_execution"}]}, ["bedrock", "vertex"]),
        (
            {"tools": [{"type": "advisor_20260301", "name": "advisor", "model": "claude-opus-5-6"}]},
            ["bedrock", "vertex", "foundry"],
        ),
        (
            {"tools": [{"type": "bash_20250124", "name": "bash", "allowed_callers": ["code_execution_20260120"]}]},
            ["bedrock", "vertex"],
        ),
        ({"tools": [{"type": "bash_20250124", "name": "bash", "allowed_callers": ["direct"]}]}, []),
        ({"container": {"skills": [{"skill_id": "xlsx"}]}}, ["bedrock", "vertex"]),
        ({"fallbacks": "default", "betas": ["default-fallbacks"]}, ["bedrock", "vertex", "foundry"]),
        ({"messages": [message("user", LINKED)]}, ["bedrock", "vertex"]),
        (
            {"messages": [ASK, CALL, result([LINKED | {"source": {"type": "file", "file_id": "f"}}])]},
            ["bedrock", "vertex"],
        ),
    ],
)
def test_what_each_cloud_lacks(fields, lacked_by):
    messages, others = fields.get("messages", [ASK]), {name: fields[name] for name in fields.keys() - {"messages"}}
    found = {platform: faults(*messages, platform=platform, **others) for platform in facts.platforms()}
    assert found == {platform: [LACKING] * (platform in lacked_by) for platform in facts.platforms()}


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"platform": "vertex", "diagnostics": {}}, ["parameter-unsupported"]),
        ({"platform": "foundry", "diagnostics": {}}, ["parameter-unsupported?"]),
        ({"platform": "vertex", "betas": ["effort-2025-11-24"]}, ["unknown-beta?"]),
        ({"betas": ["effort-2025-11-24"]}, []),
        (
            {"platform": "bedrock", "system": [text("Hi", cache_control=MARKER | {"scope": "global"})]},
            ["unknown-field"],
        ),
        ({"system": [text("Hi", cache_control=MARKER | {"scope": "global"})]}, ["unknown-field?"]),
        ({"platform": "bedrock", "model": "anthropic.claude-opus-5-6"}, ["model-not-on-platform?"]),
    ],
)
def test_fields_headers_and_ids_on_a_cloud(fields, expected):
    assert faults(**fields) == expected
