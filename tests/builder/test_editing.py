import json

import pytest

from tests.builder.conversations import AGENT, LOOP
from tests.notation import conversation
from tutorial.builder.compare import compare
from tutorial.builder.draft import Draft
from tutorial.builder.workbench import Viewpoint, Workbench
from tutorial.rules import check, facts


def form_for(row, **notation):
    return Workbench(Draft.of(conversation(**notation)), Viewpoint(open=row)).form


def test_a_field_that_we_do_not_know_gets_a_control_of_its_own():
    message = {"role": "user", "content": [{"type": "text", "text": "Hi", "x.trace": {"id": 7}}]}
    control = form_for("messages.0", messages=[message]).blocks[0].controls[-1]
    assert (control.at, control.value) == ("requests.0.body.messages.0.content.0.x%2Etrace", '{"id": 7}')


def test_a_value_that_is_not_on_offer_stays_selected():
    role = form_for("messages.0", messages=["developer: Hi"]).controls[0]
    assert [option.label for option in role.options if option.selected] == ["developer"]


def test_a_field_of_the_wrong_type_is_edited_as_json():
    message = {"role": "user", "content": [{"type": "text", "text": ["Hi"]}]}
    control = form_for("messages.0", messages=[message]).blocks[0].controls[0]
    assert (control.kind, control.value) == ("json", '["Hi"]')


def test_the_settings_cover_what_the_course_teaches():
    labels = {control.label for control in form_for("request").controls}
    taught = {"cache_control", "thinking.type", "prefix_mismatch_behavior", "output_config.effort", "tool_choice"}
    assert labels >= {*taught, "compaction", "context_management", "anthropic-beta"}


@pytest.mark.parametrize(
    "label", ["user", "system", "clear_at", "effort", "tool_addition", "tool_definition", "tool_removal"]
)
def test_a_new_message_in_a_good_place_is_accepted_as_it_comes(label):
    requests = conversation(**AGENT, messages=["user: Hi"], betas=["clear-at", "effort-messages", "inline-tools"])
    addition = next(addition for addition in Workbench(Draft.of(requests)).new_messages if addition.label == label)
    requests[0]["body"]["messages"].append(json.loads(addition.value))
    assert check(requests).requests[0].verdict == "accepted"


def test_a_new_result_answers_the_open_call_and_a_new_call_gets_a_new_id():
    bench = Workbench(Draft.of(conversation(messages=[*LOOP, "assistant: <call get_order toolu_2>"])))
    blocks = {addition.label: json.loads(addition.value)["content"] for addition in bench.new_messages}
    assert (blocks["tool_result"][0]["tool_use_id"], blocks["tool_use"][0]["id"]) == ("toolu_2", "toolu_3")


def test_models_are_spelled_as_the_platform_spells_them():
    model = Workbench(Draft.of(conversation(), platform="bedrock")).model_controls[0]
    assert json.loads(model.options[0].value) == facts.platforms()["bedrock"].spell(next(iter(facts.models())))


def test_a_log_opens_on_its_first_rejected_request():
    requests = conversation(then=[{"messages": ["system: First."]}, {"messages": ["user: Hi"]}])
    assert Workbench(Draft.of(requests)).selected == 1


def test_a_request_that_was_sent_counts_for_the_verdict_but_cannot_be_edited():
    first, last = conversation(**AGENT, messages=LOOP[:1], then=[{"messages": LOOP, "system": "Other. $HANDBOOK"}])
    bench = Workbench(Draft.of([last]), sent=[first])
    assert (bench.at, bench.is_editable, bench.report.requests[-1].thinking_state) == ("requests.0", True, "invalid")
    assert not Workbench(Draft.of([last]), Viewpoint(request="0"), sent=[first]).is_editable


def test_a_message_that_gave_way_to_another_role_was_removed_not_edited():
    before, after = conversation(messages=["user: A", "system: B"], then=[{"messages": ["user: A", "assistant: C"]}])
    assert [part.kind for part in compare(before["body"], after["body"])] == ["removed", "appended"]


def test_a_change_far_down_a_long_prompt_is_shown():
    before, after = ({"system": "Same. " * 5000 + ending} for ending in ("Old", "New"))
    assert compare(before, after)[0].lines[1:] == [("-", 'Old"'), ("+", 'New"')]


def test_a_batch_entry_stays_one_and_is_edited_as_json():
    entry = {"custom_id": "a", "params": conversation()[0]["body"]}
    bench = Workbench(Draft.of([entry]))
    assert (bench.last_request["body"]["params"], bench.has_forms) == (entry["params"], False)


def test_a_comparison_tells_an_edit_from_an_append():
    before, after = conversation(
        system="One. Two.",
        messages=["user: A", "system: B", "assistant: C"],
        then=[{"system": "One. Three.", "messages": ["user: A", "assistant: C", "user: D"]}],
    )
    differences = compare(before["body"], after["body"])
    assert [(part.path, part.kind) for part in differences] == [
        ("system", "changed"),
        ("messages.1", "removed"),
        ("messages.2", "appended"),
    ]
    assert differences[0].lines[1:] == [("-", 'Two."'), ("+", 'Three."')]
    assert json.loads(differences[1].earlier) == {"role": "system", "content": "B"}
