"""The rule for one thinking block: is it valid where it stands, given the request that produced it?"""

from tutorial.rules.change import Change
from tutorial.rules.prefix.compare import Comparison, Mismatch
from tutorial.rules.prefix.reader import SignedBlock
from tutorial.rules.prefix.records import Record
from tutorial.rules.report import BlockState
from tutorial.rules.request import Request

_BEST_FIRST: tuple[BlockState, ...] = ("valid", "unknown", "unreadable", "invalid")

Judgement = tuple[BlockState, Mismatch | None]


def judge(
    request: Request, comparison: Comparison, signed: SignedBlock, before: SignedBlock | None, records: list[Record]
) -> Judgement:
    """`before` is the nearest earlier block that is not invalid. One record that makes the block valid is enough."""
    best = _against(records[0], request, comparison, signed, before)
    for record in records[1:]:
        other = _against(record, request, comparison, signed, before)
        if _BEST_FIRST.index(other[0]) < _BEST_FIRST.index(best[0]):
            best = other
    return best


def _against(
    record: Record, request: Request, comparison: Comparison, signed: SignedBlock, before: SignedBlock | None
) -> Judgement:
    model, producer = request.model, record.model
    if model and producer and model is not producer:
        readable = model.reads_thinking_of(producer)
        if readable is False:
            return "unreadable", Mismatch("model", Change("model", producer.id, model.id))
    else:
        readable = True if model is producer and (model or not request.model_id) else None
    exempt = (model and model.prefix_check == "none") or (producer and producer.prefix_check == "none")
    mismatch = None if exempt else _mismatch(record, comparison, signed, before)
    if mismatch is None:
        return "valid" if readable or model is producer else "unknown", None
    if not mismatch.certain:
        return "unknown", None if mismatch.kind == "unseen-summary" else mismatch
    return ("invalid", mismatch) if readable else ("unknown", mismatch._replace(kind="model"))


def _mismatch(
    record: Record, comparison: Comparison, signed: SignedBlock, before: SignedBlock | None
) -> Mismatch | None:
    assert signed.chain
    mismatch = comparison.mismatch(record.request.head, record.chain, signed.chain)
    if mismatch and mismatch.certain:
        return mismatch
    if len(record.run) > 1 and not comparison.is_whole(record.run, signed.run):
        return Mismatch("run", Change(signed.block.path))
    if before and before.signature != record.predecessor:
        return Mismatch("gap" if record.predecessor else "restored", Change(before.block.path))
    return mismatch
