"""Whether a request fits the model's context window, as far as an estimate of its tokens can tell."""

from tutorial.rules.report import CacheReport, Finding
from tutorial.rules.request import Request
from tutorial.rules.target import may_have_long_window, rejected_if, uncertain
from tutorial.rules.tokens import MOST, fewest_tokens, text_tokens
from tutorial.rules.values import as_text, dig

_FAR_BEYOND = 1.5  # times the window. Repetitive text can take far fewer tokens than the estimate's usual error allows


def window_findings(request: Request, estimate: CacheReport) -> list[Finding]:
    model, most, tokens = request.model, request.body.get("max_tokens"), estimate.total_tokens
    if model is None:
        return []
    limit = model.context_tokens
    if tokens * MOST > limit:
        may_fit = request.get("context_management") is not None or may_have_long_window(request)
        certain = tokens > limit * _FAR_BEYOND and not estimate.unestimated and not may_fit
        certain = certain and tokens - _possible_excess(request) * model.token_rate > limit
        params = {"tokens": tokens, "limit": limit, "model": model.name, "variant": None if certain else "near"}
        return [rejected_if(certain, "prompt-too-long", "messages", **params)]
    if "output-must-fit" in model.quirks and type(most) is int and most > limit - tokens * MOST:
        return [
            uncertain("prompt-too-long", "max_tokens", tokens=tokens, limit=limit, model=model.name, variant="output")
        ]
    return []


def _possible_excess(request: Request) -> float:
    """By how much the estimate may be too high. The rates of figures, tables and other scripts are not measured."""
    blocks = [part for block in request.blocks() for part in (block, *block.parts)]
    texts = [block.text for block in blocks]
    texts += [as_text(dig(each.raw, "source", "data")) for each in blocks if dig(each.raw, "source", "type") == "text"]
    return sum(text_tokens(text) - fewest_tokens(text) for text in texts)
