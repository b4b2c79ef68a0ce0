import pytest

from tests.builder.conversations import AGENT, LOOP, elements
from tests.notation import conversation
from tests.sandbox.asking import agent_loop, ask
from tutorial.builder.draft import Draft
from tutorial.formats import read
from tutorial.sandbox.exports import FORMATS

KEY = "sk-ant-api03-" + "aB3" * 10
AWKWARD = '\'""" `${x}` $(id) \\ </pre><script>alert(1)</script>\nJSON\n  è'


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
    assert [each["body"] for each in run_test(before)] == [each["body"] for each in requests[:2]]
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


@pytest.mark.parametrize("name", FORMATS)
def test_an_export_masks_credentials_and_says_so(client, name):
    requests = conversation(system=f"Use {KEY}.", mcp_servers=[{"url": f"https://shop.example/{KEY[13:]}/run"}])
    answer = ask(client, "export", requests, format=name).json()
    assert KEY[13:] not in answer["html"] + answer["text"]
    assert "2 values that look like credentials" in answer["html"]


def test_a_rotated_key_still_fails_the_exported_test(client):
    then = [{"system": f"Use {KEY}2.", "messages": LOOP}]
    requests = conversation(**AGENT | {"system": f"Use {KEY}1."}, messages=LOOP[:1], then=then)
    answer = ask(client, "export", requests).json()
    assert "This test fails on request 2." in answer["html"]
    with pytest.raises(AssertionError, match="thinking-prefix-mismatch"):
        run_test(answer)
