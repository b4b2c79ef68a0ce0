"""A few rules read a text's wording. Its stand-in gets a fixed phrase that draws the same finding."""

from collections.abc import Sequence
from typing import Any

from tutorial.rules import Report
from tutorial.rules.envelope import open_envelope
from tutorial.rules.paths import value_at
from tutorial.rules.values import Json

_PHRASES = {
    "date-in-system-prompt": "the time is 0:00",
    "user-words-in-system": "user typed",
    "system-overrides-user": "disregard the user",
    "tool-output-in-system": "<tool_output>",
    "lone-surrogate": "\ud800",
    "value-refused.email": "x@x.xx",
}


def phrases_for(requests: Sequence[Any], report: Report) -> dict[str, str]:
    """By text, without the whitespace at its ends."""
    found: dict[str, dict[str, None]] = {}
    for request, result in zip(requests, report.requests, strict=True):
        for finding in result.findings:
            if phrase := _PHRASES.get(finding.rule) or _PHRASES.get(f"{finding.rule}.{finding.params.get('variant')}"):
                found.setdefault(_text_at(open_envelope(request).body, finding.path).strip(), {})[phrase] = None
    return {text: " ".join(phrases) for text, phrases in found.items()}


def _text_at(value: Json, path: str) -> str:
    value = value_at(value, path)
    text = value.get("text") if isinstance(value, dict) else value
    return text if isinstance(text, str) else ""
