"""Which opening turns are boilerplate: a greeting or a scripted start that several conversations of a log share."""

from collections import Counter, defaultdict

from tutorial.rules.log import LogEntry

_MANY = 3  # twice may be one conversation with a retry, or with an edit


class Openings:
    """Counted for each `metadata.user_id`, so that other users' traffic changes nothing for this one."""

    def __init__(self) -> None:
        self._users: defaultdict[str | None, _Tally] = defaultdict(_Tally)

    def count(self, entry: LogEntry) -> None:
        self._users[entry.fields.user_id].count(entry)

    def boilerplate(self, entry: LogEntry) -> int:
        """How many of a request's first messages prove nothing about its conversation."""
        tally, length = self._users[entry.fields.user_id], 0
        if tally.has_own_prompts:  # then even a rare opening may be another user's, unless the prompt is the same
            length = next((index for index, each in enumerate(entry.messages) if each.is_reply), len(entry.messages))
        for end, digest in enumerate(entry.digests[1 : entry.unsigned + 1], 1):
            if digest in tally.shared:
                length = max(length, end)
            elif digest in tally.sent:  # one conversation began here, so what parts later are its own branches
                break
        return length


class _Tally:
    """By the digest of a beginning that holds no signature."""

    def __init__(self) -> None:
        self.sent: Counter[int] = Counter()  # the requests that held just this
        self.shared: set[int] = set()  # those that several conversations have
        self.has_own_prompts = False  # conversations that share an opening differ in `system` or `tools`
        self._heads: defaultdict[int, set[int]] = defaultdict(set)
        self._sequels: dict[int, int] = {}  # how many different messages came next
        self._replies: dict[tuple[int, bool], int] = {}  # those of them that are Claude's, signed or not
        self._steps: set[tuple[int, object]] = set()

    def count(self, entry: LogEntry) -> None:
        digests, messages = entry.digests, entry.messages
        if entry.unsigned == len(messages):
            self.sent[digests[-1]] += 1
            self._heads[digests[-1]].add(entry.fields.head.key)
            if self.sent[digests[-1]] >= _MANY:
                self.shared.add(digests[-1])
        for index in reversed(range(min(entry.unsigned + 1, len(messages)))):
            # Replies in the same words still differ in their signatures.
            message, before = messages[index], digests[index]
            step = before, message.signatures[0] if message.signatures else message.digest
            if step in self._steps:
                break
            self._steps.add(step)
            kind = before, bool(message.signatures)
            self._sequels[before] = sequels = self._sequels.get(before, 0) + 1
            self._replies[kind] = replies = self._replies.get(kind, 0) + message.is_reply
            if sequels >= _MANY or replies > 1:
                self.shared.add(before)
            if replies > 1 and len(self._heads.get(before, ())) > 1:
                self.has_own_prompts = True
