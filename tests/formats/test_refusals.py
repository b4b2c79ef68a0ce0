import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.formats.samples import KEY, body_saying, values
from tests.formats.test_forms import CURL_DATA, FORMS
from tutorial.formats import ReadError, read, records, tokens
from tutorial.formats.errors import DEPTH_LIMIT

LINE = json.dumps(body_saying())
HELLO = '{"role": "user", "content": "Hi"}'


def refusal(source):
    with pytest.raises(ReadError) as caught:
        read(source)
    return caught.value


@pytest.mark.parametrize(
    ("source", "cause", "line"),
    [
        ("", "empty", 1),
        (b"\xef\xbb\xbf \r\n", "empty", 1),
        (f'{{"messages": [\n{HELLO},\n', "cut-off", 2),
        ('{"messages": [\n{"role": "us', "cut-off", 2),
        (f"```\n{{'messages': [\n{HELLO}\n```\nWhy?", "cut-off", 3),
        (f"{LINE}\n\n{LINE[:90]}", "cut-off", 3),
        (f"{LINE}\n{LINE[:90]}\n{LINE}\n", "cut-off", 2),
        (f"curl https://x -H 'x-api-key: {KEY}' -d '{{\n\"messages\": [", "cut-off", 2),
        (f"c.messages.create(\n  messages=[{HELLO}],\n", "cut-off", 2),
        (f"  {HELLO},\n  {HELLO}\n ]\n}}", "no-start", 3),
        (f'"content": "Hi"}},\n{HELLO}]}}', "no-start", 2),
        (f'{{"messages": [\n... 40 earlier ...\n{HELLO}]}}', "elided", 2),
        (f"[{HELLO},\n// ... more turns\n{HELLO}]", "elided", 2),
        (f"[\n…,\n{HELLO}]", "elided", 2),
        ("{ messages: [\n{ role: 'user', content: [Array] } ] }", "elided", 2),
        ("c.messages.create(\nmessages=[...])", "elided", 2),
        (f'{{"messages": [{HELLO}\n{HELLO}]}}', "syntax", 2),
        ('{"stream": tru,\n"messages": []}', "syntax", 1),
        ("{\n“messages”: []}", "syntax", 2),
        (f"curl https://x -d '{{\"messages\": [\n{HELLO},]}}'", "syntax", 2),
        ("c.messages.create(\nmessages=history)", "computed", 2),
        ("c.messages.create(\n**params)", "computed", 2),
        (f"c.messages.create(messages=[{HELLO}],\nsystem=f'Today is {{now()}}')", "computed", 2),
        (f"h = [{HELLO}]\nh[0]['content'] = 'Bye'\nc.messages.create(messages=h)", "computed", 2),
        (f"h = [{HELLO}]\nlast = h.pop()\nc.messages.create(messages=h)", "computed", 2),
        (f"h = [{HELLO}]\nh = h[-4:]\nc.messages.create(messages=h)", "computed", 2),
        (f"const h = [{HELLO}]\n  .slice(1);\nc.messages.create({{ messages: h }})", "computed", 1),
        ("curl https://x \\\n -d @request.json", "computed", 2),
        ('curl https://x -d \'{"model": "\'"$MODEL"\'", "messages": []}\'', "computed", 1),
        ('{"messages": [],\n"top_p": NaN}', "number", 2),
        ('{"messages": [], "top_p": 1e999}', "number", 1),
        ('{"messages": [], "top_k": ' + "9" * 5000 + "}", "number", 1),
        ('{"type": "message", "role": "assistant", "content": [], "stop_reason": null}', "response", 1),
        ("Message(content=[], role='assistant', stop_reason='end_turn', type='message')", "response", 1),
        ("Error code: 400 - {'type': 'error', 'error': {'message': 'x'}}", "api-error", 1),
        ("Why doesn't it work?", "no-request", 1),
        ("[1, 2]", "no-request", 1),
        ('{"messages":\n"Forlì"}'.encode("cp1252"), "encoding", 2),
        ("[" * 100_000, "too-deep", 1),
        ("{'a':" * 100_000, "too-deep", 1),
        (f"h = [{HELLO}]\nh.append(h)\nc.messages.create(messages=h)", "too-deep", 3),
        ("a = 'x' * 999999999999", "code-builds-too-much", 1),
    ],
    ids=lambda value: ascii(value)[:40],
)
def test_unreadable_input_gets_its_cause_and_line(source, cause, line):
    error = refusal(source)
    assert (error.cause, error.line) == (cause, line)
    assert error.message("it").startswith(f"Riga {line}: ")
    assert KEY not in error.message()


@pytest.mark.parametrize("spell", [json.dumps, repr])
def test_nesting_is_read_up_to_the_limit_and_no_further(spell):
    nested = 1
    for _ in range(DEPTH_LIMIT - 1):
        nested = [nested]
    assert read(spell({"messages": nested})) == [{"messages": nested}]
    assert refusal(spell({"messages": [nested]})).cause == "too-deep"


def test_variables_that_double_with_each_line_are_refused():
    assert refusal("a = ['xx']\n" + "a = a + a\n" * 60).cause == "code-builds-too-much"


def test_a_script_that_sends_its_history_in_each_of_many_calls_is_read():
    turn = f"h.append({{'role': 'user', 'content': '{'x' * 900}'}})\nc.messages.create(messages=h)\n"
    assert [len(body["messages"]) for body in read("h = []\n" + turn * 400)] == list(range(1, 401))


def test_the_size_limit_is_for_each_line_of_a_log_and_for_the_whole_of_anything_else(monkeypatch):
    monkeypatch.setattr(records, "DOCUMENT_LIMIT", len(LINE) + 1)
    assert len(read(f"{LINE}\n" * 5)) == 5
    assert refusal(json.dumps(body_saying(), indent=2)).cause == "too-large"


def test_code_has_a_lower_limit_than_json(monkeypatch):
    monkeypatch.setattr(tokens, "CODE_LIMIT", 100)
    assert read(f"We send:\n{LINE}") == [body_saying()]
    assert refusal(repr(body_saying())).cause == "code-too-large"


@pytest.mark.parametrize("form", ["json", "printed"])
def test_every_beginning_of_a_request_is_half_typed(form):
    text = FORMS[form](body_saying("it's \\ ..."))
    half_typed = ("empty", "cut-off", "no-start", "syntax")
    assert [end for end in range(len(text)) if refusal(text[:end]).cause not in half_typed] == []


PASTES = [paste for form in FORMS.values() if isinstance(paste := form(body_saying()), str)] + [
    f"curl https://x/model/m/invoke -H 'anthropic-beta: a' {data(LINE)}" for data in CURL_DATA.values()
]
DAMAGE = st.sampled_from(
    [*"{}[]()'\"`\\,:=*+#$\n\0", "...", "<<A", "undefined", "Omit()", "\\u", "dict(", "\ud800", ""]
)


@settings(max_examples=400)
@given(st.sampled_from(PASTES), st.lists(st.tuples(st.integers(0, 700), st.integers(0, 30), DAMAGE), max_size=4))
def test_a_damaged_paste_gives_json_or_a_read_error(paste, edits):
    for start, length, insert in edits:
        paste = paste[:start] + insert + paste[start + length :]
    with suppress(ReadError):
        assert json.dumps(read(paste), allow_nan=False) != "[]"


@given(
    st.binary(max_size=30) | st.dictionaries(st.sampled_from(["body", "headers", "url", "json_data"]), values).map(repr)
)
def test_any_bytes_or_envelope_gives_json_or_a_read_error(source):
    with suppress(ReadError):
        assert json.dumps(read(source), allow_nan=False) != "[]"
