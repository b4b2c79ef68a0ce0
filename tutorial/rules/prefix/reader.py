"""Follow a request's messages and note the chain that leads to each thinking block."""

from bisect import bisect_left

from tutorial.rules.blocks import DECLINED_TYPES, THINKING_TYPES, Block, is_threshold_summary
from tutorial.rules.change import Change
from tutorial.rules.fingerprint import Fingerprint
from tutorial.rules.history import Turn, shared_turns
from tutorial.rules.prefix.chain import START, Link, Summary
from tutorial.rules.prefix.records import Records, Reply
from tutorial.rules.prompt import Part, Prompt
from tutorial.rules.request import Request


class SignedBlock:
    __slots__ = ("block", "chain", "run", "signature")

    def __init__(self, block: Block, signature: str, chain: Link | None, run: list[str]) -> None:
        self.block = block
        self.signature = signature
        self.chain = chain  # None before a `fallback` block
        self.run = run  # the signatures of the blocks that stand side by side with it, and its own


class ChainReader:
    def __init__(self, records: Records) -> None:
        self.signed_blocks: list[SignedBlock] = []
        self.starts = [START]  # the chain before each turn, then the chain after the last
        self.edited_summary: Change | None = None
        self._records = records
        self._turns: list[Turn] = []

    def read(self, request: Request, prompt: Prompt, unchanged: int = 0) -> tuple[int, list[Reply]]:
        """Returns how many signed_blocks are as they were in the last request read, and the turns with new ones."""
        turns = request.turns
        first, self._turns = shared_turns(self._turns, turns, unchanged), turns
        if first <= 1:  # a summary's effect depends on the turn after it
            first, self.edited_summary = 0, None
        resume = turns[first - 1].end if first else 0
        kept = bisect_left(self.signed_blocks, resume, key=lambda signed: signed.block.message)
        del self.signed_blocks[kept:], self.starts[first + 1 :]
        replies: list[Reply] = []
        link, rows = self.starts[-1], prompt.rows
        for turn in turns[first:]:
            parts = rows[turn.start] if len(turn.messages) == 1 else _joined(rows[turn.start : turn.end])
            link = self._read_turn(request, turn, parts, link, replies)
            self.starts.append(link)
        return kept, replies

    def _read_turn(self, request: Request, turn: Turn, parts: list[Part], start: Link, replies: list[Reply]) -> Link:
        if "fallback" in turn.types:
            parts = self._without_declined(parts)
        link, signatures, is_new = start, [], False
        run: list[str] = []
        for fingerprint, block in parts:
            if block.type in THINKING_TYPES and turn.role == "assistant":
                signatures.append(signature := block.signature)
                run.append(signature)
                self.signed_blocks.append(SignedBlock(block, signature, link if signature else None, run))
                is_new = is_new or signature not in self._records.blocks
                continue
            if run:
                run = []
            if block.type == "compaction" and block.string("signature") and link is START:
                link = start = self._summarised(request, fingerprint, block)
            elif block.type == "compaction" and is_threshold_summary(block):
                link = START.then(fingerprint, block)
            elif fingerprint.loose is not None:
                link = link.then(fingerprint, block)
            elif fingerprint.doubts:
                link = link.past(fingerprint)
        if is_new:
            own = parts[1:] if start.notes.summaries and turn.number == 0 else parts
            replies.append(Reply(own, signatures, start, link))
        return link

    def _without_declined(self, parts: list[Part]) -> list[Part]:
        last = max(index for index, (_, block) in enumerate(parts) if block.type == "fallback")
        self.signed_blocks += [
            SignedBlock(block, "", None, []) for _, block in parts[:last] if block.type in THINKING_TYPES
        ]
        return [part for part in parts[:last] if part[1].type not in DECLINED_TYPES] + parts[last:]

    def _summarised(self, request: Request, fingerprint: Fingerprint, block: Block) -> Link:
        """An on-demand summary stands for the messages of the compaction request, so their chain goes on."""
        signature = block.string("signature")
        original, sent = self._records.summary(signature, fingerprint, request)
        if original.raw.get("content") != fingerprint.raw.get("content"):
            self.edited_summary = Change(block.path, original.raw, fingerprint.raw)
        if sent is None:
            return START.then(original, block).through(Summary(signature, block.path, None, keeps_thinking=True))
        first_kept = next((each.role for each in request.messages if each.blocks != [block]), None)
        preserving = sent.model is None or sent.model.prefix_check != "none"
        keeps_thinking = preserving and first_kept not in ("system", sent.end.fingerprint.role)
        return sent.end.through(Summary(signature, block.path, sent.head, keeps_thinking))


def _joined(rows: list[list[Part]]) -> list[Part]:
    return [part for row in rows for part in row]
