"""What ties a request to its thread."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from tutorial.rules.envelope import Envelope
from tutorial.rules.recording import Recording
from tutorial.rules.report import ThinkingBlock
from tutorial.rules.values import Json, JsonObject, as_text, dig

if TYPE_CHECKING:
    from tutorial.rules.log import LogEntry

CREATE_ONLY = ("tools", "system")
REBUILT_FIELDS = (*CREATE_ONLY, "thread")  # beside the messages


@dataclass(slots=True, eq=False)
class ThreadLink:
    sent: JsonObject  # those of REBUILT_FIELDS that the request had
    fixed: JsonObject  # its settings that a thread cannot change
    stored: JsonObject  # the same, of the earliest request that the log has of its thread
    continues: bool = False
    previous_id: str = ""
    before: "LogEntry | None" = None  # the request whose reply has that id
    held: int = 0  # how many messages were put ahead of those that were sent; the last is that reply
    is_whole: bool = True  # whether they are all that the API holds
    # Without `before`: the settings of the latest thread that this may continue, if no such thread has its own.
    unmatched: JsonObject | None = None
    # What its check leaves for that of the next continuation:
    found: set[tuple[str, str]] | None = None  # the rule and path of each finding
    held_blocks: tuple[list[ThinkingBlock], list[ThinkingBlock]] = ([], [])  # its thinking as rebuilt, and as reported


def uses_a_thread(body: JsonObject) -> bool:
    return dig(body, "thread", "type") in ("create", "continue")


def is_continuation(body: JsonObject) -> bool:
    return bool(dig(body, "thread", "type") == "continue")


def continued_id(body: JsonObject) -> str:
    """Of the reply that a request goes on from. Empty if it is no continuation, or names none."""
    return as_text(dig(body, "thread", "previous_message_id")) if is_continuation(body) else ""


def continuation(body: JsonObject, reply_id: str, messages: list[Json]) -> JsonObject:
    """The body that goes on from the reply to this one."""
    repeated = {name: value for name, value in body.items() if name not in CREATE_ONLY}
    return repeated | {"thread": {"type": "continue", "previous_message_id": reply_id}, "messages": messages}


def bare_reply(response: JsonObject) -> JsonObject:
    """The part of a response that its thread is rebuilt from."""
    return {name: response[name] for name in ("id", "type", "role", "content", "stop_reason") if name in response}


def thread_record(envelope: Envelope) -> JsonObject:
    """The fields that a copy of a request needs to stay on its thread. They overrule no verdict."""
    recording = envelope.recording
    if recording is None or not uses_a_thread(envelope.body):
        return {}
    reply = recording.response and bare_reply(recording.response)
    return Recording(status=recording.status, response=reply, is_edited=True).as_fields()
