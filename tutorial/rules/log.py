"""Read the requests of a log. They repeat one another, so each distinct message and field is parsed and kept once."""

from array import array
from collections.abc import Hashable, Sequence
from itertools import compress, count, islice
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple

from tutorial.rules.blocks import CALL_TYPES, SIGNED_TYPES, THINKING_TYPES, Block, parse_blocks, without_attribution
from tutorial.rules.envelope import Envelope
from tutorial.rules.history import Memo, Message
from tutorial.rules.identical import exact_key, may_hold_surrogate, quick_key
from tutorial.rules.prompt import Head, Part, parts_of, row_of
from tutorial.rules.recording import Recording
from tutorial.rules.request import Options, without_messages
from tutorial.rules.values import Json, as_list, as_text, dig, plain, shared_length

if TYPE_CHECKING:
    from tutorial.rules.threads.link import ThreadLink


class Field(NamedTuple):
    """A top-level field. A list of messages is kept apart, and stands here as an empty one."""

    key: int  # equal for identical values
    size: int
    value: Json


_ABSENT = Field(0, 0, None)
_SIGNATURES, _SIZE = attrgetter("signatures"), attrgetter("size")
_STRIDE = 16  # messages that are recognised in one go


class LoggedMessage:
    """A distinct message, with what tells which conversation it belongs to."""

    __slots__ = ("calls", "digest", "is_reply", "marks", "message", "row", "signatures", "size")

    def __init__(self, message: Message, row: list[Part], size: int) -> None:
        self.message, self.row = message, row  # where it last stood
        self.size = size  # about its length as JSON
        self.is_reply = message.role == "assistant"
        self.signatures: list[str] = []
        self.calls: list[int | None] = []  # not the ids alone: some frameworks number their calls from 1
        content: list[object] = [message.role]
        for fingerprint, block in row:
            if block.type in SIGNED_TYPES and (signature := block.signature):
                self.signatures.append(signature)
            elif block.type in CALL_TYPES:
                self.calls.append(fingerprint.loose)
            if fingerprint.loose is not None and block.type not in THINKING_TYPES:
                content.append(fingerprint.loose)
                content += fingerprint.urls
        self.digest = hash(tuple(content))  # without its thinking, which a client may leave out
        # What identifies a reply: its signatures and calls or, lacking those, its words.
        self.marks: Sequence[Hashable] = ((*self.signatures, *self.calls) or (self.digest,)) if self.is_reply else ()

    def at(self, index: int) -> "LoggedMessage":
        """Itself, with the paths of `message` and `row` counted from this place."""
        if self.message.index != index:
            self.message = Message(self.message.value, index, self.message.memo)
            self.row = row_of(self.message, self.row)
        return self


class ParsedHead(NamedTuple):
    """A request's `tools` and `system`, parsed."""

    tools: list[Block]
    system: list[Block]
    head: Head


class LogEntry:
    """One request. It shares nothing with what the caller gave, which the caller may go on to change."""

    __slots__ = (
        "digests",
        "envelope",
        "field_keys",
        "last_reply",
        "messages",
        "parsed_head",
        "reply",
        "size",
        "thread",
        "unsigned",
        "user_id",
    )

    def __init__(
        self,
        envelope: Envelope,
        fields: dict[str, Field],
        parsed_head: ParsedHead,
        messages: list[LoggedMessage],
        digests: "array[int]",
        size: int,
    ) -> None:
        self.envelope = envelope._replace(body={name: field.value for name, field in fields.items()})
        self.field_keys = {name: field.key for name, field in fields.items()}
        self.parsed_head = parsed_head
        self.messages = messages
        self.digests = digests  # of each beginning of the history, from the empty one to the whole
        self.size = size
        self.thread: ThreadLink | None = None
        self.reply: LoggedMessage | None = None  # the response that was recorded for it
        self.user_id = as_text(dig(self.envelope.body, "metadata", "user_id")) or None
        # How many messages come before the first signature.
        self.unsigned = next(compress(count(), map(_SIGNATURES, messages)), len(messages))
        end = len(messages)
        while end and not messages[end - 1].is_reply:
            end -= 1
        start = end
        while start and messages[start - 1].is_reply:
            start -= 1
        self.last_reply = range(start, end)  # empty when Claude has not spoken yet

    def after(self, earlier: "LogEntry") -> "LogEntry":
        """With the messages of `earlier` ahead of its own, which begin with a reply."""
        from copy import copy  # only threads need it

        entry, shift = copy(self), len(earlier.messages)
        entry.messages = earlier.messages + self.messages
        entry.digests = earlier.digests[:-1] + _digests(self.messages, earlier.digests[-1])
        entry.unsigned = earlier.unsigned if earlier.unsigned < shift else shift + self.unsigned
        start = shift + self.last_reply.start
        if start == earlier.last_reply.stop:  # one turn, resumed
            start = earlier.last_reply.start
        entry.last_reply = range(start, shift + self.last_reply.stop)
        return entry


def _digests(messages: list[LoggedMessage], first: int) -> "array[int]":
    digests = [digest := first]
    for message in messages:
        digests.append(digest := hash((digest, message.digest)))
    return array("q", digests)


class LogReader:
    def __init__(self, options: Options) -> None:
        self._options = options
        self._fields: dict[int, Field] = {}
        self._latest: dict[str, tuple[bytes, Field]] = {}  # by name, with its quick key
        self._messages: dict[int, LoggedMessage] = {}
        self._tools: dict[int, list[Part]] = {}
        self._heads: dict[tuple[int, int, str], ParsedHead] = {}
        self._responses: set[tuple[str, LoggedMessage]] = set()  # each with its id
        self._latest_strides: dict[int, tuple[bytes, list[LoggedMessage]]] = {}  # by place, with their quick keys
        self._older_strides: dict[int, list[LoggedMessage]] = {}  # by the hash of their quick key
        # Of the request read last.
        self._history: list[LoggedMessage] = []
        self._digests = array("q", [0])
        self._size = 0

    def read(self, envelope: Envelope) -> LogEntry:
        given = envelope.body.get("messages")
        given = given if isinstance(given, list | tuple) else []
        fields = {name: self._field(name, value) for name, value in without_messages(envelope.body).items()}
        self._read_history(given)
        size = self._size + sum(map(_SIZE, fields.values()))
        head = self._head(fields, self._options.platform_for(envelope))
        entry = LogEntry(envelope, fields, head, self._history, self._digests, size)
        if envelope.recording and envelope.recording.content:
            self._read_reply(entry, envelope.recording)
        return entry

    def _read_history(self, given: Sequence[Json]) -> None:
        strides = []
        unread: list[int] = []
        for start in range(0, len(given) - _STRIDE + 1, _STRIDE):
            key = quick_key(given[start : start + _STRIDE])
            strides.append((start, key, messages := self._known_stride(start, key)))
            unread += () if messages else range(start, start + _STRIDE)
        unread += range(len(strides) * _STRIDE, len(given))
        read = iter(self._read_messages([given[index] for index in unread], unread))
        history: list[LoggedMessage] = []
        for start, key, messages in strides:
            history += (messages := messages or list(islice(read, _STRIDE)))
            self._latest_strides[start] = key, messages
        history += read
        known = shared_length(history, self._history)
        self._size += sum(map(_SIZE, history[known:])) - sum(map(_SIZE, self._history[known:]))
        self._history = history
        self._digests = self._digests[:known] + _digests(history[known:], self._digests[known])

    def _known_stride(self, start: int, key: bytes) -> list[LoggedMessage] | None:
        """Most are the ones that stood in that place last, which takes no hashing to see."""
        if start not in self._latest_strides:
            return None
        latest_key, latest = self._latest_strides[start]
        if key == latest_key:
            return latest
        self._older_strides[hash(latest_key)] = latest
        return self._older_strides.get(hash(key))

    def _read_reply(self, entry: LogEntry, recording: Recording) -> None:
        """The API gives no response twice. One that comes again is a mock's or a gateway's, and proves nothing."""
        value = {"role": "assistant", "content": recording.content}
        (reply,) = self._read_messages([value], [len(entry.messages)])
        name = as_text(dig(recording.response, "id"))
        if name and (name, reply) in self._responses:
            entry.envelope = entry.envelope._replace(recording=recording._replace(response=None))
        else:
            self._responses.add((name, reply))
            entry.reply = reply

    def _field(self, name: str, value: Json) -> Field:
        quick = quick_key(value)
        if name in self._latest and self._latest[name][0] == quick:
            return self._latest[name][1]
        exact = exact_key(value)
        key = hash(exact)
        if key not in self._fields:
            self._fields[key] = Field(key, len(exact), plain(value))
        self._latest[name] = quick, self._fields[key]
        return self._fields[key]

    def _read_messages(self, values: Sequence[Json], places: Sequence[int]) -> list[LoggedMessage]:
        """Each step is taken for all of them before the next, which is quicker than one message after another."""
        exact = [exact_key(value) for value in values]
        keys = list(map(hash, exact))
        known = self._messages
        new = {key: number for number, key in enumerate(keys) if key not in known}.values()
        copies = [(number, plain(values[number])) for number in new]
        messages = [Message(copy, places[number], Memo(may_hold_surrogate(exact[number]))) for number, copy in copies]
        for number, message, row in zip(new, messages, [row_of(message) for message in messages], strict=True):
            known[keys[number]] = LoggedMessage(message, row, len(exact[number]))
        return [known[key] for key in keys]

    def _head(self, fields: dict[str, Field], platform: str) -> ParsedHead:
        tools, system = fields.get("tools", _ABSENT), fields.get("system", _ABSENT)
        key = tools.key, system.key, platform
        if key not in self._heads:
            if tools.key not in self._tools:
                self._tools[tools.key] = parts_of(parse_blocks(as_list(tools.value), "tools"), "tools")
            declared, blocks = self._tools[tools.key], parse_blocks(system.value, "system")
            head = Head(declared, parts_of(without_attribution(blocks, platform), "prompt"))
            self._heads[key] = ParsedHead([block for _, block in declared], blocks, head)
        return self._heads[key]
