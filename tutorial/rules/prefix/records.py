"""Work out from a log which request produced each thinking block, and what its signature therefore records."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from itertools import islice
from typing import NamedTuple

from tutorial.rules import facts
from tutorial.rules.blocks import THINKING_TYPES, Block, is_threshold_summary
from tutorial.rules.fingerprint import Fingerprint
from tutorial.rules.prefix.chain import START, Link
from tutorial.rules.prompt import Head, Part
from tutorial.rules.request import Request
from tutorial.rules.values import dig

_MOST_SENDERS = 8  # of a reply, under its own prompt and again under any: a thousand subagents may all say "Begin."
_ELSEWHERE = Head([], [(Fingerprint({"type": "unseen"}, ""), Block({}, "system", -1, 0))])  # matches no request


class AnsweredRequest:
    """A request that was not rejected."""

    def __init__(self, model: facts.Model | None, head: Head, end: Link, last: str | None, open_turn: Link | None):
        self.model = model
        self.head = head
        self.end = end
        self.last_thinking = last
        self.start_of_reply = open_turn or end  # a reply continues the last turn, if that is an assistant turn
        self.answered = False


class Record(NamedTuple):
    request: AnsweredRequest
    model: facts.Model | None
    chain: Link
    predecessor: str | None
    run: list[str]  # the blocks that came side by side with it


class Origin(NamedTuple):
    """What a simulated signature tells of a block's request."""

    model: facts.Model | None
    predecessor: str | None
    in_place: bool  # whether all that precedes the block is as it was

    def record(self, signature: str, head: Head, chain: Link) -> Record:
        sent = AnsweredRequest(self.model, head if self.in_place else _ELSEWHERE, chain, self.predecessor, None)
        return Record(sent, self.model, chain, self.predecessor, [signature])


class Reply:
    """An assistant turn that holds thinking never seen before."""

    __slots__ = ("end", "parts", "signatures", "start")

    def __init__(self, parts: list[Part], signatures: list[str], start: Link, end: Link) -> None:
        self.parts = parts
        self.signatures = signatures  # of its thinking blocks
        self.start, self.end = start, end


class Records:
    """Of one conversation."""

    def __init__(self) -> None:
        # By signature, a record for each request that could have produced the block. None did if the log lacks it.
        self.blocks: dict[str, list[Record]] = {}
        # The requests that had the same messages, oldest first: all of them, and those with one prompt and tool set.
        self._by_end: defaultdict[Hashable, dict[Hashable, AnsweredRequest]] = defaultdict(dict)
        self._unanswered: Counter[int] = Counter()  # how many of those have shown no reply yet
        self._summaries: dict[str, tuple[Fingerprint, AnsweredRequest | None]] = {}  # by signature
        self._compactions: dict[int, AnsweredRequest] = {}  # by their messages, until their summary shows
        self.revision = 0  # rises when a block that was already judged gets a record

    def commit(self, request: Request, sent: AnsweredRequest) -> bool:
        """Note a request that was answered. Returns whether its reply may hold the next new block."""
        if request.get("compaction") is not None:
            self._compactions.pop(sent.end.digest, None)
            self._compactions[sent.end.digest] = sent
        elif request.get("max_tokens") != 0:
            start, head, end = sent.start_of_reply.digest, sent.head, sent.end
            difference = (
                sent.model and sent.model.id,
                head,
                sent.last_thinking,
                end.digest,
                end.notes.urls,
                end.notes.doubts,
            )
            for alike in (self._by_end[start], self._by_end[start, head.key]):
                alike.pop(difference, None)  # a plain retry adds nothing
                alike[difference] = sent
            self._unanswered[sent.start_of_reply.digest] += 1
            return True
        return False

    def commit_with_reply(self, sent: AnsweredRequest, parts: list[Part]) -> None:
        """Note a request whose response was recorded: it produced these blocks, and no others."""
        signatures = (block.signature for _, block in parts if block.type in THINKING_TYPES)
        new = {signature for signature in signatures if signature and not self.blocks.get(signature)}
        self.revision += any(signature in self.blocks for signature in new)
        self.blocks.update((signature, [record]) for signature, record in _records_of(parts, sent, new, resent=0))

    def summary(
        self, signature: str, fingerprint: Fingerprint, request: Request
    ) -> tuple[Fingerprint, AnsweredRequest | None]:
        """A signed summary as it was first seen, and the request that asked for it."""
        if signature not in self._summaries:
            self._summaries[signature] = fingerprint, self._take_compaction(request)
        return self._summaries[signature]

    def _take_compaction(self, request: Request) -> AnsweredRequest | None:
        """When several requests await a summary, the thinking that was kept tells which one this is."""
        waiting = list(self._compactions.values())
        if len(waiting) > 1:
            kept = (block for kind in sorted(THINKING_TYPES) for block in request.blocks_of(kind))
            records = next(filter(None, (self.blocks.get(block.signature) for block in kept)), None)
            waiting = [sent for sent in waiting if records and records[0].chain.passes(sent.end)]
        return self._compactions.pop(waiting[-1].end.digest) if waiting else None

    def attribute(self, replies: list[Reply], head: Head, before: AnsweredRequest | None) -> None:
        """A reply belongs to the requests that it continues or, after an edit, to the request `before`."""
        unmatched = []
        for reply in replies:
            start = reply.start.digest
            senders = self._senders(start, head)
            if not senders and before and before.start_of_reply.digest == start:
                self._record(reply, [before])  # a greeting that another conversation shares
            elif not senders or (senders[0].answered and self._holds_known_block(reply)):
                unmatched.append(reply)
            else:
                # With a reply too many, the log lacks a retry or the rounds in between were cut out: we cannot tell.
                self._record(reply, senders if self._unanswered[start] > 0 else [])
                self._unanswered[start] -= 1
        # Of several, any may answer a request that the log lacks.
        if len(unmatched) == 1 and before and not before.answered and _may_answer(unmatched[0], before):
            self._record(unmatched[0], [before])
        for reply in unmatched:
            for signature in reply.signatures:
                self.blocks.setdefault(signature, [])

    def _senders(self, start: int, head: Head) -> list[AnsweredRequest]:
        """The newest first."""
        alike = self._by_end.get(start, {})
        if len(alike) <= _MOST_SENDERS:
            return list(reversed(alike.values()))
        senders: list[AnsweredRequest] = []
        for key in (start, (start, head.key)):
            senders += islice(reversed(self._by_end.get(key, {}).values()), _MOST_SENDERS)
        return list(dict.fromkeys(senders))

    def _holds_known_block(self, reply: Reply) -> bool:
        """Then the turn is an earlier response, and its new thinking was merged in from a later one."""
        return any(signature in self.blocks for signature in reply.signatures)

    def _record(self, reply: Reply, senders: list[AnsweredRequest]) -> None:
        new: dict[str, list[Record]] = {each: [] for each in reply.signatures if each not in self.blocks}
        for sent in senders:
            sent.answered = True
            resent = sent.end.depth - sent.start_of_reply.depth
            for signature, record in _records_of(reply.parts, sent, set(new), resent):
                new[signature].append(record)
        self.blocks.update(new)


def _records_of(parts: list[Part], sent: AnsweredRequest, new: set[str], resent: int) -> Iterator[tuple[str, Record]]:
    """`resent` of the parts were in the request already, as the start of the reply."""
    link, predecessor, model = sent.end, sent.last_thinking, sent.model
    run: list[str] = []
    for fingerprint, block in parts:
        if block.type in THINKING_TYPES:
            run.append(signature := block.signature)
            if signature in new:
                new.remove(signature)
                yield signature, Record(sent, model, link, predecessor, run)
                predecessor = signature
            continue
        if not new:
            return
        run = []
        if fingerprint.loose is not None and resent > 0:
            resent -= 1
        elif is_threshold_summary(block):
            link, predecessor = START.then(fingerprint, block), None
        elif fingerprint.loose is not None:
            link = link.then(fingerprint, block)
        elif fingerprint.doubts and resent <= 0:
            link = link.past(fingerprint)
        if block.type == "fallback":
            model = facts.find_model(dig(block.raw, "to", "model"))


def _may_answer(reply: Reply, sent: AnsweredRequest) -> bool:
    """Not if the request already held the turn, or if another turn stands where its reply would."""
    if reply.end is not reply.start and sent.end.passes(reply.end):
        return False
    between = reply.start.since(sent.end.depth) if reply.start.passes(sent.end) else []
    return all(link.fingerprint.role != "assistant" for link in between)
