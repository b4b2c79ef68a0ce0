"""The `thinking` setting, and faults of thinking blocks that show without the requests that produced them."""

from collections.abc import Iterator

from tutorial.rules import facts
from tutorial.rules.blocks import DECLINED_TYPES, THINKING_TYPES, Block
from tutorial.rules.family import Family, Nearby
from tutorial.rules.history import Turn
from tutorial.rules.report import Finding
from tutorial.rules.request import Parameters, Setup
from tutorial.rules.target import advice, forces_a_call, has_room_for_a_budget, needs_beta, rejected, uncertain
from tutorial.rules.toolbox import is_server_result

_MODES = ("adaptive", "auto", "enabled", "disabled", "between_tools")


def _parameters(request: Parameters) -> Iterator[Finding]:
    mode, model = request.get("thinking", "type"), request.model
    if mode not in _MODES:
        return
    meant = "adaptive" if mode == "auto" else mode
    if model and meant not in model.thinking_types:
        takes_budget = has_room_for_a_budget(request) and not forces_a_call(request)
        modes = ", ".join(f"`{each}`" for each in model.thinking_types if each != "enabled" or takes_budget)
        variant = "use-between-tools" if mode == "disabled" and "between_tools" in model.thinking_types else meant
        params = {"variant": variant, "mode": mode, "model": model.name, "modes": modes}
        yield rejected("thinking-type-unsupported", "thinking.type", **params)
    elif mode == "enabled":
        yield from _budget(request)
    if meant not in ("adaptive", "enabled"):
        return
    if request.get("thinking", "block_binding") is not None:
        yield from needs_beta(
            request, "block-binding", "block-binding-without-beta", "thinking.block_binding", mode=mode
        )
    if (display := request.get("thinking", "display")) in ("updates", "titles"):
        params = {"variant": "display", "mode": mode}
        yield from needs_beta(request, f"display-{display}", "beta-missing", "thinking.display", **params)


def _budget(request: Parameters) -> Iterator[Finding]:
    budget, most = request.get("thinking", "budget_tokens"), request.get("max_tokens")
    if type(budget) is int and type(most) is int and budget >= most > 0:
        # With interleaved thinking the budget covers the whole turn, not one reply.
        rule, path = "budget-exceeds-max-tokens", "thinking.budget_tokens"
        interleaved = request.has_beta(*facts.betas()["interleaved-thinking"])
        if not interleaved:
            report = rejected if interleaved is False else advice
            variant = None if has_room_for_a_budget(request) else "least"
            yield report(rule, path, budget=budget, max_tokens=most, variant=variant)


def _turn(setup: Setup, turn: Turn, nearby: Nearby) -> Iterator[Finding]:
    if "fallback" in turn.types:
        yield from _before_fallback(turn)
    if turn.types.isdisjoint(THINKING_TYPES):
        return
    seen = set()
    for block in turn.blocks:
        if block.type in THINKING_TYPES:
            field = "signature" if block.type == "thinking" else "data"
            signature = block.raw.get(field)
            if signature == "":
                yield rejected("signature-empty", block.path, field=field, variant=field)
            elif type(signature) is str:
                if signature[0] in "{[":  # JSON, where the API's own are base64
                    yield rejected("signature-foreign", block.path, field=field, variant=field)
                if signature in seen:
                    yield rejected("thinking-block-repeated", block.path)
                seen.add(signature)
    if turn.blocks[-1].type == "thinking" and nearby.after:
        yield advice("ends-in-thinking", turn.blocks[-1].path, variant="earlier")


def _before_fallback(turn: Turn) -> Iterator[Finding]:
    answered = {block.string("tool_use_id") for block in turn.blocks if is_server_result(block)}
    for message in turn.messages:
        last = max((block.index for block in message.blocks if block.type == "fallback"), default=0)
        for block in message.blocks[:last]:
            if _must_go(block, answered):
                yield uncertain("kept-before-fallback", block.path, kind=block.type)


def _must_go(block: Block, answered: set[str]) -> bool:
    return block.type in DECLINED_TYPES and block.string("id") not in answered


FAMILY = Family(parameters=_parameters, turn=_turn, role="assistant", skips_routine=True)
