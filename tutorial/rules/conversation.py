"""One conversation of a log, and which of its requests each new one follows."""

from collections.abc import Hashable, Iterator

from tutorial.rules.log import LogEntry, LoggedMessage


class Position:
    """Where a request stands in the log. Its properties are truest once the whole log has been placed."""

    def __init__(self, entry: LogEntry, conversation: "Conversation", before: "Position | None", linked: bool) -> None:
        self.entry = entry
        self.conversation = conversation
        self.before = before
        self.setup = entry.fields.setup
        self.linked = linked  # it holds all the history of `before`, or its reply, and not just some other part
        self.followers: list[Position] = []
        self.replies: set[LoggedMessage] = set()  # what Claude answered, according to those that repeat its history
        self.number = 0  # in the log, from 1
        self.is_side_request = False  # as other conversations show
        self.is_like_a_side_request = False  # as any conversation shows, its own included

    @property
    def follows(self) -> "Position | None":
        """`before`, unless the log shows that it got another reply: then it was a neighbour, such as a subagent."""
        if self.before is None or self._extends(self.before):
            return self.before
        if self.linked and not any(self.entry.messages[index].signatures for index in self.entry.last_reply):
            return self.before  # without a signature, another reply may be the same one, edited
        others = [reply.marks for reply in self.before.replies]
        own = {mark for message in self.entry.messages for mark in message.marks} if others else set()
        return None if others and all(map(own.isdisjoint, others)) else self.before

    @property
    def is_continued(self) -> bool:
        """A later request holds its reply, with nothing changed."""
        head = self.entry.fields.head.key
        return any(each.entry.fields.head.key == head and each._answers(self) for each in self.followers)

    @property
    def is_aside(self) -> bool:
        """Nothing continues it while its conversation goes on without it, as after a request for a title."""
        if self.is_like_a_side_request:  # a retry of it may follow
            return not any(each._answers(self) for each in self.followers)
        if self.followers or self.before is None:
            return False
        newest_first = reversed(self.before.followers)
        others = (each for each in newest_first if each is not self and not each.is_like_a_side_request)
        return any(each.number > self.number > 0 or not self.entry.last_reply for each in others)

    @property
    def is_detour(self) -> bool:
        """A side request under a setup of its own, which would make the next one look changed."""
        if self.followers or self.before is None or self.conversation.latest is self:
            return False
        return self.setup != self.before.setup

    def add_follower(self, later: "Position") -> None:
        self.followers.append(later)
        if later._answers(self):
            self.replies.add(later.entry.messages[len(self.entry.messages)])

    def _extends(self, earlier: "Position") -> bool:
        end = len(earlier.entry.messages)
        return end < len(self.entry.digests) and self.entry.digests[end] == earlier.entry.digests[end]

    def _answers(self, earlier: "Position") -> bool:
        return len(earlier.entry.messages) in self.entry.last_reply and self._extends(earlier)


class Conversation:
    def __init__(self) -> None:
        self.name = ""  # given with its first request
        self.id: str | None = None
        self.user_id: str | None = None
        self.messages: set[LoggedMessage] = set()
        self.latest: Position | None = None
        self._was_under_way = False  # when the log began
        # Each holds the latest request that fits.
        self._by_history: dict[tuple[int, int | None], Position] = {}  # with its `system` and `tools`, and with any
        self._by_reply: dict[Hashable, Position] = {}  # with its last message, with its setup, and alone
        self._by_part: dict[tuple[str, int], Position] = {}
        self._by_response: dict[Hashable, Position] = {}  # with a signature or a call in its recorded response

    def admits(self, entry: LogEntry) -> bool:
        """An id that is not given is unknown, so only two that differ keep requests apart."""
        given, user = entry.envelope.conversation_id, entry.fields.user_id
        is_same = self.id is None or given in (None, self.id)
        return is_same and (self.user_id is None or user in (None, self.user_id))

    def identify(self, entry: LogEntry) -> None:
        self.id, self.user_id = self.id or entry.envelope.conversation_id, self.user_id or entry.fields.user_id

    def add(self, position: Position, new: set[LoggedMessage]) -> None:
        entry, head = position.entry, position.entry.fields.head.key
        self.identify(entry)
        if self.latest is None:
            self._was_under_way = bool(entry.last_reply)
        self.latest = position
        self._by_history[entry.digests[-1], head] = self._by_history[entry.digests[-1], None] = position
        self.messages.update(new)
        for message in new:
            for mark in _known_by(message) if message.is_reply else ():
                self._by_reply.setdefault(mark, position)
        for index in entry.last_reply:
            for mark in _known_by(entry.messages[index]):
                known = self._by_reply
                known[mark] = known[mark, head] = known[mark, entry.messages[-1].digest] = position
        if entry.reply:
            self._by_response.update(dict.fromkeys([*entry.reply.signatures, *entry.reply.calls], position))
        self._by_part["setup", head] = position
        if entry.messages:
            self._by_part["first", entry.messages[0].digest] = position
            self._by_part["last", entry.messages[-1].digest] = position

    def continued_by(self, entry: LogEntry) -> Position | None:
        """The request that this one extends or, after an edit, the one that ends with its newest known reply."""
        return next(filter(None, self._leads(entry)), None)

    def sharing_a_part_with(self, entry: LogEntry) -> Position | None:
        """For a request that holds no known reply. One that shares nothing at all is a side request."""
        # A log that begins midway lacks each subagent's last request, so there a prompt in common proves nothing.
        held = entry.messages[: entry.last_reply.start] if self._was_under_way else entry.messages
        parts = [("last", message.digest) for message in reversed(held)]
        if not self._was_under_way:
            parts += [*(("first", message.digest) for message in held[:1]), ("setup", entry.fields.head.key)]
        return next(filter(None, map(self._by_part.get, parts)), None)

    def _leads(self, entry: LogEntry) -> Iterator[Position | None]:
        messages, reply = entry.messages, entry.last_reply
        for end in range(len(messages), reply.start, -1):
            yield self._with_history(entry, end)
        # A side request may hold the last reply too, so unless it was edited, the request that it answers comes first.
        if not all(mark in self._by_reply for index in reply for mark in _known_by(messages[index])):
            yield from (self._by_reply.get(mark) for index in reply for mark in messages[index].marks)
        if self._by_response:
            yield from (self._by_response.get(mark) for index in reply for mark in messages[index].marks)
        yield self._with_history(entry, reply.start)
        ending = None  # the message before the next reply, with which the request that this one follows ended
        for end in range(reply.stop, 0, -1):
            yield self._with_history(entry, end)
            for mark in messages[end - 1].marks:
                yield from map(self._by_reply.get, [(mark, ending), (mark, entry.fields.head.key), mark])
            if end < len(messages) and messages[end].is_reply:
                ending = messages[end - 1].digest

    def _with_history(self, entry: LogEntry, end: int) -> Position | None:
        digest, known = entry.digests[end], self._by_history
        return (known.get((digest, entry.fields.head.key)) or known.get((digest, None))) if end else None


def _known_by(reply: LoggedMessage) -> list[Hashable]:
    """It may come back without its thinking."""
    return [*reply.marks, reply.digest]
