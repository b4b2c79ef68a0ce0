"""Apply the rule to each thinking block of a request, keeping the results that the last request shares with it."""

from bisect import bisect_left
from collections.abc import Mapping
from operator import attrgetter
from typing import NamedTuple

from tutorial.rules.change import Change
from tutorial.rules.prefix.compare import Comparison, Mismatch
from tutorial.rules.prefix.reader import Thought, TrailReader
from tutorial.rules.prefix.records import Origin, Record, Records, Sent
from tutorial.rules.prefix.rule import Judgement, judge
from tutorial.rules.prompt import Head, Prompt
from tutorial.rules.report import ThinkingBlock
from tutorial.rules.request import Block, Request


class Fault(NamedTuple):
    number: int  # among the request's thinking blocks
    block: Block
    mismatch: Mismatch


class Checked(NamedTuple):
    blocks: list[ThinkingBlock]
    invalid: list[Fault]
    unreadable: list[Fault]
    doubtful: list[Fault]
    joined: list[Fault]  # side by side with a block of another response
    edited_summary: Change | None
    sent: Sent


class PrefixChecker:
    def __init__(self, records: Records) -> None:
        self._records = records
        self._reader = TrailReader(self._records)
        self._comparison = Comparison(Head([], []))
        self._context: object = None
        self._blocks: list[ThinkingBlock] = []
        self._predecessors: list[Thought | None] = [None]  # of each block, then of the reply
        self._faults: dict[str, list[Fault]] = {"invalid": [], "unreadable": [], "unknown": [], "joined": []}

    def recall(self, prompt: Prompt, origins: Mapping[str, Origin]) -> None:
        """Give blocks of the request just checked their records, though their own requests were not replayed."""
        for _, signature, trail, _ in self._reader.thoughts:
            if trail and signature in origins and not self._records.blocks.get(signature):
                self._records.blocks[signature] = [origins[signature].record(signature, prompt.head, trail)]
        self._records.revision += 1

    def check(self, request: Request, prompt: Prompt, before: Sent | None) -> Checked:
        kept, replies = self._reader.read(request, prompt)
        self._records.attribute(replies, before)
        restart = request.threshold_summary
        horizon = (restart.message, restart.index) if restart else (-1, -1)
        context = (prompt.head, request.model_id, horizon, self._records.revision)
        if context != self._context:
            kept, self._context, self._comparison = 0, context, Comparison(prompt.head)
        del self._blocks[kept:], self._predecessors[kept + 1 :]
        for faults in self._faults.values():
            del faults[bisect_left(faults, kept, key=attrgetter("number")) :]
        for number, thought in enumerate(self._reader.thoughts[kept:], kept):
            compared = thought.trail is not None and (thought.block.message, thought.block.index) > horizon
            self._judge(request, number, thought, compared=compared)

        starts, last = self._reader.starts, self._predecessors[-1]
        is_open = bool(request.turns) and request.turns[-1].role == "assistant"
        sent = Sent(request.model, prompt.head, starts[-1], last and last.signature, starts[-2] if is_open else None)
        invalid, unreadable, doubtful, joined = map(list.copy, self._faults.values())
        return Checked(self._blocks.copy(), invalid, unreadable, doubtful, joined, self._reader.edited_summary, sent)

    def _judge(self, request: Request, number: int, thought: Thought, *, compared: bool) -> None:
        records = self._records.blocks.get(thought.signature) if thought.signature else None
        state, mismatch = Judgement("valid" if records else "unknown")
        if records and compared:
            state, mismatch = judge(request, self._comparison, thought, self._predecessors[-1], records)
            if len(thought.run) > 1 and self._follows_another_response(number, thought, records[0]):
                self._faults["joined"].append(Fault(number, thought.block, Mismatch("joined", Change("messages"))))
        if mismatch:
            self._faults[state].append(Fault(number, thought.block, mismatch))
        self._blocks.append(ThinkingBlock(thought.block.path, state, mismatch and mismatch.change))
        self._predecessors.append(thought if compared and state != "invalid" else self._predecessors[-1])

    def _follows_another_response(self, number: int, thought: Thought, record: Record) -> bool:
        before = self._reader.thoughts[number - 1]
        side_by_side = (before.block.message, before.block.index + 1) == (thought.block.message, thought.block.index)
        others = self._records.blocks.get(before.signature, [])
        return side_by_side and bool(others) and others[0].request is not record.request
