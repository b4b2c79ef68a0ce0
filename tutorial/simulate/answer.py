"""What the API would answer to one call: an error in its own shape and words, or a simulated reply."""

from collections.abc import Container
from typing import NamedTuple

from tutorial.rules import Finding
from tutorial.rules.catalogue import rule
from tutorial.rules.values import JsonObject
from tutorial.simulate.recall import FindCompaction, recall
from tutorial.simulate.reply import reply_to

_ERROR_TYPES = {
    404: "not_found_error",
    413: "request_too_large",
    429: "rate_limit_error",
}
_MOST_NOTES = 5


class Answer(NamedTuple):
    status: int
    body: JsonObject
    rules: list[str]  # the ids of all that was found, the cause of a refusal first
    written: list[bytes]  # the names of the cache entries that the call leaves


def error_body(status: int, message: str, code: object = None) -> JsonObject:
    error: JsonObject = {"type": _ERROR_TYPES.get(status, "invalid_request_error"), "message": message}
    return {"type": "error", "error": error | {"details": {"error_code": code}} if code else error}


def answer(envelope: JsonObject, platform: str, cached: Container[bytes], find_compaction: FindCompaction) -> Answer:
    """`cached` holds what earlier answers have `written`."""
    checked, damage, unverified, written, prefixes = recall(envelope, platform, cached, find_compaction)
    # The API looks at a request's shape, then at its signatures, then at what they are bound to.
    findings = sorted([*checked.report.findings, *damage], key=lambda each: (not _refuses(each), _is_mismatch(each)))
    rules = list(dict.fromkeys(finding.rule for finding in findings))
    if findings and _refuses(first := findings[0]):
        message = first.api_error or f"{first.path}: {first.problem()}"
        code = first.params.get("error_code", first.error_code)
        return Answer(400, error_body(400, message, code), rules, [])
    doubts = [finding for finding in findings if finding.outcome == "uncertain"][:_MOST_NOTES]
    notes = [
        f"the real API may refuse this. {each.path}: {rule(each.rule).title('en')} ({each.rule})" for each in doubts
    ]
    notes += [
        f"the signature of {block.path} was not made here and cannot be checked here." for block in unverified[:1]
    ]
    return Answer(200, reply_to(checked, notes=notes, prefixes=prefixes), rules, written)


def _is_mismatch(finding: Finding) -> bool:
    return finding.rule == "thinking-prefix-mismatch"


def _refuses(finding: Finding) -> bool:
    """Where only the age of the account decides, answer as for a new one."""
    return finding.outcome == "rejected" or (_is_mismatch(finding) and finding.params["sequel"] == "maybe")
