"""Give each thinking block of a request its state."""

from bisect import bisect_left
from collections.abc import Mapping
from operator import attrgetter
from typing import NamedTuple

from tutorial.rules.change import Change
from tutorial.rules.prefix.compare import Comparison, Mismatch
from tutorial.rules.prefix.reader import Thought, TrailReader
from tutorial.rules.prefix.records import Origin, Record, Records, Sent
from tutorial.rules.prompt import Head, Prompt
from tutorial.rules.report import BlockState, ThinkingBlock
from tutorial.rules.request import Block, Request
from tutorial.rules.threads import Earlier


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
        self._bound_systems: set[object] = set()  # the prompts under which the judged blocks were produced
        self._beyond_prompt = 0  # how many leading blocks have a state that no other new prompt would alter
        self._last_run: tuple[object, object, bool] = (None, None, True)
        self._blocks: list[ThinkingBlock] = []
        self._predecessors: list[Thought | None] = [None]  # of each block, then of the reply
        self._faults: dict[str, list[Fault]] = {"invalid": [], "unreadable": [], "unknown": [], "joined": []}

    def recall(self, prompt: Prompt, origins: Mapping[str, Origin]) -> None:
        """Give blocks of the request just checked their records, though their own requests were not replayed."""
        for _, signature, trail, _ in self._reader.thoughts:
            if trail and signature in origins and not self._records.blocks.get(signature):
                self._records.blocks[signature] = origins[signature].record(signature, prompt.head, trail)
        self._records.revision += 1

    def check(self, request: Request, prompt: Prompt, earlier: Earlier[Sent] | None) -> Checked:
        kept, replies = self._reader.read(request, prompt)
        self._records.attribute(replies, prompt.head, earlier)
        restart = request.threshold_summary
        horizon = (restart.message, restart.index) if restart else (-1, -1)
        context = (request.model_id, horizon, self._records.revision)
        if context != self._context:
            kept, self._context = 0, context
        if prompt.head is not self._comparison.head:
            self._comparison = Comparison(prompt.head)
            kept = 0 if prompt.head.system_text in self._bound_systems else min(kept, self._beyond_prompt)
        self._beyond_prompt = min(self._beyond_prompt, kept)
        del self._blocks[kept:], self._predecessors[kept + 1 :]
        for faults in self._faults.values():
            if faults:
                del faults[bisect_left(faults, kept, key=attrgetter("number")) :]
        for number, thought in enumerate(self._reader.thoughts[kept:], kept):
            compared = thought.trail is not None and (thought.block.message, thought.block.index) > horizon
            self._judge(request, number, thought, compared=compared)

        starts, last = self._reader.starts, self._predecessors[-1]
        is_open = bool(request.turns) and request.turns[-1].role == "assistant"
        sent = Sent(request.model, prompt.head, starts[-1], last and last.signature, starts[-2] if is_open else None)
        sent.holds_thinking = bool(self._blocks)
        invalid, unreadable, doubtful, joined = map(list.copy, self._faults.values())
        if invalid and invalid[0].number < self._beyond_prompt:
            invalid[0] = self._against_current_prompt(invalid[0])
        return Checked(self._blocks.copy(), invalid, unreadable, doubtful, joined, self._reader.edited_summary, sent)

    def _judge(self, request: Request, number: int, thought: Thought, *, compared: bool) -> None:
        record = self._records.blocks.get(thought.signature) if thought.signature else None
        state: BlockState = "valid" if record else "unknown"
        mismatch = None
        if record and compared:
            state, mismatch = self._state(request, thought, record)
            if len(thought.run) > 1 and self._follows_another_response(number, thought, record):
                self._faults["joined"].append(Fault(number, thought.block, Mismatch("joined", Change("messages"))))
        if mismatch:
            self._faults[state].append(Fault(number, thought.block, mismatch))
        if number == self._beyond_prompt and (
            not record or (state == "invalid" and mismatch and mismatch.kind == "system")
        ):
            self._beyond_prompt += 1
            self._bound_systems.add(record and record.request.head.system_text)
        self._blocks.append(ThinkingBlock(thought.block.path, state, mismatch and mismatch.change))
        self._predecessors.append(thought if compared and state != "invalid" else self._predecessors[-1])

    def _against_current_prompt(self, fault: Fault) -> Fault:
        """A block keeps the edit that first broke it as its cause, but the finding shows the prompt as it is now."""
        thought = self._reader.thoughts[fault.number]
        record = self._records.blocks[thought.signature]
        return fault._replace(mismatch=(record and self._mismatch(thought, record)) or fault.mismatch)

    def _state(self, request: Request, thought: Thought, record: Record) -> tuple[BlockState, Mismatch | None]:
        model, producer = request.model, record.model
        if model and producer and model is not producer:
            readable = model.reads_thinking_of(producer)
            if readable is False:
                return "unreadable", Mismatch("model", Change("model", producer.id, model.id))
        else:
            readable = True if model is producer and (model or not request.model_id) else None
        exempt = (model and model.prefix_check == "none") or (producer and producer.prefix_check == "none")
        mismatch = None if exempt else self._mismatch(thought, record)
        if mismatch is None:
            return "valid" if readable or model is producer else "unknown", None
        if not mismatch.certain:
            return "unknown", None if mismatch.kind == "unseen-summary" else mismatch
        return ("invalid", mismatch) if readable else ("unknown", mismatch._replace(kind="model"))

    def _mismatch(self, thought: Thought, record: Record) -> Mismatch | None:
        assert thought.trail
        mismatch = self._comparison.mismatch(record.request.head, record.trail, thought.trail)
        if mismatch and mismatch.certain:
            return mismatch
        if len(record.run) > 1 and not self._is_whole(record.run, thought.run):
            return Mismatch("run", Change(thought.block.path))
        before = self._predecessors[-1]
        if before and before.signature != record.predecessor:
            return Mismatch("gap" if record.predecessor else "restored", Change(before.block.path))
        return mismatch

    def _follows_another_response(self, number: int, thought: Thought, record: Record) -> bool:
        before = self._reader.thoughts[number - 1]
        side_by_side = (before.block.message, before.block.index + 1) == (thought.block.message, thought.block.index)
        other = self._records.blocks.get(before.signature)
        return side_by_side and other is not None and other.request is not record.request

    def _is_whole(self, produced: tuple[str, ...], sent: tuple[str, ...]) -> bool:
        """Worked out once for all the blocks of a run."""
        if produced is not self._last_run[0] or sent is not self._last_run[1]:
            members = set(produced)
            kept = [each for each in dict.fromkeys(sent) if each in members]
            self._last_run = produced, sent, kept == list(dict.fromkeys(produced))
        return self._last_run[2]
