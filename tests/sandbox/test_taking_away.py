import base64
import random
import zlib

import pytest

from tests.builder.conversations import AGENT, LOOP, conversation, elements
from tests.sandbox.asking import agent_loop, ask, edited_prompt
from tutorial.builder.draft import Draft
from tutorial.formats import read
from tutorial.rules import check
from tutorial.sandbox.exports import FORMATS
from tutorial.sandbox.sharing import Redaction

KEY = "sk-ant-api03-" + "aB3" * 10
AWKWARD = '\'""" `${x}` $(id) \\ </pre><script>alert(1)</script>\nJSON\n  è'


def linked_draft(html):
    encoded = elements(html, id="share-link")[0]["value"].partition("#draft=")[2]
    return Draft.unpack(zlib.decompress(base64.urlsafe_b64decode(encoded + "=="), wbits=-15).decode())


def run_test(answer):
    module = {}
    exec(answer["text"], module)
    module["test_the_conversation_is_sound"]()
    return module["REQUESTS"]


@pytest.mark.parametrize("name", FORMATS)
def test_text_stays_text_in_each_export_and_in_its_preview(client, name):
    requests = conversation(messages=[{"role": "user", "content": AWKWARD}])
    answer = ask(client, "export", requests, format=name).json()
    written = run_test(answer) if name == "pytest" else read(answer["text"])
    assert Draft.of(written).requests[0]["body"] == requests[0]["body"]
    assert elements(answer["html"], "script") == []


def test_the_test_ends_at_the_selected_request_and_says_truly_whether_it_passes(client):
    requests = agent_loop(5, edited_from=3)
    before, at_fault = (ask(client, "export", requests, request=place).json() for place in "12")
    assert "This test passes." in before["html"]
    assert run_test(before) == requests[:2]
    assert "This test fails on request 3." in at_fault["html"]
    with pytest.raises(AssertionError, match="thinking-prefix-mismatch"):
        run_test(at_fault)


def test_the_test_is_strict_when_it_can_be_or_when_asked(client):
    uncertain = conversation(model="claude-unheard-of")
    assert "strict=True" in ask(client, "export", agent_loop(2)).json()["text"]
    assert "strict=False" in ask(client, "export", uncertain).json()["text"]
    assert "fails on request 1" in ask(client, "export", uncertain, strict="true").json()["html"]


def test_a_draft_that_is_huge_when_written_out_is_refused(client, settings):
    settings.PASTE_LIMIT = 100_000
    assert ask(client, "export", agent_loop(60)).status_code == 413
    assert ask(client, "export", agent_loop(60), format="json").status_code == 200


@pytest.mark.parametrize(
    "fields",
    [
        {"system": f"Call it with {KEY}."},
        {"messages": [LOOP[0], {"role": "assistant", "content": [{"type": "tool_use", "input": {KEY: 1}}]}]},
        {"metadata": {"db_password": KEY[13:]}},
        {"mcp_servers": [{"type": "url", "name": "shop", "authorization_token": KEY[13:]}]},
        {"mcp_servers": [{"url": f"https://shop.example/mcp?api_key={KEY[13:]}"}]},
    ],
)
def test_a_key_is_in_neither_the_preview_nor_the_link_nor_the_file(client, fields):
    answer = ask(client, "share", conversation(**fields)).json()
    assert "1 thing that looks like a key" in answer["html"]
    assert KEY[13:] not in answer["html"] + answer["text"] + linked_draft(answer["html"]).pack()


def test_a_conversation_with_no_key_is_shared_as_it_is(client):
    answer = ask(client, "share", edited_prompt()).json()
    assert linked_draft(answer["html"]).requests == read(answer["text"]) == edited_prompt()
    assert "Tuesday" in answer["html"]
    assert "Wednesday" in answer["html"]


def test_a_rotated_key_still_breaks_the_cache_once_it_is_taken_out():
    prompts = [{"system": f"Use {KEY}{end}. " + "Be kind. " * 600} for end in "112"]
    draft = Redaction(Draft.of(conversation(**AGENT | prompts[0], then=prompts[1:]))).draft
    assert [each.cache.first_change for each in check(draft.requests).requests] == [None, None, "system"]


def test_a_conversation_too_long_for_a_link_is_a_file(client):
    requests = conversation(system=random.Random(1).randbytes(20_000).hex())
    answer = ask(client, "share", requests).json()
    assert elements(answer["html"], id="share-link") == []
    assert read(answer["text"]) == requests
