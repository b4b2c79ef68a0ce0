"""The Share dialog's answer: a link, a file, or the reason why there is none."""

import base64
import json
import random
import zlib

import pytest

from tests.builder.conversations import AGENT, LOOP, elements
from tests.notation import conversation
from tests.recordings import REPLY
from tests.rules.credentials import CREDENTIALS, NAMES
from tests.rules.families.notation import ASK, CITATION, PAGE, WEB_SEARCH, message, searched
from tests.rules.test_cache_advice import LONG, VARYING, marked, text, visitors
from tests.rules.test_recorded import PROFILE, under
from tests.sandbox.asking import agent_loop, ask, edited_prompt, paste
from tutorial.builder.draft import Draft
from tutorial.formats import read
from tutorial.rules import check
from tutorial.sandbox.sharing.comparison import Mismatch, first_mismatch

KEY = "sk-ant-api03-" + "aB3" * 10


def share(client, requests, **fields):
    return ask(client, "share", requests, **fields).json()


def linked_draft(answer):
    encoded = elements(answer["html"], id="share-link")[0]["value"].partition("#draft=")[2]
    return Draft.unpack(zlib.decompress(base64.urlsafe_b64decode(encoded + "=="), wbits=-15).decode())


def everything_in(answer):
    return answer["html"] + answer["text"] + linked_draft(answer).pack()


def bodies(requests):
    return [request["body"] for request in requests]


@pytest.mark.parametrize("fields", [{}, {"text": "false"}, {"text": ""}])
def test_the_text_is_left_out_unless_it_is_asked_for(client, fields):
    answer = share(client, edited_prompt(), **fields)
    assert [word for word in ("Tuesday", "Wednesday", "handbook") if word in everything_in(answer)] == []
    assert bodies(read(answer["text"])) == bodies(linked_draft(answer).requests)
    assert check(linked_draft(answer).requests).requests[-1].findings[0].rule == "thinking-prefix-mismatch"


def test_text_that_is_asked_for_is_previewed_with_a_warning(client):
    answer = share(client, edited_prompt(), text="true")
    assert linked_draft(answer).requests == edited_prompt()
    assert bodies(read(answer["text"])) == bodies(edited_prompt())
    for words in ("Tuesday", "Wednesday", "any secret that Midturn does not recognise"):
        assert words in answer["html"]


def test_included_text_loses_its_credentials(client):
    for context, secret in CREDENTIALS:
        output = json.dumps({"output": "Found:\n" + context.format(secret)})
        answer = share(client, conversation(system=[{"type": "text", "text": output}]), text="true")
        assert secret[-6:] not in everything_in(answer), context
        assert "<mark>MASKED_1</mark>" in answer["html"]


@pytest.mark.parametrize(
    "fields",
    [
        {"messages": [LOOP[0], {"role": "assistant", "content": [{"type": "tool_use", "input": {KEY: 1}}]}]},
        {"metadata": {"db_password": KEY[13:]}},
        {KEY: 1},
        {"tools": [KEY]},
        {"mcp_servers": [{"type": "url", "name": "shop", "authorization_token": KEY[13:]}]},
        {"mcp_servers": [{"url": f"https://shop.example/run?t={KEY[13:]}"}]},
    ],
)
def test_a_key_outside_the_text_is_masked_too(client, fields):
    assert KEY[13:] not in everything_in(share(client, conversation(**fields), text="true"))


@pytest.mark.parametrize("text", ["true", "false"])
def test_only_the_apis_two_headers_are_shared(client, text):
    [request] = conversation()
    request["headers"]["x-team"] = "payments"
    assert linked_draft(share(client, [request], text=text)).requests[0]["headers"].keys() == {"anthropic-version"}


def test_names_that_begin_like_a_key_are_shared_as_they_are(client):
    requests = conversation(tools=NAMES)
    assert linked_draft(share(client, requests, text="true")).requests == requests


def test_a_rotated_key_still_breaks_the_cache_once_it_is_masked(client):
    prompts = [{"system": f"Use {KEY}{end}. " + "Be kind. " * 600} for end in "112"]
    draft = linked_draft(share(client, conversation(**AGENT | prompts[0], then=prompts[1:]), text="true"))
    assert [each.cache.first_change for each in check(draft.requests, **draft.options).requests] == [
        None,
        None,
        "system",
    ]


@pytest.mark.parametrize("together", [True, False])
@pytest.mark.parametrize("text", ["true", "false"])
def test_the_link_and_the_file_say_which_requests_belong_together(client, together, text):
    ids = ["ada", "bob", "ada"]
    requests = [{"conversation_id": id, **conversation(platform="vertex")[0]} for id in ids]
    answer = share(client, [], draft=Draft(requests, "vertex", together).pack(), text=text)
    draft = linked_draft(answer)
    assert (draft.platform, draft.one_conversation) == ("vertex", together)
    first, second, third = linked = [request["conversation_id"] for request in draft.requests]
    assert first == third != second
    assert (linked == ids) == (text == "true")
    filed = [json.loads(line)["conversation_id"] for line in answer["text"].splitlines()]
    assert filed == (["shared"] * 3 if together else linked)


@pytest.mark.parametrize("text", ["true", "false"])
def test_the_file_names_its_platform(client, text):
    requests = conversation(platform="bedrock", diagnostics={"previous_message_id": None})
    answer = share(client, [], draft=Draft(requests, "bedrock").pack(), text=text)
    assert Draft.unpack(paste(client, answer["text"]).text).platform == "bedrock"
    assert check(read(answer["text"])).requests[0].verdict == "rejected"


def test_the_file_keeps_an_item_of_a_batch_in_its_batch(client):
    answer = share(client, [{"custom_id": "one", "params": conversation()[0]["body"]}])
    assert read(answer["text"])[0]["body"].keys() == {"custom_id", "params"}


def test_there_is_no_link_when_masking_would_change_a_verdict(client):
    requests = conversation(metadata={"user_id": KEY + "a" * 600})
    answer = share(client, requests, text="true")
    assert (elements(answer["html"], id="share-link"), answer["text"]) == ([], "")
    assert "data-download" not in answer["html"]
    assert "Request 1 would differ from your draft in the finding <code>out-of-range</code>" in answer["html"]
    assert check(linked_draft(share(client, requests)).requests).requests[0].verdict == "rejected"


def test_any_difference_in_a_verdict_is_a_mismatch():
    report = check(edited_prompt())
    first, last = report.requests
    finding, *others = last.findings

    def mismatch(**changes):
        return first_mismatch(report, report._replace(requests=[first, last._replace(**changes)]), {})

    assert mismatch() is None
    for findings in (others, *([finding._replace(**it), *others] for it in ({"path": "tools"}, {"outcome": "advice"}))):
        assert mismatch(findings=findings) == Mismatch(2, "finding", finding.rule)
    assert mismatch(cache_state="off") == Mismatch(2, "cache")
    assert mismatch(thinking=[block._replace(state="unknown") for block in last.thinking]) == Mismatch(2, "thinking")
    assert first_mismatch(report, report._replace(requests=[first]), {}) == Mismatch(2, "request")


def test_text_too_long_for_a_link_is_a_file_while_its_shape_is_a_short_link(client):
    requests = conversation(system=random.Random(1).randbytes(100_000).hex(" "))
    answer = share(client, requests, text="true")
    assert elements(answer["html"], id="share-link") == []
    assert Draft.of(read(answer["text"])).requests == requests
    assert len(elements(share(client, requests)["html"], id="share-link")[0]["value"]) < 1500


def test_a_log_too_large_for_a_file_may_still_be_a_link(client, settings):
    settings.PASTE_LIMIT = 100_000
    answer = share(client, agent_loop(60))
    assert (answer["text"], len(linked_draft(answer).requests)) == ("", 60)


def test_a_link_keeps_the_fields_of_built_in_tools_results_and_citations(client):
    tool = WEB_SEARCH | {"user_location": {"type": "approximate", "city": "Genoa"}}
    reply = message("assistant", *searched(PAGE), {"type": "text", "text": "Open.", "citations": [CITATION]})
    answer = share(client, conversation(messages=[ASK, reply, ASK], tools=[tool]))
    assert check(linked_draft(answer).requests).requests[0].findings == []
    assert "Genoa" not in everything_in(answer)


@pytest.mark.parametrize("system_of", [*VARYING.values(), lambda user: marked(LONG.replace("and", user))])
def test_prompts_that_vary_are_shared_and_their_stand_ins_do_not_seem_alike(client, system_of):
    draft = Draft.unpack(paste(client, json.dumps(visitors(system_of))).text)
    shared = linked_draft(share(client, [], draft=draft.pack()))
    was, now = ({cause.example.rule for cause in check(each.requests).causes} for each in (draft, shared))
    assert (len(shared.requests), now - was) == (6, set())


@pytest.mark.parametrize(("alias", "platform"), [(PROFILE, "bedrock"), ("support-bot", "foundry")])
def test_a_link_keeps_the_model_that_only_the_replies_named(client, alias, platform):
    draft = Draft.unpack(paste(client, json.dumps(under(alias, platform, response=REPLY))).text)
    answer = share(client, [], draft=draft.pack())
    shared = linked_draft(answer)
    assert check(shared.requests, **shared.options).requests[-1].thinking_state == "invalid"
    assert alias[-6:] not in everything_in(answer)


def test_the_stand_ins_of_many_users_data_draw_no_advice(client):
    lines = visitors(lambda user: marked(LONG) + text(f"{user[4:]:0>2} " * 2500), count=30)
    answer = share(client, [], draft=paste(client, json.dumps(lines)).text)
    assert check(read(answer["text"])).causes == check(lines).causes == []


@pytest.mark.parametrize(("with_text", "words"), [("false", "the predicted verdicts"), ("true", "the same verdicts")])
def test_the_dialog_says_when_the_records_are_left_out(client, with_text, words):
    draft = Draft.of([each | {"status": 200} for each in edited_prompt()])
    assert words in share(client, [], draft=draft.pack(), text=with_text)["html"]
