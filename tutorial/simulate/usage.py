"""The `usage` of a simulated reply."""

from tutorial.rules import CacheReport
from tutorial.rules.cache.layout import model_for_estimates
from tutorial.rules.fingerprint import Fingerprint
from tutorial.rules.replay import CheckedRequest
from tutorial.rules.values import JsonObject

_NO_INPUT = CacheReport()


def output_tokens(block: JsonObject, checked: CheckedRequest) -> int:
    """What the block will take when it is sent back."""
    return round(Fingerprint(block, "assistant").size * model_for_estimates(checked.request).token_rate)


def usage_of(checked: CheckedRequest, *, summary: int | None, reply: int | None, thinking: int = 0) -> JsonObject:
    """From the output tokens of each step that ran. The top-level counts leave a compaction out."""
    request, cache = checked.request, checked.report.cache
    iterations = []
    if summary is not None:
        iterations.append({"type": "compaction"} | _counts(cache, summary))
        head = checked.cache_use.layout[2].size_before
        cache = CacheReport(uncached_tokens=round(head) + summary)  # the reply follows the summary alone
    counts = _counts(_NO_INPUT, 0) if reply is None else _counts(cache, reply)
    if iterations and reply is not None:
        iterations.append({"type": "message", "model": request.model_id} | counts)
    return counts | {
        "output_tokens_details": {"thinking_tokens": thinking} if thinking else None,
        "iterations": iterations or None,
        "server_tool_use": None,
        "fallback_credit": None,
        "service_tier": "standard",
        "inference_geo": request.get("inference_geo"),
        "speed": request.get("speed"),
    }


def _counts(cache: CacheReport, output: int) -> JsonObject:
    return {
        "input_tokens": cache.uncached_tokens,
        "cache_creation_input_tokens": cache.written_tokens,
        "cache_read_input_tokens": cache.read_tokens,
        "cache_creation": {
            "ephemeral_5m_input_tokens": cache.written_tokens - cache.written_1h_tokens,
            "ephemeral_1h_input_tokens": cache.written_1h_tokens,
        },
        "output_tokens": output,
    }
