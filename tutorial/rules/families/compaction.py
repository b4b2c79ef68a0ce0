"""Compaction, on demand and by threshold, and context editing."""

from collections.abc import Iterator

from tutorial.rules import facts
from tutorial.rules.blocks import Block
from tutorial.rules.cache.clearing import CLEAR_THINKING, CLEAR_TOOL_USES
from tutorial.rules.family import Family
from tutorial.rules.report import Finding
from tutorial.rules.request import Parameters, Request
from tutorial.rules.target import (
    forces_a_call,
    needs_beta,
    platform_of,
    rejected,
    rejected_if,
    thinking_is_off,
    uncertain,
)
from tutorial.rules.toolbox import SERVER_CALL_TYPES, is_server_result
from tutorial.rules.values import Json, as_list, dig

_REMAINING = "output_config.task_budget.remaining"


def _parameters(request: Parameters) -> Iterator[Finding]:
    if request.get("compaction") is not None:
        yield from _on_demand(request, "compaction")
        yield from _beside_compaction(request)
        yield from _model(request, "compaction")
    if request.get("context_management") is None:
        return
    edits = [dig(edit, "type") for edit in as_list(request.get("context_management", "edits"))]
    if "compact_20260112" in edits:
        yield from needs_beta(request, "threshold-compaction", "compaction-without-beta", "context_management")
        yield from _model(request, "context_management")
    yield from _editing_beta(request, edits)
    if CLEAR_THINKING in edits:
        index = edits.index(CLEAR_THINKING)
        if index:
            yield rejected("clear-thinking-misused", f"context_management.edits.{index}")
        elif thinking_is_off(request):
            yield rejected("clear-thinking-misused", "context_management.edits.0", variant="off")


def _editing_beta(request: Parameters, edits: list[Json]) -> Iterator[Finding]:
    missing = needs_beta(request, "context-editing", "compaction-without-beta", "context_management")
    clears = any(edit in (CLEAR_THINKING, CLEAR_TOOL_USES) for edit in edits)
    if not request.has_beta(*facts.betas()["threshold-compaction"]):
        yield from missing if clears or "compact_20260112" not in edits else ()
    elif clears and missing:
        # That header opens the field too, and no source says which edits it lets through.
        yield uncertain("compaction-without-beta", "context_management", variant="other", **missing[0].params)


def _beside_compaction(request: Parameters) -> Iterator[Finding]:
    rule = "compaction-request-refused"
    if request.get("context_management") is not None:
        yield rejected(rule, "compaction")
    if request.get("max_tokens") == 0:
        yield rejected(rule, "max_tokens", variant="no-room")
    format_path, output_format = request.output_format
    refused = {
        "stop_sequences": request.get("stop_sequences"),
        format_path: output_format,
        "tool_choice": forces_a_call(request),
        _REMAINING: request.get(*_REMAINING.split(".")) is not None,
    }
    yield from (rejected(rule, path, variant="field") for path, is_set in refused.items() if is_set)


def _model(request: Parameters, path: str) -> Iterator[Finding]:
    if request.model and "compaction" not in request.model.takes:
        yield uncertain("compaction-model-unlisted", path, model=request.model.name)


def _beside_summary(request: Request) -> Iterator[Finding]:
    if request.context_edit("compact_20260112"):
        yield rejected("compaction-block-conflict", "context_management")
    if request.get(*_REMAINING.split(".")) is not None:
        yield rejected("compaction-block-conflict", _REMAINING, variant="budget")


def _on_demand(request: Parameters, path: str) -> Iterator[Finding]:
    if "on-demand-compaction" in platform_of(request).lacks:
        # Without a model id we cannot tell which of Bedrock's two endpoints is meant.
        yield rejected_if(request.model_id is not None, "compaction-not-on-platform", path)
    else:
        yield from needs_beta(request, "on-demand-compaction", "compaction-without-beta", path, variant="on-demand")


def _request(request: Request) -> Iterator[Finding]:
    summaries = request.blocks_of("compaction")
    signed = [block for block in summaries if block.raw.get("signature") is not None]
    if signed:
        yield from _on_demand(request, signed[0].path)
        yield from _placement(request, signed)
        if request.get("compaction") is None:
            yield from _beside_summary(request)
    elif summaries and request.betas_known and not any(beta.startswith("compact-") for beta in request.betas):
        beta = facts.betas()["threshold-compaction"][0]
        yield uncertain("compaction-without-beta", summaries[0].path, beta=beta, variant="on-demand")
    if request.get("compaction") is None:
        return
    if not any(turn.blocks for turn in request.turns if turn.role != "system"):
        yield rejected("compaction-request-refused", "messages", variant="empty")
    elif request.turns[-1].blocks:
        last = request.turns[-1].blocks[-1]
        if last.type in SERVER_CALL_TYPES or is_server_result(last):
            certain = last.type in SERVER_CALL_TYPES
            yield rejected_if(certain, "compaction-request-refused", last.path, variant="unfinished")


def _placement(request: Request, signed: list[Block]) -> Iterator[Finding]:
    first = signed[0]
    if len(signed) > 1:
        yield rejected("compaction-block-repeated", signed[1].path)
    elif first.message or first.index or request.messages[0].role == "system":
        # Whether a message that shows the model nothing may come first is not documented.
        certain = not first.message or first.index > 0 or any(each.blocks for each in request.messages[: first.message])
        yield rejected_if(certain, "compaction-block-misplaced", first.path)


FAMILY = Family(parameters=_parameters, request=_request)
