from django.utils import translation
from hypothesis import given, settings

from tests.builder.conversations import AGENT, LOOP, bodies, elements, json_values, long_chat, render
from tests.notation import conversation
from tutorial.builder.strip import draw
from tutorial.rules import check

SPLIT_CALL = conversation(**AGENT, messages=[*LOOP[:2], "system: Be brief.", LOOP[2]])
EDITED_PROMPT = conversation(**AGENT, messages=LOOP[:1], then=[{"messages": LOOP, "system": "Today. $HANDBOOK"}])


def rows(html, attribute):
    return {row["data_path"]: row[attribute] for row in elements(html, "li", **{attribute: ...})}


def test_rows_run_from_settings_through_tools_and_system_to_the_messages():
    assert list(rows(render(SPLIT_CALL), "data_role").items()) == [
        ("request", "request"),
        ("tools", "tools"),
        ("system", "prompt"),
        ("messages.0", "user"),
        ("messages.1", "assistant"),
        ("messages.2", "system"),
        ("messages.3", "user"),
    ]


def test_a_bare_list_has_only_message_rows():
    assert [row.path for row in draw([{"role": "user", "content": "Hi"}]).rows] == ["messages.0"]


def test_a_bracket_runs_from_a_call_past_an_intruder_to_its_result():
    brackets = rows(render(SPLIT_CALL), "data_bracket")
    assert brackets == {"messages.1": "start", "messages.2": "through", "messages.3": "end"}


def test_a_call_without_a_result_has_no_bracket():
    assert rows(render(conversation(messages=[*LOOP[:2], "user: <result toolu_2> Other."])), "data_bracket") == {}


def test_a_finding_marks_its_row():
    assert rows(render(SPLIT_CALL), "data_outcome")["messages.2"] == "rejected"


def test_the_rail_is_solid_as_far_as_the_cache_was_read():
    html = render(conversation(**AGENT, messages=LOOP[:1], then=[{"messages": LOOP}]))
    assert list(rows(html, "data_cache").values()) == ["read", "read", "read", "written", "written"]
    assert len(elements(html, **{"class": "strip-flag"})) == 1


def test_there_is_no_rail_when_nothing_is_cached():
    assert elements(render(conversation(messages=LOOP)), data_cache=...) == []


def test_only_the_first_change_is_outlined_and_the_thinking_after_it_is_invalid():
    html = render(EDITED_PROMPT)
    assert list(rows(html, "data_changed")) == ["system"]
    assert {block["data_path"] for block in elements(html, data_thinking="invalid")} == {"messages.1.content.0"}


def test_the_outline_goes_to_the_very_block_that_changed():
    edited = ["user: Same | New", *LOOP[1:]]
    html = render(conversation(**AGENT, messages=["user: Same | Old"], then=[{"messages": edited}]))
    assert [block["data_path"] for block in elements(html, "div", data_changed=...)] == ["messages.0.content.1"]


def test_without_a_report_nothing_gives_the_verdict_away():
    html = render(EDITED_PROMPT, judged=False)
    assert [name for name in ("outcome", "changed", "cache", "thinking") if f"data-{name}" in html] == []


def test_the_picker_offers_exactly_the_rows_and_blocks_given():
    call = 'picker(view, "answer", {"system": "a", "messages.1.content.1": "b"}, chosen="b")'
    radios = elements(render(SPLIT_CALL, call, judged=False), "input", type="radio", name="answer")
    assert [(radio["value"], "checked" in radio) for radio in radios] == [("a", False), ("b", True)]


def test_a_miniature_has_nothing_to_focus():
    assert elements(render(SPLIT_CALL, 'strip(view, "mini")'), "summary") == []


def test_a_long_conversation_opens_on_its_first_fault_with_the_rest_folded():
    chat = long_chat(2001)
    chat.insert(1000, "system: Misplaced.")
    html = render(conversation(messages=chat))
    assert rows(html, "data_outcome")["messages.1000"] == "rejected"
    assert len(elements(html, "li")) < 40


def test_folds_and_rows_account_for_every_message_once():
    request = conversation(messages=long_chat(100))[0]
    for focus in (*range(100), 500):
        drawn = draw(request, focus=f"messages.{focus}").rows[1:]
        assert [row.index + step for row in drawn for step in range(row.folded or 1)] == list(range(100))


def test_markup_stays_text():
    markup = '"><img src=x>'
    block = {"type": markup, "name": markup, "content": markup, markup: markup}
    body = {"model": markup, "messages": [{"role": markup, "content": [block], markup: 1}], "tools": [block]}
    assert elements(render([body], "strip(view) ~ findings(summary, view)"), "img") == []


@settings(max_examples=150)
@given(bodies | json_values)
def test_any_json_value_can_be_drawn(request):
    assert render([request], "strip(view) ~ verdicts(summary) ~ findings(summary, view)").encode()


def test_the_three_verdicts_are_given_in_words():
    html = render(EDITED_PROMPT, "verdicts(summary)")
    assert [verdict["data_state"] for verdict in elements(html, data_verdict=...)] == ["rejected", "lost", "invalid"]
    assert "would be lost from system" in html
    assert "1 block invalid" in html


def test_a_finding_quotes_the_api_and_links_to_its_row_its_rule_and_its_lesson():
    html = render(SPLIT_CALL, "findings(summary, view)")
    rule = elements(html, data_rule=...)[0]["data_rule"]
    show, why, learn = (link["href"] for link in elements(html, "a")[:3])
    assert (show, why) == ("#strip-messages.2", f"/en/rules/{rule}/")
    assert learn.startswith("/en/lessons/mid-conversation-system-messages/")
    assert "must follow a &#39;user&#39; message" in html


def test_verdicts_speak_italian():
    with translation.override("it"):
        assert "1 blocco non valido" in render(EDITED_PROMPT, "verdicts(summary)")


def test_a_reminder_shows_as_cleared_once_a_user_message_follows_it():
    reminder = "system: <once> Be brief."
    requests = conversation(messages=[LOOP[0], reminder, *LOOP[1:], reminder], betas=["clear-at"])
    assert render(requests).count(">cleared<") == 1
    assert ">cleared<" not in render(requests, judged=False)


def test_a_deferred_tool_says_so():
    assert render(conversation(tools=["get_order", "refund?"])).count("(deferred)") == 1


def test_a_long_request_unfolds_at_the_edit_and_not_at_the_thinking_that_it_breaks():
    chat = long_chat(201)
    later = [*chat[:100], "user: Edited", *chat[101:], "assistant: <thinking a> | Yes", "user: Good"]
    assert "Edited" in render(conversation(messages=chat, then=[{"messages": later}]))


def test_reordered_tools_are_shown_in_the_order_in_which_they_were_sent():
    [first] = conversation(**AGENT, messages=LOOP[:1])
    before, after = (
        first
        | {"body": first["body"] | {"tools": [{"name": name, "input_schema": {"type": "object"}} for name in names]}}
        for names in ("abc", "acb")
    )
    tools = next(row for row in draw(after, check([before, after]).requests[1]).rows if row.path == "tools")
    assert [(block.name, bool(block.outcome)) for block in tools.glance] == [("a", False), ("c", True), ("b", False)]


def test_a_finding_says_when_the_apis_error_counts_the_messages_otherwise():
    def remarks(opening):
        edited = {"messages": [*opening, *LOOP[1:]], "system": "Today. $HANDBOOK"}
        html = render(conversation(**AGENT, messages=opening, then=[edited]), "findings(summary, view)")
        return len(elements(html, data_rule="thinking-prefix-mismatch")), len(elements(html, data_other_path=...))

    assert remarks(LOOP[:1]) == (1, 0)
    assert remarks([LOOP[0], "system: Be brief."]) == (1, 1)
