"""A default link holds none of the draft's text, and gives its verdicts."""

import json
import random
import re
from base64 import b64decode, b64encode
from string import ascii_letters

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.builder.conversations import AGENT, LOOP
from tests.notation import conversation, examples
from tests.rules import pictures
from tests.rules.labelled import CASES
from tests.rules.pdfs import pdf
from tests.rules.pictures import bmp
from tests.sandbox.asking import PROMPT
from tutorial.builder.draft import Draft
from tutorial.builder.workbench import Workbench
from tutorial.rules.images import read_image
from tutorial.rules.tokens import text_tokens
from tutorial.sandbox.sharing import Copy
from tutorial.sandbox.sharing.stand_ins import StandIns

DRAFTS = {
    **{
        case["id"]: Draft.of(
            [{"headers": case["headers"], "body": body} for body in case["requests"]], platform=case["platform"]
        )
        for case in CASES
    },
    **{f"{rule.id} {number}": Draft.of_scenario(example) for number, (rule, example) in enumerate(examples())},
}


def shaped(draft):
    return Copy.without_text(Workbench(draft))


def private_draft(shape_seed, text_seed):
    """A conversation with made-up words wherever a user can write, and those words. One seed picks their lengths."""
    shape, letters, words = random.Random(shape_seed), random.Random(text_seed), []

    def word():
        words.append("".join(letters.choices(ascii_letters, k=shape.randint(8, 20))))
        return words[-1]

    def number():
        words.append(str(letters.randrange(10**11, 10**12)))
        return int(words[-1])

    def prose():
        return shape.choice(["", " ", "\n"]).join([word() for _ in range(shape.randint(1, 9))]) + shape.choice(" \n.")

    def anything(depth=0):
        nested = [lambda: [anything(depth + 1), word()], lambda: {word(): anything(depth + 1)}] * (depth < 3)
        return shape.choice([word, prose, number, lambda: number() + 0.25, *nested])()

    tool, field, call, server = word(), word(), word(), word()
    schema = {"type": "object", "properties": {field: {"enum": [word(), number()], "$ref": f"#/$defs/{word()}"}}}
    reply = [
        {"type": "thinking", "thinking": prose(), "signature": word()},
        {"type": "text", "text": prose(), "citations": [{"cited_text": prose()}]},
        {"type": "tool_use", "id": call, "name": tool, "input": {field: anything(), "max_tokens": number()}},
    ]
    question = [
        {"type": "image", "source": {"type": "url", "url": f"https://{word()}.example/{word()}?{word()}"}},
        {"type": "document", "title": word(), "source": {"type": "base64", "media_type": word(), "data": word()}},
        {"type": word(), word(): anything()},
    ]
    messages = [
        {"role": "user", "content": [{"type": "text", "text": prose()}, *shape.sample(question, shape.randint(0, 3))]},
        {"role": "assistant", "content": reply},
        {"role": "user", "content": [{"type": "tool_result", "tool_use_id": call, "content": prose()}]},
        {"role": shape.choice(["system", word()]), "content": prose()},
    ]
    arn = f"arn:aws:bedrock:{word()}:{number()}:inference-profile/{word().lower()}.anthropic.claude-opus-5-6"
    words.append(words[-1].lower())
    body = {
        "model": shape.choice(["claude-opus-5-6", arn, word(), f"anthropic.{word()}-v1:0"]),
        "max_tokens": 2048,
        "system": prose(),
        "tools": [{"name": tool, "description": prose(), "input_schema": schema | {"required": [field]}}],
        "mcp_servers": [{"type": "url", "name": server, "url": f"https://{word()}", "authorization_token": word()}],
        "metadata": {"user_id": word(), word(): anything()},
        "stop_sequences": [word()],
        word(): anything(),
    }
    envelope = {"conversation_id": word(), "headers": {"anthropic-beta": word(), word(): word()}, word(): anything()}
    bodies = [body | {"messages": messages[:1]}, body | {"messages": messages, shape.choice(["system", "x"]): prose()}]
    return Draft([envelope | {"body": each} for each in bodies], "bedrock", shape.random() < 0.5), words


@pytest.mark.parametrize("seed", range(40))
def test_a_default_link_holds_none_of_the_drafts_text(rf, seed):
    draft, words = private_draft(seed, 1)
    copy = shaped(draft)
    shared = copy.draft.pack() + copy.file().text
    assert [word for word in words if word[:6] in shared or word[-6:] in shared] == []
    # Nor anything worked out from it: other words of the same lengths give the very same link.
    assert copy.link(rf.get("/")).text == shaped(private_draft(seed, 2)[0]).link(rf.get("/")).text != ""


def spoiled(value, chance, marks):
    """With one of `marks` put into some of its strings and keys, and in the place of some of its values."""

    def marked(text):
        mark = chance.choice(marks[1:])
        return chance.choice([mark, mark + text, text + mark, f"{text}_{mark}"]) if chance.random() < 0.1 else text

    if chance.random() < 0.03:
        return chance.choice([marks[1], [marks[1]], {"type": marks[1], "value": marks[1]}, {marks[1]: marks[0]}])
    if isinstance(value, dict):
        return {marked(name): spoiled(item, chance, marks) for name, item in value.items()}
    if isinstance(value, list):
        return [spoiled(item, chance, marks) for item in value]
    return marked(value) if isinstance(value, str) else value


def test_text_stays_out_wherever_in_a_request_it_is_put():
    chance, marks = random.Random(1), [987654321, "plumotter", "plumotter, è\n"]
    for name, draft in DRAFTS.items():
        requests = [
            {"headers": spoiled(each.get("headers"), chance, marks), "body": {"messages": [], **body}}
            for each in draft.requests
            if isinstance(body := spoiled(each["body"], chance, marks), dict)
        ]
        assert not re.search("plumotter|987654321", shaped(Draft(requests, draft.platform)).draft.pack()), name


def test_every_labelled_case_and_rulebook_example_gets_a_link_and_a_file(rf):
    for name, draft in DRAFTS.items():
        copy = shaped(draft)
        for form in (copy.link(rf.get("/")), copy.file()):
            assert form.text, (name, form.mismatch)


def test_the_apis_words_stay_only_in_their_own_places():
    words = {"type": "text", "role": "user", "model": "claude-opus-5-6", "max_tokens": 2048}
    call = {"type": "tool_use", "id": "ephemeral", "name": "web_search", "input": words}
    tool = {"name": "web_search", "input_schema": {"type": "object", "properties": {"title": {"enum": ["string"]}}}}
    requests = conversation(messages=["user: assistant", {"role": "assistant", "content": [call]}], tools=[tool])
    body = shaped(Draft(requests)).draft.requests[0]["body"]
    shared = json.dumps([body["messages"][0]["content"], body["messages"][1]["content"], body["tools"]])
    assert not re.search("assistant|ephemeral|web_search|text|user|opus|2048|title|string", shared)
    assert (body["model"], body["max_tokens"], body["messages"][0]["role"]) == ("claude-opus-5-6", 2048, "user")
    assert body["tools"][0]["input_schema"]["type"] == "object"


@pytest.mark.parametrize(
    ("was", "now", "thinking"),
    [("Be brief.", " Be brief.\n", "valid"), ("Be brief.", "Be  brief.", "invalid"), ("a", "b", "invalid")],
)
def test_an_edit_costs_what_it_did(was, now, thinking):
    def prompt(text):
        return [{"type": "text", "text": each} for each in (text, PROMPT)]

    then = [{"system": prompt(now), "messages": LOOP}]
    draft = Draft(conversation(**AGENT | {"system": prompt(was)}, messages=LOOP[:1], then=then))
    before, after = (Workbench(each).report.requests[-1] for each in (draft, shaped(draft).draft))
    assert (after.cache_state, after.thinking_state, after.cache) == ("lost", thinking, before.cache)


texts = st.text("ab1_ \né", max_size=7) | st.text(max_size=40)


@given(st.lists(texts, max_size=20))
def test_a_stand_in_keeps_equality_size_and_form(originals):
    stand_in = StandIns({}).text
    for form in (str, str.strip):
        pairs = {(form(text), form(stand_in(text))) for text in originals}
        assert len(pairs) == len({was for was, _ in pairs}) == len({now for _, now in pairs})
    for text in originals:
        assert len(stand_in(text)) == len(text)
        assert bool(re.fullmatch(r"[\w-]+", stand_in(text), re.A)) == bool(re.fullmatch(r"[\w-]+", text, re.A))


@pytest.mark.parametrize(
    "text",
    [
        PROMPT,
        "if x:\n        y[0] = f(1, 2)\n" * 40,
        "4417," * 99,
        "x" * 900,
        "order_id-" * 20,
        "订单到了吗" * 5,
        "订单" * 99,
    ],
    ids=["prose", "code", "figures", "one word", "a name", "short Chinese", "Chinese"],
)
def test_a_stand_in_is_estimated_as_its_text_is(text):
    assert text_tokens(StandIns({}).text(text)) == pytest.approx(text_tokens(text), abs=2.5)


@pytest.mark.parametrize("kind", ["png", "jpeg", "gif", "webp"])
def test_an_images_stand_in_keeps_its_type_and_size_and_none_of_its_data(kind):
    data = [getattr(pictures, kind)(1920, 1080).rstrip("=") + ending * 50 for ending in ("secret", "hidden")]
    blocks = [{"type": "image", "source": {"type": "base64", "media_type": f"image/{kind}", "data": d}} for d in data]
    copy = shaped(Draft.of([{"messages": [{"role": "user", "content": blocks}]}]))
    first, second = (block["source"]["data"] for block in copy.draft.requests[0]["body"]["messages"][0]["content"])
    assert (read_image(first), len(first)) == (read_image(data[0]), len(data[0]))
    assert first != second
    assert "secret" not in first


def test_stand_ins_stay_different_when_the_short_ones_run_out():
    stand_ins = StandIns({})
    letters = [*ascii_letters, *map(chr, range(0x4E00, 0x4F00))]
    assert len(set(map(stand_ins.text, letters))) == len(letters)
    numbers = [*range(-200, 200), *(each / 7 for each in range(1, 7)), 1e300, 1e301, 10**400]
    assert len(set(map(stand_ins.number, numbers))) == len(numbers)
    assert repr(stand_ins.number(5.0)) == f"{stand_ins.number(5)}.0"


@pytest.mark.parametrize(
    ("media_type", "data"),
    [
        ("image/png", bmp(9, 9)),
        ("application/pdf", pdf(101)),
    ],
    ids=lambda value: value[:15],
)
def test_any_other_file_keeps_its_findings_and_length_and_none_of_its_data(rf, media_type, data):
    content = b64decode(data) + b"\n%plumotter" * 50
    source = {"type": "base64", "media_type": media_type, "data": b64encode(content).decode()}
    block = {"type": "document" if "pdf" in media_type else "image", "source": source}
    copy = shaped(Draft(conversation(model="claude-haiku-4-5", messages=[{"role": "user", "content": [block]}])))
    shared = b64decode(copy.draft.requests[0]["body"]["messages"][0]["content"][0]["source"]["data"])
    assert copy.file().text
    assert b"plumotter" not in shared
    assert abs(len(shared) - len(content)) < 10


def test_a_parameter_with_a_dot_in_its_name_stays_well_formed():
    schema = {"type": "object", "properties": {"a.b": {}, "filter.status": {}}}
    assert shaped(Draft(conversation(tools=[{"name": "find", "input_schema": schema}]))).file().text
