"""A continuation is repaired as the whole conversation, and then cut back to what it sent."""

from dataclasses import replace

from tutorial.rules.repair.results import Note, Repair
from tutorial.rules.request import Request
from tutorial.rules.threads.fixed import changed_fields
from tutorial.rules.threads.link import CREATE_ONLY, REBUILT_FIELDS
from tutorial.rules.threads.paths import sent_finding, sent_params
from tutorial.rules.values import JsonObject, as_list, plain


def sent_body(body: JsonObject, source: Request) -> JsonObject:
    """`body` is that of `source`, perhaps with a repair."""
    link = source.thread
    if link is None or not link.continues:
        return body
    sent: JsonObject = {name: value for name, value in body.items() if name not in REBUILT_FIELDS} | plain(link.sent)
    return sent | {"messages": body["messages"][link.held :]} if link.held else sent


def changes_what_is_held(body: JsonObject, source: Request) -> bool:
    link = source.thread
    if link is None or not link.continues:
        return False
    now, before = (
        [*map(each.get, CREATE_ONLY), as_list(each.get("messages"))[: link.held]] for each in (body, source.body)
    )
    return now != before


def changes_settings(repaired: Request, source: Request) -> bool:
    """Those that the thread fixes, other than by going back to the thread's own."""
    link, now = source.thread, repaired.thread
    if link is None or now is None or not link.continues:
        return False
    return bool(changed_fields(link.fixed, now.fixed) and changed_fields(link.stored, now.fixed))


def sent_repair(repair: Repair, source: Request) -> Repair:
    link = source.thread
    if link is None or not link.continues:
        return repair
    finding = sent_finding(repair.finding, link, has_messages=len(source.messages) > link.held)
    notes = tuple(Note(note.key, sent_params(note.params, link)) for note in repair.notes)
    return replace(repair, finding=finding, notes=notes)
