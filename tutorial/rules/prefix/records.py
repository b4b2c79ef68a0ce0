"""Work out from a log which request produced each thinking block, and what its signature therefore records."""

from typing import NamedTuple

from tutorial.rules import facts
from tutorial.rules.pieces import Piece
from tutorial.rules.prefix.trail import START, Link
from tutorial.rules.prompt import Head, Part
from tutorial.rules.request import THINKING_TYPES, Block, Request, Turn, is_threshold_summary
from tutorial.rules.threads import Earlier
from tutorial.rules.values import dig

_REMEMBERED_REQUESTS = 128  # how far back a reply is matched with its request in a log of interleaved conversations
_MOST_AWAITED = 32  # compaction requests
_ELSEWHERE = Head([], [(Piece({"type": "unseen"}, ""), Block({}, "system", -1, 0))])  # matches no request


class Sent:
    """A request that was not rejected."""

    def __init__(self, model: facts.Model | None, head: Head, end: Link, last: str | None, open_turn: Link | None):
        self.model = model
        self.head = head
        self.end = end
        self.last_thinking = last
        self.open_turn = open_turn  # where its last turn starts, if that is an assistant turn: the reply continues it
        self.holds_thinking = False
        self.answered = False


class Record(NamedTuple):
    request: Sent
    model: facts.Model | None
    trail: Link
    predecessor: str | None
    run: tuple[str, ...]  # the blocks that came side by side with it


class Origin(NamedTuple):
    """What a simulated signature tells of a block's request."""

    model: facts.Model | None
    predecessor: str | None
    in_place: bool  # whether all that precedes the block is as it was

    def record(self, signature: str, head: Head, trail: Link) -> Record:
        sent = Sent(self.model, head if self.in_place else _ELSEWHERE, trail, self.predecessor, None)
        return Record(sent, self.model, trail, self.predecessor, (signature,))


class Reply(NamedTuple):
    """An assistant turn that holds thinking never seen before."""

    turn: Turn
    parts: list[Part]
    start: Link
    end: Link


class Records:
    def __init__(self) -> None:
        self.blocks: dict[str, Record | None] = {}  # by signature; None when we never saw the request
        self._by_end: dict[int, list[Sent]] = {}  # the requests that had the same messages, newest first
        self._summaries: dict[str, tuple[Piece, Sent | None]] = {}  # by signature
        self._compactions: dict[int, Sent] = {}  # by their messages, until their summary shows
        self.revision = 0  # rises when a block that was already judged gets a record

    def commit(self, request: Request, sent: Sent) -> bool:
        """Note a request that was answered. Returns whether its reply may hold the next new block."""
        if request.get("compaction") is not None:
            self._compactions.pop(sent.end.digest, None)
            self._compactions[sent.end.digest] = sent
        elif request.get("max_tokens") != 0:
            self._remember(sent)
            return True
        return False

    def summary(self, signature: str, piece: Piece, request: Request) -> tuple[Piece, Sent | None]:
        """A signed summary as it was first seen, and the request that asked for it."""
        if signature not in self._summaries:
            self._summaries[signature] = piece, self._take_compaction(request)
        return self._summaries[signature]

    def _take_compaction(self, request: Request) -> Sent | None:
        """When several conversations await a summary, the thinking that was kept tells which one this is."""
        waiting = list(self._compactions.values())[-_MOST_AWAITED:]
        if len(waiting) > 1:
            kept = (block for kind in sorted(THINKING_TYPES) for block in request.blocks_of(kind))
            record = next(filter(None, (self.blocks.get(signature_of(block)) for block in kept)), None)
            waiting = [sent for sent in waiting if record and record.trail.passes(sent.end)]
        return self._compactions.pop(waiting[-1].end.digest) if waiting else None

    def _remember(self, sent: Sent) -> None:
        key = (sent.open_turn or sent.end).digest
        self._by_end[key] = [sent, *self._by_end.pop(key, [])[:_REMEMBERED_REQUESTS]]
        if len(self._by_end) > _REMEMBERED_REQUESTS:
            del self._by_end[next(iter(self._by_end))]

    def attribute(self, replies: list[Reply], head: Head, earlier: Earlier[Sent] | None) -> None:
        """A reply belongs to the request that it continues. Failing that, to its conversation's request before."""
        unmatched = []
        for reply in replies:
            sent = self._continued_by(reply, head, earlier.held if earlier else None)
            if sent and not (sent.answered and self._holds_known_block(reply)):
                self._record(reply, sent)
            else:
                unmatched.append(reply)
        # Several unseen replies and no message in common: some other conversation, resumed.
        if unmatched and earlier and not earlier.held.answered and (earlier.certain or len(replies) == 1):
            latest = earlier.held
            reply = _likeliest(unmatched, latest)
            already_sent = reply.end is not reply.start and latest.end.passes(reply.end)
            if not already_sent:
                self._record(reply, latest)
        for reply in unmatched:
            for _, block in reply.parts:
                if block.type in THINKING_TYPES:
                    self.blocks.setdefault(signature_of(block), None)

    def _continued_by(self, reply: Reply, head: Head, latest: Sent | None) -> Sent | None:
        requests = self._by_end.get(reply.start.digest)
        if not requests or (len(requests) == 1 and latest and _had_another_reply(requests[0], reply, latest)):
            return None
        # One question may go to several agents. A request that holds thinking is rather a retry with an edit.
        same_agent = (sent for sent in requests if sent.holds_thinking or sent.head.reads_as(head))
        return next(same_agent, requests[0])

    def _holds_known_block(self, reply: Reply) -> bool:
        """Then the turn is an earlier response, and its new thinking was merged in from a later one."""
        return any(signature_of(block) in self.blocks for _, block in reply.parts if block.type in THINKING_TYPES)

    def _record(self, reply: Reply, sent: Sent) -> None:
        sent.answered = True
        link, predecessor, model = sent.end, sent.last_thinking, sent.model
        resent = sent.end.depth - sent.open_turn.depth if sent.open_turn else 0
        runs = runs_of(reply.parts)
        for piece, block in reply.parts:
            if block.type in THINKING_TYPES:
                signature = signature_of(block)
                if signature not in self.blocks:
                    self.blocks[signature] = Record(sent, model, link, predecessor, runs[block])
                    predecessor = signature
            elif piece.loose is not None and resent > 0:
                resent -= 1
            elif is_threshold_summary(block):
                link, predecessor = START.then(piece, block.path), None
            elif piece.loose is not None:
                link = link.then(piece, block.path)
            if block.type == "fallback":
                model = facts.find_model(dig(block.raw, "to", "model"))


def signature_of(block: Block) -> str:
    return block.string("signature") or block.string("data")


def runs_of(parts: list[Part]) -> dict[Block, tuple[str, ...]]:
    """For each thinking block of a turn, the signatures of the unbroken run that it stands in."""
    runs: dict[Block, tuple[str, ...]] = {}
    run: list[Block] = []
    for _, block in (*parts, (None, None)):
        if block and block.type in THINKING_TYPES:
            run.append(block)
        elif run:
            runs.update(dict.fromkeys(run, tuple(map(signature_of, run))))
            run = []
    return runs


def _had_another_reply(sent: Sent, reply: Reply, latest: Sent) -> bool:
    """A request has one reply. If `latest` shows a different one, the rounds in between have been cut out since."""
    if latest.answered or sent.open_turn or latest.end.depth <= sent.end.depth or not latest.head.reads_as(sent.head):
        return False
    following = latest.end.back_to(sent.end.depth + 1)
    return following.piece.role == "assistant" and following.passes(sent.end) and not latest.end.passes(reply.end)


def _likeliest(replies: list[Reply], sent: Sent) -> Reply:
    """When a log skips requests, the reply is the turn that stands where the request ended."""
    return replies[-1] if len(replies) == 1 else min(replies, key=lambda reply: abs(reply.start.depth - sent.end.depth))
