"""Send: the request that an append-only agent would build next, from a simulated reply to the last one."""

from django.utils.translation import gettext as _

from tutorial.builder.draft import Draft
from tutorial.builder.seals import without_record
from tutorial.rules.envelope import open_envelope
from tutorial.rules.recording import Recording
from tutorial.rules.threads.link import bare_reply, continuation
from tutorial.rules.values import JsonObject, as_list, dig
from tutorial.simulate import simulate


def next_request(draft: Draft, *, think: bool, call: bool, language: str) -> tuple[JsonObject, JsonObject]:
    """The fields to record beside the last request, which only a thread needs, and the request that follows."""
    last = open_envelope(draft.requests[-1])
    is_on_thread = dig(last.body, "thread", "type") in ("create", "continue")
    recorded = last.recording.response if is_on_thread and last.recording and last.recording.content else None
    reply = (
        recorded
        if recorded and recorded.get("id")
        else simulate(
            draft.requests,
            platform=draft.platform,
            one_conversation=draft.one_conversation,
            think=think,
            call=call,
            lang=language,
        )
    )
    results = [
        {"type": "tool_result", "tool_use_id": block.get("id"), "content": _("It worked.")}
        for block in reply["content"]
        if dig(block, "type") == "tool_use"
    ]
    answer = {"role": "user", "content": results or _("What happens next?")}
    if is_on_thread:
        body = continuation(last.body, reply["id"], [answer])
    else:
        added = [{"role": "assistant", "content": reply["content"]}, answer]
        body = last.body | {"messages": as_list(last.body.get("messages")) + added}
    is_new = is_on_thread and reply is not recorded
    record = Recording(status=200, response=bare_reply(reply), is_edited=True).as_fields() if is_new else {}
    return record, Draft.of([without_record(draft.requests[-1]) | {"body": body}]).requests[0]
