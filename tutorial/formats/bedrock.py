"""Bedrock's model invocation logs."""

from typing import Any

from tutorial.formats.platforms import is_for_another_vendor
from tutorial.rules.values import JsonObject, as_object, as_text, dig

_METHODS = {
    "InvokeModel": "invoke",
    "InvokeModelWithResponseStream": "invoke-with-response-stream",
    "Converse": "converse",
    "ConverseStream": "converse-stream",
}
_STATUSES = {"ValidationException": 400, "AccessDeniedException": 403, "ThrottlingException": 429}


def is_invocation(record: Any) -> bool:
    return isinstance(record, dict) and record.get("schemaType") == "ModelInvocationLog"


def invocation_line(record: JsonObject) -> JsonObject | None:
    """The call as a line of a log; None if it went to another vendor's model, or only counted tokens."""
    from urllib.parse import quote

    method = _METHODS.get(as_text(record.get("operation")) or "InvokeModel")
    url = f"/model/{quote(as_text(record.get('modelId')), safe='', errors='replace')}/{method}"
    body = dig(record, "input", "inputBodyJson")
    # A profile's ARN does not say whose model it is, but the body does.
    is_foreign = method and "invoke" in method and "anthropic" not in url and "anthropic_version" not in as_object(body)
    if not method or is_for_another_vendor(url) or (is_foreign and body):
        return None
    error = as_text(record.get("errorCode"))
    return {
        "platform": "bedrock",
        "url": url,
        "headers": {},  # betas go in the body
        "body": body,
        "timestamp": record.get("timestamp"),
        "status": _STATUSES.get(error, 500) if error else None,
        "response": dig(record, "output", "outputBodyJson"),
    }
