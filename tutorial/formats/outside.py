"""Errors of the API that no rule covers, because they do not follow from how a request is put together."""

import re

from tutorial.formats.phrases import say
from tutorial.rules.recording import OUT_OF_CREDIT

_KINDS = {
    "account": rf"authentication.?error|permission.?error|billing.?error|invalid x-api-key|{OUT_OF_CREDIT}",
    "busy": r"rate.?limit|overloaded|\bapi_error\b|internal server error|timeout.?error|timed out",
}


def outside_the_rules(text: str, lang: str) -> str | None:
    """What kind of error this is and what to do about it; None if we cannot tell."""
    unwrapped = " ".join(text.lower().split())
    kind = next((kind for kind, pattern in _KINDS.items() if re.search(pattern, unwrapped)), None)
    return kind and f"{say('outside', lang)} {say(f'outside-{kind}', lang)}"
