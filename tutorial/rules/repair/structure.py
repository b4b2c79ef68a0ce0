"""Repair headers, tool pairs, parameters and content that is empty, unsigned or repeated."""

from collections.abc import Iterator

from tutorial.rules.blocks import THINKING_TYPES, Block
from tutorial.rules.history import Turn
from tutorial.rules.paths import prompt_order
from tutorial.rules.repair.proposal import Case, Proposal, Proposer, unmarked
from tutorial.rules.repair.results import Note
from tutorial.rules.request import Request
from tutorial.rules.values import JsonObject, dig

_NO_RESULT = "No result was recorded for this call."
_FAILED = "The tool failed and gave no details."


def add_betas(case: Case) -> Iterator[Proposal | Note]:
    proposal = Proposal(case.request)
    proposal.add_betas(list(dict.fromkeys(str(each.params["beta"]) for each in case.findings if "beta" in each.params)))
    yield proposal


def results_first(case: Case) -> Iterator[Proposal | Note]:
    proposal = Proposal(case.request)
    emptied = []
    for turn in case.turns:
        results = [proposal.at(block.path) for block in turn.blocks if block.type == "tool_result"]
        for message in turn.messages:
            if "tool_result" in message.types:
                blocks = proposal.blocks(message.index)
                blocks[:] = [block for block in blocks if dig(block, "type") != "tool_result"]
                if not blocks and message.index > turn.start:
                    emptied.append(message.path)
        proposal.blocks(turn.start)[:0] = results
    proposal.remove(emptied)
    yield proposal.note("results-first")


def answer_calls(case: Case) -> Iterator[Proposal | Note]:
    request, proposal = case.request, Proposal(case.request)
    answered = {block.string("tool_use_id") for block in request.blocks_of("tool_result")}
    count = 0
    added: dict[int, list[JsonObject]] = {}  # a new message, by the index of the one that it follows
    for turn in case.turns:
        calls = [block.string("id") for block in turn.blocks if block.type == "tool_use"]
        if any(call in answered for call in calls) and not _holds_results(request, turn):
            yield Note("result-elsewhere")
            return
        results = [_error_result(call) for call in dict.fromkeys(calls) if call not in answered]
        count += len(results)
        if turn.end < len(request.messages) and request.messages[turn.end].role == "user":
            proposal.blocks(turn.end)[:0] = results
        elif results:
            added[turn.end - 1] = [{"role": "user", "content": results}]
    proposal.messages[:] = [each for at, old in enumerate(proposal.messages) for each in (old, *added.get(at, ()))]
    yield proposal.note("results-added", count=count)


def explain_failure(case: Case) -> Iterator[Proposal | Note]:
    proposal = Proposal(case.request)
    for finding in case.findings:
        proposal.at(finding.path)["content"] = _FAILED
    yield proposal.note("failure-explained")


def stray_result(case: Case) -> Iterator[Proposal | Note]:
    yield Note("stray-result")


def remover(note: str) -> Proposer:
    """Removes what each finding points at, which must be something that says nothing or says it twice."""

    def remove(case: Case) -> Iterator[Proposal | Note]:
        proposal = Proposal(case.request)
        paths = list(dict.fromkeys(finding.path for finding in case.findings))
        proposal.remove(paths)
        yield proposal.note(note, path=paths[0], count=len(paths))

    return remove


def remove_unsigned_thinking(case: Case) -> Iterator[Proposal | Note]:
    """The thinking before the last unsigned block goes too: leaving out the oldest is safe, and a gap is not."""
    blocks = [block for message in case.request.messages for block in message.blocks if block.type in THINKING_TYPES]
    unsigned = [number for number, block in enumerate(blocks) if not block.signature]
    if unsigned:
        proposal, paths = Proposal(case.request), [block.path for block in blocks[: unsigned[-1] + 1]]
        proposal.remove(paths)
        yield proposal.note("unsigned-removed", path=paths[-1], count=len(paths))


def remove_repeated_results(case: Case) -> Iterator[Proposal | Note]:
    """Only exact copies: of two results that differ, only the sender knows which is right."""
    repeats = []
    for turn in case.turns:
        first: dict[str, Block] = {}
        for block in turn.blocks:
            original = first.setdefault(block.string("tool_use_id"), block)
            if block.type == "tool_result" and block is not original and unmarked(block.raw) == unmarked(original.raw):
                repeats.append(block.path)
    if repeats:
        proposal = Proposal(case.request)
        proposal.remove(repeats)
        yield proposal.note("result-copy-removed", path=repeats[0], count=len(repeats))


def strip_prefill(case: Case) -> Iterator[Proposal | Note]:
    proposal, path = Proposal(case.request), case.findings[0].path
    block = proposal.blocks(prompt_order(path))[-1]
    block["text"] = block["text"].rstrip()
    yield proposal.note("prefill-stripped")


def remove_sampling(case: Case) -> Iterator[Proposal | Note]:
    if parameters := [each for each in case.findings if each.path in ("temperature", "top_p", "top_k")]:
        proposal = Proposal(case.request)
        names = list(dict.fromkeys(finding.path for finding in parameters))
        proposal.remove(names)
        yield proposal.note("parameters-removed", names=", ".join(f"`{name}`" for name in names))


def _holds_results(request: Request, turn: Turn) -> bool:
    return any("tool_result" in later.types for later in request.turns[turn.number + 1 : turn.number + 2])


def _error_result(call_id: str) -> JsonObject:
    return {"type": "tool_result", "tool_use_id": call_id, "is_error": True, "content": _NO_RESULT}
