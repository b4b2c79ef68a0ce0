import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.rules.conversations import CHAT, changed, last, log, request
from tests.rules.credentials import CREDENTIALS, NAMES, PROSE
from tutorial.formats.terminal import TextReport
from tutorial.rules import Change, Finding, check
from tutorial.rules.secrets import MASK, mask


def nestings(text):
    """As it is, then inside JSON, inside a tool result that holds JSON, and in a log of that."""
    for _ in range(4):
        yield text
        text = json.dumps({"output": text})


@pytest.mark.parametrize(("context", "secret"), CREDENTIALS)
def test_a_credential_is_masked_after_any_character_at_any_depth(context, secret):
    for before in ("", "Use ", "one\n", "one\t", "one\r\n", "«", "("):
        for text in nestings(before + context.format(secret) + "\nDone."):
            masked = mask(text)
            assert secret[-6:] not in masked, text
            assert "Done." in masked


@pytest.mark.parametrize("text", [*NAMES, *PROSE])
def test_names_code_and_prose_are_left_alone(text):
    for nested in nestings(text):
        assert mask(nested) == nested


def test_only_the_secret_is_masked():
    assert mask("https://a.example/?api_key=abc123&page=2") == f"https://a.example/?api_key={MASK}&page=2"
    assert mask('api_key: str = "plum otter"  # live') == f'api_key: str = "{MASK}"  # live'


PIECES = ["token", "password", "_KEY", ":", "=", " ", '"', "'", "\\", "\n", "è", "abc123", "://", "@", "?", "Bearer "]
PIECES += ["-----BEGIN PRIVATE KEY-----", "sk-ant-api03-a1", "<token>", "</", "_key", "a1" * 9, "/mcp/"]
PIECES += ["curl -u a:", "curl ", "value", ", ", "name"]
texts = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)


@settings(max_examples=400)
@given(st.dictionaries(texts, texts | st.integers(10**5, 10**18) | st.lists(texts, max_size=2), max_size=3))
def test_masked_json_is_still_json(value):
    """Stored repairs are masked as text, and read back."""
    assert isinstance(json.loads(mask(json.dumps(value))), dict)


@pytest.mark.parametrize(
    ("context", "secret"),
    [*CREDENTIALS, ("{}", "Tr0ub4dor&3"), ("{}", "wJalrXUtnFEMI/K7MDENG/bPxRfiCY"), ("{}", "K7QF-9XZ2-M4TB")],
)
def test_a_finding_does_not_echo_a_credential_that_was_taken_out(context, secret):
    def saying(text):
        return changed(CHAT, m0=[{"role": "user", "content": json.dumps({"output": f"Log in\n{text}"})}])

    report = last([*log(saying(context.format(secret))), request(saying(context.format("")))])
    assert MASK in report.findings[0].change.before
    assert secret[-6:] not in json.dumps(report.to_dict())


@pytest.mark.parametrize(
    ("was", "now"),
    [
        ("ada@example.com", ""),
        *(
            ("plum otter", note)
            for note in ("[REDACTED]", "<PASSWORD_1>", "[name]", "****", "(hidden)", "${DB_PASSWORD}", "[rimosso]")
        ),
    ],
)
def test_an_excerpt_hides_what_was_taken_out_on_purpose(was, now):
    report = last([*log(CHAT, system=f"Write to {was} today."), request(CHAT, system=f"Write to {now} today.")])
    assert report.findings[0].change.before == f"Write to {MASK} today."


KEY = "sk-ant-api03-" + "q7Lm2Xw9Rt4Zb8Kc" * 6


def with_key_anywhere(value):
    """Copies with the key in place of one string, or as one more field."""
    if isinstance(value, str):
        yield KEY
    elif isinstance(value, dict):
        yield value | {KEY: 1}
        yield from (value | {name: each} for name, item in value.items() for each in with_key_anywhere(item))
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from ([*value[:index], each, *value[index + 1 :]] for each in with_key_anywhere(item))


def test_no_report_prints_a_key_wherever_a_request_holds_it():
    tools = [{"name": "find", "input_schema": {"type": "object"}}]
    lines = log(CHAT, system="Be brief.", tools=tools, thinking={"type": "adaptive"}, tool_choice={"type": "auto"})
    for line in with_key_anywhere(lines[-1]):
        report = check([*lines, line], one_conversation=True)
        assert KEY[13:25] not in json.dumps(report.to_dict()) + str(TextReport(report.requests)), line


def test_keys_used_as_conversation_ids_are_masked_and_stay_apart():
    report = check({"conversation_id": name, "body": {"messages": []}} for name in (KEY, KEY + "2", KEY, "chat-7"))
    first, second, third, plain = (each["conversation"] for each in report.to_dict()["requests"])
    assert (first == third != second, plain) == (True, "chat-7")
    assert KEY[13:25] not in json.dumps(report.to_dict()) + str(TextReport(report.requests))


def test_a_masked_signature_is_no_sign_that_a_text_was_taken_out_on_purpose():
    thought = {"type": "thinking", "thinking": "", "signature": "EqQBCkYIBxgCKkDm4v0pXw7Zr2NcT8yLh3Ja9Us5Vb1e"}
    change = Change("messages.1", {"type": "text", "text": "main is frozen."}, thought)
    assert (change.before, MASK in change.after) == ("main is frozen.", True)


@pytest.mark.parametrize(("now", "is_explained"), [("[removed]", True), ("[cleared]", False), ("[svuotato]", False)])
def test_a_masked_excerpt_says_why(now, is_explained):
    finding = Finding("cache-history-changed", "cache-lost", "messages.0", change=Change("messages.0", "A log.", now))
    assert (MASK in finding.change.before, MASK in finding.masking_note("it")) == (is_explained, is_explained)
