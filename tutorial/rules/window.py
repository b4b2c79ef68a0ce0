"""Whether a request fits the model's context window, as far as an estimate of its tokens can tell."""

from tutorial.rules.report import Finding
from tutorial.rules.request import Request
from tutorial.rules.target import may_have_long_window, rejected_if, uncertain

# As shares of the window: where a request may be too long, and where no error of the estimate can save it.
_NEAR, _FAR_BEYOND = 0.85, 1.5
_PLAIN_TYPES = frozenset({"text", "tool_use", "tool_result", "thinking", "tool_addition", "tool_removal"})


def window_findings(request: Request, tokens: int) -> list[Finding]:
    model, most = request.model, request.body.get("max_tokens")
    if model is None:
        return []
    limit = model.context_tokens
    if tokens > limit * _NEAR:
        is_plain = _PLAIN_TYPES.issuperset(request.history.by_type) and not request.has_files
        may_fit = request.get("context_management") is not None or may_have_long_window(request)
        certain = tokens > limit * _FAR_BEYOND and is_plain and not may_fit
        params = {"tokens": tokens, "limit": limit, "model": model.name, "variant": None if certain else "near"}
        return [rejected_if(certain, "prompt-too-long", "messages", **params)]
    if "output-must-fit" in model.quirks and type(most) is int and most > limit - tokens / _NEAR:
        return [
            uncertain("prompt-too-long", "max_tokens", tokens=tokens, limit=limit, model=model.name, variant="output")
        ]
    return []
