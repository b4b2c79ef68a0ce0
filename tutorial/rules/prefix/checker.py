"""Apply the rule to each thinking block of a request, keeping the results that the last request shares with it."""

from collections.abc import Mapping
from typing import NamedTuple

from tutorial.rules.blocks import Block
from tutorial.rules.change import Change
from tutorial.rules.prefix.compare import Comparison, Mismatch
from tutorial.rules.prefix.reader import ChainReader, SignedBlock
from tutorial.rules.prefix.records import AnsweredRequest, Origin, Record, Records
from tutorial.rules.prefix.rule import judge
from tutorial.rules.prompt import NO_HEAD, Prompt
from tutorial.rules.report import BlockState, ThinkingBlock
from tutorial.rules.request import Request

_SYSTEM = Change("system")


class Fault(NamedTuple):
    number: int  # among the request's thinking blocks
    block: Block
    mismatch: Mismatch


class ThinkingResult(NamedTuple):
    blocks: list[ThinkingBlock]
    invalid: list[Fault]
    unreadable: list[Fault]
    doubtful: list[Fault]
    joined: list[Fault]  # side by side with a block of another response
    edited_summary: Change | None
    sent: AnsweredRequest


class PrefixChecker:
    def __init__(self, records: Records) -> None:
        self._records = records
        self._reader = ChainReader(self._records)
        self._comparison = Comparison(NO_HEAD)
        self._context: object = None
        self._blocks: list[ThinkingBlock] = []
        # So many leading blocks are judged alike under any `system` but these, so a clock in it costs no more checks.
        self._settled, self._their_systems = 0, set[object]()
        self._predecessors: list[SignedBlock | None] = [None]  # of each block, then of the reply
        self._faults: dict[str, list[Fault]] = {"invalid": [], "unreadable": [], "unknown": [], "joined": []}

    def recall(self, prompt: Prompt, origins: Mapping[str, Origin]) -> None:
        """Give blocks of the request just checked their records, though their own requests were not replayed."""
        for signed in self._reader.signed_blocks:
            signature, chain = signed.signature, signed.chain
            if chain and signature in origins and not self._records.blocks.get(signature):
                self._records.blocks[signature] = [origins[signature].record(signature, prompt.head, chain)]
        self._records.revision += 1

    def check(self, request: Request, prompt: Prompt, unchanged: int, before: AnsweredRequest | None) -> ThinkingResult:
        kept, replies = self._reader.read(request, prompt, unchanged)
        self._records.attribute(replies, prompt.head, before)
        restart = request.threshold_summary
        horizon = (restart.message, restart.index) if restart else (-1, -1)
        context = (request.model_id, horizon, self._records.revision)
        if context != self._context or prompt.head is not self._comparison.head:
            is_settled = context == self._context and prompt.head.system_text not in self._their_systems
            kept = min(kept, self._settled) if is_settled else 0
            self._context, self._comparison = context, Comparison(prompt.head)
        self._settled = min(self._settled, kept)
        del self._blocks[kept:], self._predecessors[kept + 1 :]
        for faults in self._faults.values():
            while faults and faults[-1].number >= kept:
                faults.pop()
        for number, signed in enumerate(self._reader.signed_blocks[kept:], kept):
            compared = signed.chain is not None and (signed.block.message, signed.block.index) > horizon
            if records := self._records.blocks.get(signed.signature) if signed.signature else None:
                state = self._judge(request, number, signed, records, compared=compared)
            else:
                self._blocks.append(ThinkingBlock(signed.block.path, state := "unknown"))
                self._settled += number == self._settled
            self._predecessors.append(signed if compared and state != "invalid" else self._predecessors[-1])

        starts, last = self._reader.starts, self._predecessors[-1]
        signature = last.signature if last else None
        is_open = bool(request.turns) and request.turns[-1].role == "assistant"
        sent = AnsweredRequest(request.model, prompt.head, starts[-1], signature, starts[-2] if is_open else None)
        invalid, unreadable, doubtful, joined = map(list.copy, self._faults.values())
        if invalid and invalid[0].number < min(kept, self._settled):  # its finding shows the `system` of this request
            signed = self._reader.signed_blocks[invalid[0].number]
            _, mismatch = judge(request, self._comparison, signed, None, self._records.blocks[signed.signature])
            invalid[0] = invalid[0]._replace(mismatch=mismatch or invalid[0].mismatch)
        return ThinkingResult(
            self._blocks.copy(), invalid, unreadable, doubtful, joined, self._reader.edited_summary, sent
        )

    def _judge(
        self, request: Request, number: int, signed: SignedBlock, records: list[Record], *, compared: bool
    ) -> BlockState:
        state: BlockState = "valid"
        mismatch = None
        if compared:
            state, mismatch = judge(request, self._comparison, signed, self._predecessors[-1], records)
            if len(signed.run) > 1 and self._follows_another_response(number, signed, records[0]):
                self._faults["joined"].append(Fault(number, signed.block, Mismatch("joined", Change("messages"))))
        if mismatch:
            self._faults[state].append(Fault(number, signed.block, mismatch))
            if number == self._settled and len(records) == 1 and (state, mismatch.kind) == ("invalid", "system"):
                self._settled += 1
                self._their_systems.add(records[0].request.head.system_text)
        cause = mismatch and (_SYSTEM if mismatch.kind == "system" else mismatch.change)
        self._blocks.append(ThinkingBlock(signed.block.path, state, cause))
        return state

    def _follows_another_response(self, number: int, signed: SignedBlock, record: Record) -> bool:
        before = self._reader.signed_blocks[number - 1]
        side_by_side = (before.block.message, before.block.index + 1) == (signed.block.message, signed.block.index)
        others = self._records.blocks.get(before.signature, [])
        return side_by_side and bool(others) and others[0].request is not record.request
