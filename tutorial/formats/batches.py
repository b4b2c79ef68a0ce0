"""The batch files of Bedrock and Vertex, whose items become those of Message Batches."""

from typing import Any

from tutorial.rules.values import JsonObject, as_text, dig

# By platform: the names of an item's id, its request and, in an output file, its reply.
_NAMES = {"bedrock": ("recordId", "modelInput", "modelOutput"), "vertex": ("custom_id", "request", "response")}


def batch_line(record: Any) -> JsonObject | None:
    if not isinstance(record, dict) or ("modelInput" not in record and "custom_id" not in record):
        return None
    for platform, (name, request, response) in _NAMES.items():
        if as_text(dig(record, request, "anthropic_version")).startswith(platform):
            return {
                "platform": platform,
                "custom_id": record.get(name, ""),
                "params": record[request],
                "response": record.get(response),
            }
    return None
