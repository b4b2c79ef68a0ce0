"""Send: the request that an append-only agent would build next, from a simulated reply to the last one."""

from typing import Any

from django.utils.translation import gettext as _

from tutorial.builder.draft import Draft
from tutorial.builder.seals import without_record
from tutorial.rules.envelope import open_envelope
from tutorial.rules.values import as_list
from tutorial.simulate import simulate


def next_request(draft: Draft, *, think: bool, call: bool, language: str) -> dict[str, Any]:
    reply = simulate(
        draft.requests,
        platform=draft.platform,
        one_conversation=draft.one_conversation,
        think=think,
        call=call,
        lang=language,
    )
    results = [
        {"type": "tool_result", "tool_use_id": block["id"], "content": _("It worked.")}
        for block in reply["content"]
        if block["type"] == "tool_use"
    ]
    last = open_envelope(draft.requests[-1])
    messages = [
        *as_list(last.body.get("messages")),
        {"role": "assistant", "content": reply["content"]},
        {"role": "user", "content": results or _("What happens next?")},
    ]
    return Draft.of([without_record(draft.requests[-1]) | {"body": last.body | {"messages": messages}}]).requests[0]
