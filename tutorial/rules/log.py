"""Read the requests of a log. Each distinct message, prompt and set of tools is parsed once."""

from array import array
from collections.abc import Hashable, Iterator, Sequence
from itertools import compress, count, islice
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple

from tutorial.rules.aliases import Aliases
from tutorial.rules.blocks import CALL_TYPES, THINKING_TYPES, Block, parse_blocks, without_attribution
from tutorial.rules.copies import Copier, Fields, RequestCopy
from tutorial.rules.envelope import Envelope
from tutorial.rules.history import Message
from tutorial.rules.prompt import Head, Part, parts_of, row_of
from tutorial.rules.recording import Recording
from tutorial.rules.request import Options
from tutorial.rules.values import as_list, as_text, dig, shared_length

if TYPE_CHECKING:
    from tutorial.rules.threads.link import ThreadLink


_SETTINGS = ("model", "tool_choice", "thinking", "output_config", "speed")  # that the cache depends on
_SIGNATURES, _SIZE = attrgetter("signatures"), attrgetter("size")
# Requests that take each step together, which is quicker than taking each of them through all the steps.
BATCH = 32


class LoggedMessage:
    """A distinct message, with what tells which conversation it belongs to."""

    __slots__ = ("calls", "digest", "is_reply", "marks", "message", "row", "signatures", "size")

    def __init__(self, message: Message, row: list[Part], size: int) -> None:
        self.message, self.row = message, row  # where it last stood
        self.size = size  # about its length as JSON
        self.is_reply = is_reply = message.role == "assistant"
        self.signatures: list[str] = []
        self.calls: list[int | None] = []  # not the ids alone: some frameworks number their calls from 1
        content: list[object] = [message.role]
        for fingerprint, block in row:
            if block.signature:
                self.signatures.append(block.signature)
            elif block.type in CALL_TYPES:
                self.calls.append(fingerprint.loose)
            if block.type not in THINKING_TYPES and fingerprint.loose is not None:
                content += fingerprint.loose, fingerprint.urls
        self.digest = hash(tuple(content))  # without its thinking, which a client may leave out
        # What identifies a reply: its signatures and calls or, lacking those, its words.
        self.marks: Sequence[Hashable] = ([*self.signatures, *self.calls] or [self.digest]) if is_reply else ()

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


class LoggedFields:
    """A distinct set of top-level fields, with what tells which conversation they belong to."""

    __slots__ = ("head", "keys", "setup", "system", "tools", "user_id")

    def __init__(self, fields: Fields, parsed: ParsedHead) -> None:
        self.keys = fields.keys
        self.tools, self.system, self.head = parsed
        self.setup: Hashable = self.head.key, *map(fields.keys.get, _SETTINGS)
        self.user_id = as_text(dig(fields.body, "metadata", "user_id")) or None


class LogEntry:
    """One request."""

    __slots__ = ("digests", "envelope", "fields", "last_reply", "messages", "reply", "size", "thread", "unsigned")

    def __init__(
        self, envelope: Envelope, fields: LoggedFields, messages: list[LoggedMessage], digests: "array[int]", size: int
    ) -> None:
        self.envelope = envelope
        self.fields = fields
        self.messages = messages
        self.digests = digests  # of each beginning of the history, from the empty one to the whole
        self.size = size
        self.thread: ThreadLink | None = None
        self.reply: LoggedMessage | None = None  # the response that was recorded for it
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


_History = tuple[list[LoggedMessage], "array[int]", int]  # with its digests and its size
_NO_HISTORY: _History = [], array("q", [0]), 0


class LogReader:
    def __init__(self, options: Options) -> None:
        self.aliases = Aliases()
        self._options = options
        self._copier = Copier()
        self._messages: dict[int, LoggedMessage] = {}
        self._tools: dict[int | None, list[Part]] = {}
        self._heads: dict[tuple[int | None, int | None, str], ParsedHead] = {}
        self._fields: dict[tuple[Fields, str], LoggedFields] = {}
        self._responses: set[tuple[str, LoggedMessage]] = set()  # each with its id
        self._latest: dict[int | None, _History] = {}  # by the key of its first message

    def read(self, envelope: Envelope) -> LogEntry:
        return self.read_all(iter([envelope]))[0]

    def read_all(self, envelopes: Iterator[Envelope]) -> list[LogEntry]:
        """Each is copied before the next is asked for."""
        entries: list[LogEntry] = []
        while copies := [self._copier.copy(envelope) for envelope in islice(envelopes, BATCH)]:
            self._parse_new_messages()
            entries += [self._entry(copy) for copy in copies]
        return entries

    def _parse_new_messages(self) -> None:
        new, self._copier.new_messages = self._copier.new_messages, []
        messages = [Message(value, index, memo) for _, value, index, _, memo in new]
        rows = [row_of(message) for message in messages]
        for (key, _, _, size, _), message, row in zip(new, messages, rows, strict=True):
            self._messages[key] = LoggedMessage(message, row, size)

    def _entry(self, copy: RequestCopy) -> LogEntry:
        messages, digests, size = self._history(copy.messages)
        platform = self._options.platform_for(copy.envelope)
        key = copy.fields, platform
        if not (fields := self._fields.get(key)):
            fields = self._fields[key] = LoggedFields(copy.fields, self._head(*key))
        entry = LogEntry(copy.envelope, fields, messages, digests, size + copy.fields.size)
        if recording := copy.envelope.recording:
            self.aliases.note(copy.envelope, platform)
            if copy.reply is not None:
                self._note_reply(entry, recording, self._messages[copy.reply])
        return entry

    def _history(self, keys: list[int]) -> _History:
        """It mostly goes on from the latest that began alike."""
        messages, first = list(map(self._messages.__getitem__, keys)), keys[0] if keys else None
        earlier, digests, size = self._latest.get(first, _NO_HISTORY)
        known = shared_length(messages, earlier)
        size += sum(map(_SIZE, messages[known:])) - sum(map(_SIZE, earlier[known:]))
        history = self._latest[first] = messages, digests[:known] + _digests(messages[known:], digests[known]), size
        return history

    def _note_reply(self, entry: LogEntry, recording: Recording, reply: LoggedMessage) -> None:
        """The API gives no response twice. One that comes again is a mock's or a gateway's, and proves nothing."""
        name = as_text(dig(recording.response, "id"))
        if name and (name, reply) in self._responses:
            entry.envelope = entry.envelope._replace(recording=recording._replace(response=None))
        else:
            self._responses.add((name, reply))
            entry.reply = reply

    def _head(self, fields: Fields, platform: str) -> ParsedHead:
        tools = fields.keys.get("tools")
        key = tools, fields.keys.get("system"), platform
        if key not in self._heads:
            if tools not in self._tools:
                self._tools[tools] = parts_of(parse_blocks(as_list(fields.body.get("tools")), "tools"), "tools")
            declared, blocks = self._tools[tools], parse_blocks(fields.body.get("system"), "system")
            head = Head(declared, parts_of(without_attribution(blocks, platform), "prompt"))
            self._heads[key] = ParsedHead([block for _, block in declared], blocks, head)
        return self._heads[key]
