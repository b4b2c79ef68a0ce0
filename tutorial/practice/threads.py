"""The threads of a practice URL. A call on a thread is kept with its reply, which is all that a continuation needs."""

from django.utils import timezone

from tutorial.builder.draft import Draft
from tutorial.practice import limits, store
from tutorial.practice.models import Endpoint
from tutorial.rules.recording import RESPONSE, STATUS
from tutorial.rules.threads.checks import LIFETIME, ends_in_a_cut_call
from tutorial.rules.threads.link import bare_reply, continued_id
from tutorial.rules.values import JsonObject, json_size
from tutorial.simulate.answer import Answer

_ID_LENGTH = 64


def previous_id(envelope: JsonObject) -> str:
    """Empty unless the call names a reply that could be ours."""
    named = continued_id(envelope["body"])
    return named if named.isascii() and named.isprintable() and len(named) <= _ID_LENGTH else ""


def calls_before(endpoint: Endpoint, envelope: JsonObject) -> list[JsonObject]:
    """The thread up to the reply that a call names, then any call that has continued it. Empty if it is not held."""
    named = previous_id(envelope)
    if not named or not endpoint.calls.filter(reply_id=named).exists():
        return []
    # One statement, so that a clearing cannot come between the calls and their lines.
    calls = list(endpoint.calls.order_by("pk"))
    by_reply = {call.reply_id: call for call in calls if call.reply_id}
    rivals = [call for call in calls if call.continued_id == named and call.held_until]
    chain = rivals[:1]
    while call := by_reply.pop(named, None):
        chain.append(call)
        named = call.continued_id
    if named or not chain or not chain[0].held_until or chain[0].held_until < timezone.now():
        return []
    outlines = [call.outline for call in reversed(chain)]
    return Draft.unpack(store.packed_draft(endpoint.platform, outlines, [call.lines for call in calls])).requests


def keep(endpoint: Endpoint, envelope: JsonObject, answer: Answer, before: list[JsonObject]) -> None:
    """A call that has `thread`. A thread may grow as large as one request, since a replay has to be one."""
    if answer.status != 200:
        lost = {STATUS: answer.status, RESPONSE: answer.body} if answer.status == 404 else {}
        store.keep(endpoint.pk, envelope | lost, answer)
        return
    kept = envelope | {RESPONSE: bare_reply(answer.body)}
    is_whole = answer.body["content"] and not ends_in_a_cut_call(answer.body)
    is_stored = is_whole and json_size([*before, kept]) <= limits.request_bytes()
    held_until = timezone.now() + LIFETIME if is_stored else None
    store.keep(
        endpoint.pk, kept, answer, reply_id=answer.body["id"], continued_id=previous_id(envelope), held_until=held_until
    )
