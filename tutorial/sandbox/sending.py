"""Send: the request that an append-only agent would build next, from a simulated reply to the last one."""

from django.utils.translation import gettext as _

from tutorial.builder.draft import Draft
from tutorial.builder.seals import without_record
from tutorial.rules.envelope import open_envelope
from tutorial.rules.recording import Recording
from tutorial.rules.threads.link import bare_reply, continuation, uses_a_thread
from tutorial.rules.values import JsonObject, as_list, dig
from tutorial.simulate import simulate


def next_request(draft: Draft, *, think: bool, call: bool, language: str) -> tuple[JsonObject, JsonObject]:
    """The fields to record beside the last request, which only a thread needs, and the request that follows."""
    last = open_envelope(draft.requests[-1])
    reply = simulate(
        draft.requests,
        platform=draft.platform,
        one_conversation=draft.one_conversation,
        think=think,
        call=call,
        lang=language,
    )
    record, recorded = {}, last.recording and last.recording.response
    if not uses_a_thread(last.body):
        added = [{"role": "assistant", "content": reply["content"]}, _answer_to(reply)]
        body = last.body | {"messages": as_list(last.body.get("messages")) + added}
    elif recorded and recorded.get("id"):  # the thread holds that reply, and no other
        body = continuation(last.body, recorded["id"], [_answer_to(recorded)])
    else:
        record = Recording(status=200, response=bare_reply(reply), is_edited=True).as_fields()
        body = continuation(last.body, reply["id"], [_answer_to(reply)])
    return record, Draft.of([without_record(draft.requests[-1]) | {"body": body}]).requests[0]


def _answer_to(reply: JsonObject) -> JsonObject:
    results = [
        {"type": "tool_result", "tool_use_id": block.get("id"), "content": _("It worked.")}
        for block in as_list(reply.get("content"))
        if dig(block, "type") == "tool_use"
    ]
    return {"role": "user", "content": results or _("What happens next?")}
