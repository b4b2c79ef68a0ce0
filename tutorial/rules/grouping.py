"""Tell apart the conversations of a log by evidence alone.

Evidence is the same id, a shared signature or tool call, or another request's whole history as this one's beginning.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from typing import TYPE_CHECKING

from tutorial.rules.conversation import Conversation, Position
from tutorial.rules.log import LogEntry, LoggedMessage
from tutorial.rules.openings import Openings

if TYPE_CHECKING:
    from tutorial.rules.threads.link import ThreadLink


class Grouping:
    """`openings` should have counted the whole log: a greeting may turn out to be common only later."""

    def __init__(self, openings: Openings, *, one_conversation: bool) -> None:
        self._openings = openings
        self._only = Conversation() if one_conversation else None
        self._count = 0
        self._names: set[str] = set()
        self._on_threads: dict[LogEntry | str | None, Position] = {}  # by entry, and by the id that it continues
        self._by_id: defaultdict[Hashable, _Holders] = defaultdict(_Holders)
        self._alone: dict[Hashable, _Holders] = {}  # each conversation, as the only holder of something
        self._by_mark: dict[Hashable, _Holders] = {}
        self._by_history: dict[Hashable, _Holders] = {}
        self._greetings: defaultdict[Hashable, list[Position]] = defaultdict(list)  # boilerplate and nothing more
        self._by_trait: defaultdict[Hashable, list[Position]] = defaultdict(list)  # the first of each conversation
        self._without_traits: list[tuple[Position, set[LoggedMessage]]] = []  # each with its new messages

    def find(self, entry: LogEntry) -> Position:
        """Where a request would stand. Nothing changes until it is added."""
        if entry.thread and entry.thread.continues:
            return self._on_thread(entry, entry.thread)
        conversation = self._named(entry) or (self._evident(entry) if self._count else None)
        if conversation is None:
            return self._after_greeting(entry)
        if before := conversation.continued_by(entry):
            return Position(entry, conversation, before, linked=True)
        before = conversation.sharing_a_part_with(entry)
        if before is None and self._only:
            before = conversation.latest
        return Position(entry, conversation, before, linked=False)

    def add(self, position: Position) -> None:
        entry, conversation = position.entry, position.conversation
        position.number = self._count = self._count + 1
        if entry.thread:
            self._on_threads[entry] = self._on_threads[entry.thread.previous_id] = position
            if not entry.thread.is_whole:  # a few last messages are no evidence, and nothing to compare others with
                conversation.identify(entry)
                self._name(position)
                return
        if position.before and position.before.conversation is conversation:
            position.before.add_follower(position)
        new = set(entry.messages) - conversation.messages
        conversation.add(position, new)
        self._name(position)
        marks: list[Hashable] = []
        for message in (*new, entry.reply) if entry.reply else new:
            marks += message.signatures
            marks += message.calls
        if not (alone := self._alone.get(ids := (conversation, conversation.id, conversation.user_id))):
            alone = self._alone[ids] = _Holders({ids[1:]: conversation})
        _hold(self._by_mark, marks, conversation, alone)
        _hold(self._by_history, [entry.digests[-1]], conversation, alone)
        if conversation.id is None and self._only is None:
            if entry.unsigned == len(entry.messages) == self._openings.boilerplate(entry):
                self._greetings[_greeting(entry, len(entry.messages))].append(position)
            self._without_traits.append((position, new))

    def lookalike(self, position: Position) -> Position | None:
        """An earlier request that this one may continue, since no third conversation has the part that they share.

        That is a reason to ask, and no evidence.
        """
        entry, conversation = position.entry, position.conversation
        if position.before or position.number == 1 or not entry.last_reply or conversation.id or self._only:
            return None
        if entry.thread and entry.thread.continues:
            return None
        self._note_traits()
        parts = [message.digest for message in reversed(entry.messages)]
        for trait in (*(("newest reply", part) for part in parts), *parts, *_setup_traits(entry)):
            others = [each for each in self._by_trait.get(trait, ()) if each.conversation is not conversation]
            is_earlier = len(others) == 1 and (not position.number or others[0].number < position.number)
            if is_earlier and others[0].conversation.admits(entry):
                return others[0]
        return None

    def _note_traits(self) -> None:
        """Put off until now, since most logs have no request that needs a lookalike."""
        for position, new in self._without_traits:
            entry = position.entry
            replies = [entry.reply] if entry.reply else [entry.messages[index] for index in entry.last_reply]
            newest = (("newest reply", reply.digest) for reply in replies)  # later requests all hold the older ones
            for trait in (*newest, *(message.digest for message in new), *_setup_traits(entry)):
                holders = self._by_trait[trait]
                if len(holders) < 3 and all(each.conversation is not position.conversation for each in holders):
                    holders.append(position)
        self._without_traits.clear()

    def _name(self, position: Position) -> None:
        conversation = position.conversation
        conversation.name = conversation.name or self._new_name(conversation.id)
        if conversation.id or self._only:
            self._by_id[position.entry.envelope.conversation_id].add(conversation)

    def _on_thread(self, entry: LogEntry, link: "ThreadLink") -> Position:
        """A continuation belongs with the request whose reply it names, or with another that names the same."""
        related = self._on_threads.get(link.before or link.previous_id or None)
        is_admitted = related and related.conversation.admits(entry)
        conversation = related.conversation if related and is_admitted else self._named(entry) or Conversation()
        return Position(entry, conversation, related if link.is_whole else None, linked=link.is_whole)

    def _named(self, entry: LogEntry) -> Conversation | None:
        given = entry.envelope.conversation_id
        if given is None and self._only is None:
            return None
        found = self._by_id[given].admitting(entry)
        if found is None and self._only:
            return self._only if self._only.admits(entry) else Conversation()
        return found

    def _evident(self, entry: LogEntry) -> Conversation | None:
        found = (holders.admitting(entry) for holders in self._evidence(entry) if holders)
        return next(filter(None, found), None)

    def _evidence(self, entry: LogEntry) -> Iterator["_Holders | None"]:
        """The surest first."""
        for message in reversed(entry.messages[entry.unsigned :]):
            yield from map(self._by_mark.get, message.signatures)
        boilerplate = self._openings.boilerplate(entry)
        for end in range(entry.unsigned, boilerplate, -1):
            yield self._by_history.get(entry.digests[end])
        for message in reversed(entry.messages[boilerplate:]):
            yield from map(self._by_mark.get, message.calls)

    def _after_greeting(self, entry: LogEntry) -> Position:
        """Requests that hold the same boilerplate under the same setup cannot be told apart, so any of them will do."""
        end = self._openings.boilerplate(entry)
        alike = self._greetings.get(_greeting(entry, end)) if end in entry.last_reply else None
        if not alike:
            return Position(entry, Conversation(), None, linked=False)
        while len(alike) > 1 and alike[-1].followers:
            alike.pop()
        before = alike[-1]
        return Position(entry, Conversation() if before.followers else before.conversation, before, linked=True)

    def _new_name(self, given: str | None) -> str:
        name = given if given and given not in self._names else f"{given or ''}#{len(self._names) + 1}"
        self._names.add(name)
        return name


class _Holders(dict[tuple[str | None, str | None], Conversation]):
    """The conversations that have something in common, by their ids, which pick among them however many they are."""

    __slots__ = ()

    def add(self, conversation: Conversation) -> None:
        self[conversation.id, conversation.user_id] = conversation

    def admitting(self, entry: LogEntry) -> Conversation | None:
        given, user = entry.envelope.conversation_id, entry.fields.user_id
        found: Iterable[Conversation | None] = self.values()
        if len(self) > 1:  # a request without ids belongs to the only one, and could be any of several
            found = map(self.get, ((given, user), (given, None), (None, user), (None, None)))
        for each in found:
            if each and each.admits(entry):
                return each
        return None


def _hold(index: dict[Hashable, _Holders], keys: list[Hashable], conversation: Conversation, alone: _Holders) -> None:
    """Most keys have one holder, so they share the entry `alone` until a second one comes."""
    for key in keys:
        if (holders := index.setdefault(key, alone)) is not alone:
            if len(holders) == 1:
                holders = index[key] = _Holders(holders)
            holders.add(conversation)


def _greeting(entry: LogEntry, end: int) -> Hashable:
    return entry.fields.user_id, entry.digests[end], entry.fields.head.key, repr(entry.envelope.body.get("model"))


def _setup_traits(entry: LogEntry) -> list[Hashable]:
    head = entry.fields.head
    return [head.key, *filter(None, (head.system_text, head.tool_set))]
