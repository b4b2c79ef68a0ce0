"""Cache diagnostics: where a request first differs from the one that it names.

A request that asks for them leaves a hash of each of its sections among the cache's names, under its reply's id.
"""

import json
from collections.abc import Container
from hashlib import blake2b

from tutorial.rules.cache.digest import NAME_SIZE
from tutorial.rules.cache.layout import Level
from tutorial.rules.replay import CheckedRequest
from tutorial.rules.values import JsonObject

# The API gives no reason once one of these has changed.
_SETTINGS = ("tool_choice", "thinking", "context_management", "output_config", "output_format")


def diagnose(checked: CheckedRequest, reply_id: str, kept: Container[bytes]) -> tuple[JsonObject | None, list[bytes]]:
    """The reply's `diagnostics`, and the names to keep for a request that names this reply."""
    request, cache = checked.request, checked.report.cache
    if request.get("diagnostics") is None:
        return None, []
    tools, system, messages = checked.cache_use.layout
    settings = [sorted(request.betas), *map(request.get, _SETTINGS)]
    # Each reason, in the order of the prompt: the hashes that an earlier request may match, and the tokens before it.
    sections: dict[str, tuple[list[bytes], float | None]] = {
        "previous_message_not_found": ([b""], None),
        "model_changed": ([_name(tools.settings["model"])], 0),
        "tools_changed": (_prefixes(tools)[-1:], 0),
        "system_changed": (_prefixes(system)[-1:], system.size_before),
        "unavailable": ([_name(json.dumps(settings, sort_keys=True))], None),
        "messages_changed": (_prefixes(messages), messages.size_before),
    }
    names = [_name(reply_id, reason, hashes[-1]) for reason, (hashes, _) in sections.items()]
    previous = request.get("diagnostics", "previous_message_id")
    for reason, (hashes, before) in sections.items() if previous is not None else ():
        if not any(_name(previous, reason, each) in kept for each in reversed(hashes)):
            miss: JsonObject = {"type": reason}
            if before is not None:
                miss["cache_missed_input_tokens"] = cache.total_tokens - max(cache.read_tokens, round(before))
            return {"cache_miss_reason": miss}, names
    return None, names


def _prefixes(level: Level) -> list[bytes]:
    names = [b""]
    for fingerprint, _ in level.steps.parts[1:]:
        names.append(_name(names[-1], fingerprint.role, fingerprint.strict))
    return names


def _name(*values: object) -> bytes:
    return blake2b(ascii(values).encode(), digest_size=NAME_SIZE).digest()
