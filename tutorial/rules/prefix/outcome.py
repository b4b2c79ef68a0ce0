"""What the API does about thinking blocks that fail a check, by model, platform and setting."""

from operator import attrgetter

from tutorial.rules import facts
from tutorial.rules.blocks import Block
from tutorial.rules.prefix.checker import Fault, ThinkingResult
from tutorial.rules.report import Finding, Outcome
from tutorial.rules.request import Request
from tutorial.rules.target import platform_of

_NEEDS_HEADER = " That setting requires the `{}` value in the `anthropic-beta` header."


def findings_of(request: Request, result: ThinkingResult) -> list[Finding]:
    findings = []
    if result.joined:
        block = result.joined[0].block
        params = {"index": block.message, "block": block.index}
        findings.append(Finding("thinking-responses-joined", "rejected", block.path, params))
    if change := result.edited_summary:
        findings.append(Finding("compaction-block-edited", "rejected", change.path, change=change))
    if result.invalid:
        findings.append(_mismatch(request, result))
    if result.doubtful:
        outcome: Outcome = "advice" if _drops(request) else "uncertain"
        findings.append(_finding("thinking-validity-unknown", outcome, result.doubtful))
    if result.unreadable:
        findings.append(_finding("thinking-unreadable", "thinking-lost", result.unreadable, variant=None))
    return findings


def dropped_blocks(request: Request, result: ThinkingResult) -> list[Block]:
    """The blocks that the model never sees, in order."""
    faults = result.unreadable
    if result.invalid and _drops(request):
        faults = sorted(faults + result.invalid, key=attrgetter("number"))
    return [fault.block for fault in faults]


def api_position(request: Request, block: Block) -> tuple[int, int]:
    """Where the API's prefix error places a block: system messages and same-role neighbours join the message before."""
    if not request.system_messages and len(request.turns) == len(request.messages):
        return block.message, block.index
    index, offset, role = -1, 0, None
    for message in request.messages[: block.message + 1]:
        if message.role not in ("system", role):
            index, offset, role = index + 1, 0, message.role
        offset += block.index if message.index == block.message else len(message.blocks)
    return index, offset


def _setting(request: Request) -> object:
    return request.get("thinking", "block_binding", "prefix_mismatch_behavior")


def _drops(request: Request) -> bool:
    return _setting(request) == "drop_block" or (request.batched and _setting(request) is None)


def _mismatch(request: Request, result: ThinkingResult) -> Finding:
    model, faults = request.model, result.invalid
    listed = platform_of(request).prefix_check_models
    outcome: Outcome
    if _drops(request):
        outcome, sequel = "thinking-lost", "dropped"
    elif model is None or (listed and model.id not in listed):
        outcome, sequel = "uncertain", "unconfirmed"
    elif model.prefix_check == "always" or _setting(request) == "error":
        outcome, sequel = "rejected", "refused"
    else:
        outcome, sequel = "uncertain", "maybe"
    index, block = api_position(request, faults[0].block)
    header = facts.betas()["block-binding"][0]
    ending = "" if request.has_beta(header) else _NEEDS_HEADER.format(header)
    params = {"sequel": sequel, "index": index, "block": block, "ending": ending}
    if result.blocks[-1].state == "valid":
        params["way_out"] = "built-on"
    return _finding("thinking-prefix-mismatch", outcome, faults, **params)


def _finding(rule: str, outcome: Outcome, faults: list[Fault], **params: object) -> Finding:
    """One finding for the first block; `RequestReport.thinking` has the rest."""
    mismatch = faults[0].mismatch
    params = {"variant": mismatch.kind, "where": mismatch.change.path, "count": len(faults), **params}
    return Finding(rule, outcome, faults[0].block.path, params, mismatch.change)
